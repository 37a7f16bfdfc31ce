import sys

import pytest
import sacrebleu
from smt.toy_languages import parallel

import relang
from relang import InputError, OptionError

TEST = parallel(60, 7)
RIGHT = list(TEST.target)
WRONG = [line.replace(" a ", " unha ") for line in RIGHT]


def test_scores_are_sacrebleus_and_only_real_differences_are_significant(system):
    outputs = {"system": system, "wrong": WRONG, "copy": list(WRONG), "nearly": RIGHT[:1] + WRONG[1:]}
    table = relang.smt.compare(outputs, TEST, baseline="wrong", samples=200)
    assert list(table.index) == list(outputs)
    assert table.loc["wrong", "bleu"] == pytest.approx(sacrebleu.corpus_bleu(WRONG, [RIGHT]).score)
    assert table.loc["wrong", "chrf"] == pytest.approx(sacrebleu.corpus_chrf(WRONG, [RIGHT]).score)
    assert table.loc["system", "bleu_gain"] == pytest.approx(100 - table.loc["wrong", "bleu"])
    assert table.loc["system", "bleu_p"] < 0.01 < 0.05 < table.loc["nearly", "bleu_p"] < table.loc["copy", "bleu_p"]
    assert "bs:200|seed:12345" in table.attrs["signatures"]["bleu"]


def test_the_seed_decides_the_resampling():
    outputs = {"a": RIGHT[:30] + WRONG[30:], "b": WRONG[:30] + RIGHT[30:]}
    first, again, other = (relang.smt.compare(outputs, TEST, seed=seed, samples=200) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


def test_what_is_written_for_a_blank_reference_counts_as_in_sacrebleu():
    references = [RIGHT[0], "", RIGHT[2], ""]
    output = [RIGHT[0], RIGHT[1], RIGHT[2]]
    table = relang.smt.compare({"a": output}, relang.Parallel(["a", "b", "c", ""], references))
    assert table.loc["a", "bleu"] == pytest.approx(sacrebleu.corpus_bleu([*output, ""], [references]).score)
    assert table.loc["a", "bleu"] < 90


def test_lowercase():
    assert relang.smt.compare({"a": [s.upper() for s in RIGHT]}, TEST, lowercase=True).loc["a", "bleu"] > 99.9


def test_bad_arguments():
    with pytest.raises(InputError, match="59 lines, but test has 60"):
        relang.smt.compare({"short": RIGHT[1:]}, TEST)
    with pytest.raises(OptionError, match="baseline"):
        relang.smt.compare({"a": RIGHT}, TEST, baseline="b")


@pytest.mark.parametrize("seed", [0, 1])
def test_a_seed_repeats_the_p_values(seed):
    test = parallel(40, 5)
    outputs = {
        name: [line[: -9 if n % 3 == k else None] for n, line in enumerate(test.target)] for k, name in enumerate("ab")
    }
    first, *others = (relang.smt.compare(outputs, test, seed=seed, samples=300) for _ in range(3))
    assert first["chrf_p"].max() > 0.01 or first["bleu_p"].max() > 0.01
    assert all(first.equals(other) for other in others)


def test_without_sacrebleu_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "sacrebleu.metrics", None)
    with pytest.raises(relang.BackendError, match=r"pip install"):
        relang.smt.compare({"a": ["x"]}, relang.Parallel(["x"], ["x"]))
