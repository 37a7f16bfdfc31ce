"""The cache of the bundled models."""

from pathlib import Path

import numpy as np
import pytest

from relang.phylogeny.nearest import cache
from relang.phylogeny.nearest.candidates import CandidateTexts
from relang.phylogeny.nearest.spellings import read_text


@pytest.fixture
def reads(monkeypatch):
    """Gives how often the texts are read by a process that wants their models, and checks the models."""
    monkeypatch.setattr(cache, "user_cache_path", lambda *_, **__: Path("cache"))
    samples = [read_text("uno dos tres"), read_text("один два три")]
    expected = CandidateTexts(lambda: samples, 3, "builtin").bank("plain", False).log2_probs(["dos", "trio"])

    def count():
        calls = []
        bank = CandidateTexts(lambda: calls.append(1) or samples, 3, "builtin", "name").bank("plain", False)
        assert np.array_equal(bank.log2_probs(["dos", "trio"]), expected)
        assert bank.scripts.tolist() == ["Latin", "Cyrillic"]
        return len(calls)

    return count


def test_models_are_trained_once_for_each_state_of_the_code(reads, monkeypatch):
    assert [reads(), reads()] == [1, 0]
    monkeypatch.setattr(cache, "_stamp", lambda: "upgraded")
    assert [reads(), reads()] == [1, 0]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-99], lambda data: data.replace(b"L\0", b"M\0")]
)
def test_a_damaged_file_is_replaced(reads, damage):
    reads()
    (path,) = Path("cache").rglob("*.npz")
    path.write_bytes(damage(path.read_bytes()))
    assert [reads(), reads()] == [1, 0]


def test_a_folder_that_cannot_be_made_costs_only_time(reads):
    Path("cache").write_text("a file")
    assert [reads(), reads()] == [1, 1]
