"""Files that releases 0.1.0 and 0.2.0 wrote score as they did there: also once they are saved again."""

import json
from pathlib import Path

import numpy as np
import pytest

import relang

FOLDER = Path(__file__).parents[2] / "released" / "models"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
FOLDER_2 = FOLDER.with_name("models-2")
EXPECTED_2 = json.loads((FOLDER_2 / "expected.json").read_text(encoding="utf-8"))


def by_comma(line):
    return line.split(",")


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_released_model_scores_as_it_did(name):
    expected, tokenizer = EXPECTED["models"][name], by_comma if "function" in name else None
    sentences = EXPECTED["sentences"] + ["H̱alab J̌am"] * (name == "decomposed")
    models = [relang.load(FOLDER / f"{name}.arpa.gz", tokenizer=tokenizer)]
    for path in "again.arpa", "again.relang":
        models[0].save(path)
        models.append(relang.load(path, tokenizer=tokenizer))
    for model in models:
        assert (model.backend, model.version) == (expected["backend"], "0.1.0")
        np.testing.assert_allclose(model.score_sentences(sentences)["log10_prob"], expected["log10_probs"], atol=1e-4)
        np.testing.assert_allclose(list(map(model.score, sentences)), expected["log10_probs"], atol=1e-4)


def test_released_settings_are_keywords_that_train_again():
    old = relang.load(FOLDER / "vocabulary.arpa.gz")
    new = relang.train(["a de x", "a y"], **old.settings)
    assert (new.vocabulary, new.order, new.tokenizer) == ({"a", "de", "ausente"}, 3, old.tokenizer)


@pytest.mark.parametrize("ending", [".arpa.gz", ".relang"])
@pytest.mark.parametrize("name", EXPECTED_2["models"])
def test_a_model_of_the_second_release_scores_and_compares_as_it_did(name, ending):
    expected = EXPECTED_2["models"][name]
    tokenizer = by_comma if name == "function" else None
    released = relang.load(FOLDER_2 / f"{name}{ending}", tokenizer=tokenizer)
    released.save(f"again{ending}")
    for model in released, relang.load(f"again{ending}", tokenizer=tokenizer):
        assert (model.backend, model.version) == (expected["backend"], expected["version"])
        assert len(model.borrowed_words) == expected["borrowed_words"]
        scores = model.score_sentences(EXPECTED_2["sentences"])["log10_prob"]
        np.testing.assert_allclose(scores, expected["log10_probs"], atol=1e-4)
    bits = relang.compare([released], EXPECTED_2["compared_on"])["bits_per_character"].item()
    assert bits == pytest.approx(expected["compared"], abs=1e-4)
