import json
from pathlib import Path

import numpy as np
import pytest

import relang

LABELS = ["<pad>", "|", *"ADOST"]


@pytest.fixture(autouse=True)
def model(texts):
    model = relang.train(texts["es"], 4, tokenizer="characters", backend="builtin")
    model.save("es.relang")
    return model


def logits(text):
    return 20 * np.eye(len(LABELS), dtype=np.float32)[[LABELS.index(character) for character in text]]


def test_suggest(run, model):
    expected = model.suggest("Toda pe", 2, exclude=["persona"])
    assert run("suggest es.relang -n 2 --exclude persona", "Toda pe").split() == expected
    assert "--known-only" in run("suggest es.relang --known-only", status=1)


def test_restore(run):
    assert run("restore es.relang", stdin="Articulo 1\n\nla NACION\n") == "Artículo 1\n\nla NACIÓN\n"


def test_decode(run):
    Path("vocab.json").write_text(json.dumps({label: column for column, label in enumerate(LABELS)}))
    Path("dev.txt").write_text("Toda.\ndos dos\n")
    np.save("one.npy", logits("TODOS"))
    np.savez("dev.npz", z=logits("TODA"), a=logits("DOS|DOS"))
    assert run("decode es.relang one.npy dev.npz --labels vocab.json") == "todos\ntoda\ndos dos\n"
    run("decode es.relang --labels vocab.json --beam 5 --tune dev.npz dev.txt --save-decoder decoder.json")
    assert json.loads(Path("decoder.json").read_text())["settings"]["beam"] == 5
    rows = json.loads(run("decode es.relang dev.npz --decoder decoder.json --timings 0.5 --format json"))
    assert rows[-1] == {"recording": "a", "word": "dos", "start": 2, "end": 3.5}
    assert "todos" in run("decode es.relang one.npy --decoder decoder.json -n 2")
    assert "numpy.save" in run("decode es.relang dev.txt --labels vocab.json", status=1)
    assert "--labels" in run("decode es.relang one.npy", status=1)
