"""Error bars, and the costs of single lines."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import relang
from relang.lm.evaluation import HeldOut, paired_gain

pytestmark = pytest.mark.usefixtures("builtin_backend")
GALICIAN = relang.datasets.udhr(["glg"])["glg"].splitlines()
TRAIN, TEST = GALICIAN[0::2], GALICIAN[1::2]


@pytest.fixture(scope="module")
def models():
    options = {"kn": {}, "unigram": {"order": 1}, "characters": {"tokenizer": "characters"}}
    return {name: relang.train(TRAIN, backend="builtin", **keywords) for name, keywords in options.items()}


def test_on_lines_of_one_length_it_agrees_with_the_paired_t_test():
    rng = np.random.default_rng(0)
    baseline = rng.normal(30, 5, 100)
    costs = baseline - rng.normal(0.15, 1, 100)
    expected = stats.ttest_rel(baseline, costs)
    found = paired_gain(baseline, costs, np.full(100, 10))
    assert found.p_value == pytest.approx(expected.pvalue, abs=0.03)
    ends = [100 * (1 - 10 ** (-saved / 10)) for saved in expected.confidence_interval()]
    assert [found.low, found.high] == pytest.approx(ends, abs=0.3)


@pytest.mark.parametrize("lines", [8, 40])
def test_equally_good_models_differ_one_time_in_twenty(lines):
    rng = np.random.default_rng(0)
    alarms = 0
    for _ in range(300):
        words = rng.integers(2, 40, lines)
        result = paired_gain(3.0 * words, 3.0 * words + rng.normal(0, np.sqrt(words)), words)
        assert (result.p_value <= 0.05) == (not result.low <= 0 <= result.high)
        alarms += result.p_value <= 0.05
    assert 5 <= alarms <= 27


def test_a_long_text_is_resampled_in_runs_and_keeps_its_error():
    saved = np.random.default_rng(0).normal(0.01, 1, 20_000)
    result = paired_gain(saved, np.zeros(20_000), np.ones(20_000, int))
    assert result.high - result.low == pytest.approx(2 * 1.96 * 100 * np.log(10) / np.sqrt(20_000), rel=0.15)


def test_gains_follow_from_the_perplexities(models):
    table = relang.compare(models, TEST, baseline="kn")
    np.testing.assert_allclose(table["gain"], 100 * (1 - table["perplexity"] / table["perplexity"]["kn"]), atol=1e-9)
    assert table.loc["kn", ["gain_low", "gain_high", "p_value"]].tolist() == [0, 0, 1]
    worse = table.loc["unigram"]
    assert worse["gain_low"] < worse["gain"] < worse["gain_high"] < 0
    assert worse["p_value"] < 0.01
    np.testing.assert_allclose(table["ngram_bits"] + table["spelling_bits"], np.log2(table["perplexity"]))
    assert table.equals(relang.compare(models, TEST, baseline="kn"))
    assert relang.compare(list(models.values()), TEST, baseline=0)["gain_low"].tolist() == table["gain_low"].tolist()


def test_one_line_gives_no_interval(models):
    row = relang.compare(models, [TEST[3], ""], baseline="kn").loc["unigram"]
    assert np.isfinite(row["gain"])
    assert row[["gain_low", "gain_high", "p_value"]].isna().all()


@pytest.mark.parametrize("options", [{}, {"oov": "skip"}, {"vocabulary": ["a", "de", "dereito"]}])
def test_the_lines_add_up_to_the_table(models, options):
    chosen = {name: model for name, model in models.items() if not options or name != "characters"}
    test = pd.Series(["", *TEST], [f"line {number}" for number in range(len(TEST) + 1)])
    lines = relang.compare(chosen, test, by="sentence", **options)
    assert lines["sentence"].to_dict() == test.to_dict()
    assert lines.loc["line 0", ["word_count", "kn"]].tolist() == [0, 0]
    expected = relang.compare(chosen, test, **options)["perplexity"]
    np.testing.assert_allclose(2 ** (lines[list(chosen)].sum() / lines["word_count"].sum()), expected)


def test_only_a_line_with_an_unknown_word_pays_for_spelling(models):
    lines = relang.compare(models, ["toda persoa", "toda bailarina"], by="sentence")
    spelled = -np.log2(10) * models["kn"].speller.log10_probs(["bailarina"])[0]
    assert lines["kn_spelling"].tolist() == pytest.approx([0, spelled])
    np.testing.assert_allclose(lines["kn_ngrams"] + lines["kn_spelling"], lines["kn"])


@pytest.mark.parametrize("name", ["kn", "characters"])
def test_some_lines_of_a_held_out_text_score_as_in_the_whole(models, name):
    whole = HeldOut(TEST, models[name].tokenizer)
    chosen = np.array([5, 3, 1])
    part = whole.take(chosen)
    in_whole, in_part = (text.text.line_sums(text.scores(models[name]).unscaled) for text in (whole, part))
    np.testing.assert_allclose(in_part, in_whole[chosen])
    assert part.line_words.tolist() == whole.line_words[chosen].tolist()


@pytest.mark.parametrize(
    ("names", "options", "problem"),
    [
        ("ab", {"baseline": "c"}, "one of the models' names"),
        ("ab", {"baseline": "a", "by": "sentence"}, "leave out by="),
        ("ab", {"by": "token"}, "by"),
        (["sentence"], {"by": "sentence"}, "rename that model"),
    ],
)
def test_bad_options(models, names, options, problem):
    with pytest.raises(relang.OptionError, match=problem):
        relang.compare(dict.fromkeys(names, models["kn"]), "toda persoa", **options)
