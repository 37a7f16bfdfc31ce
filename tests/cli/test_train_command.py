import json
from pathlib import Path

import pytest

import relang


def test_workers_give_the_same_model(run, texts):
    run("train es pt gl -o shared.arpa --workers 2")
    expected = relang.train([Path("es"), Path("pt"), Path("gl")]).perplexity(texts["nl"])
    assert relang.load("shared.arpa").perplexity(texts["nl"]) == pytest.approx(expected, rel=1e-4)


def test_memory_does_not_change_the_file(run):
    run("train es -o file.arpa --backend builtin")
    run("train es -o parts.arpa --backend builtin --memory 1M")
    assert Path("parts.arpa").read_bytes() == Path("file.arpa").read_bytes()


def test_backends(run):
    assert [row["backend"] for row in json.loads(run("backends --format json"))] == ["srilm", "kenlm", "builtin"]
