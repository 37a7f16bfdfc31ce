"""`mine`, on the bundled texts cut into short lines."""

import pickle
import random
from pathlib import Path

import pandas as pd
import pytest

import relang


def pieces(code, words=10):
    tokens = relang.datasets.udhr([code])[code].split()
    return list(dict.fromkeys(" ".join(tokens[start : start + words]) for start in range(0, len(tokens), words)))


@pytest.fixture(scope="module")
def slovak():
    """A seed, and other lines to hide."""
    lines = pieces("sk")
    return [line for place, line in enumerate(lines) if place % 4], lines[::4]


@pytest.fixture(scope="module")
def others():
    return [line for code in ("cs", "pl", "sl", "hr", "de", "fi", "ru", "es") for line in pieces(code)]


@pytest.fixture(scope="module")
def crawl(slovak, others):
    lines = [*slovak[1], *others]
    random.Random(0).shuffle(lines)
    return lines


def f1(found, wanted):
    return 2 * len(set(found) & set(wanted)) / (len(found) + len(wanted))


def test_finds_a_language_among_its_relatives(slovak, crawl):
    seed, hidden = slovak
    pool = [*crawl, *["", "...", "12 34", hidden[1], f" {hidden[1]}"] * 20]
    found = relang.mine(seed, pool=pool)
    assert f1(found, hidden) > 0.85
    assert list(found.scores) == ["origin", "line", "probability", "sentence"]
    assert [pool[line - 1] for line in found.scores["line"]] == found.sentences
    assert found.scores["probability"].is_monotonic_decreasing
    assert found.sentences.count(hidden[1]) == 1
    everything = relang.mine(seed, pool=pool, min_probability=0)
    assert everything.sentences[: len(found)] == found.sentences
    assert everything.scores["probability"].iloc[len(found)] < 0.5 <= found.scores["probability"].iloc[-1]
    assert everything.scores["probability"].sum() == pytest.approx(len(hidden), rel=0.25)


def test_a_pool_without_the_language_gives_almost_nothing(slovak, others):
    assert len(relang.mine(slovak[0], pool=others)) <= 0.03 * len(pieces("cs"))
    nothing = relang.mine(slovak[0], pool=["Der Hund schläft.", "Собака спит."])
    assert nothing.sentences == [] and nothing.scores["probability"].empty
    assert repr(nothing) == "<MinedLines: 0 of 2 lines, with a probability of at least 0.5>"


@pytest.mark.parametrize("strays", [[], ["Собака спит под столом.", "The children play on the beach."]])
def test_a_pool_of_nothing_but_the_language_is_kept(strays):
    lines = pieces("es", 5)
    found = relang.mine(lines[::2], pool=[*lines[1::2], *strays])
    assert f1(found, lines[1::2]) > 0.9
    assert not set(found) & set(strays)


def test_a_pool_larger_than_the_sample_on_workers(slovak, crawl, monkeypatch):
    monkeypatch.setattr("relang.adapt.mining.mining.SAMPLE_LINES", 500)
    for part in range(3):
        Path(f"{part}.txt").write_text("\n".join(crawl[part::3]), encoding="utf-8")
    here = relang.mine(slovak[0], pool=Path("*.txt"), seed=1)
    assert f1(here, slovak[1]) > 0.8
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with distributed.Client(n_workers=2, processes=False, set_as_default=False, **local) as executor:
        there = relang.mine(slovak[0], pool=Path("*.txt"), executor=executor, **here.settings)
    pd.testing.assert_frame_equal(here.scores, there.scores)
    with pytest.raises(relang.OutputError, match="also an input"):
        here.save("0.txt")


def test_mined_lines_are_a_corpus_and_keep_a_series_index(slovak, crawl):
    pool = pd.Series(crawl, index=[f"page{number}" for number in range(len(crawl))])
    found = pickle.loads(pickle.dumps(relang.mine(slovak[0], pool=pool)))
    assert pool[found.scores.index].tolist() == found.sentences
    assert relang.train(found, order=1).vocabulary == relang.train(found.sentences, order=1).vocabulary


def test_pairs_are_judged_by_their_target_side(slovak, crawl):
    found = relang.mine(slovak[0], pool=relang.Parallel([str(number) for number in range(len(crawl))], crawl))
    assert f1([crawl[int(source)] for source, _ in found], slovak[1]) > 0.8


@pytest.mark.parametrize("tokenizer", ["characters", "letters", "speech"])
def test_any_unit_finds_the_language(slovak, tokenizer):
    seed, hidden = slovak
    assert f1(relang.mine(seed, pool=[*hidden, *pieces("pl")], tokenizer=tokenizer), hidden) > 0.9


def test_a_tokenizer_says_what_the_words_are():
    draw = random.Random(0)
    low, high = ([" ".join(draw.choices(digits, k=9)) for _ in range(60)] for digits in ("01234", "56789"))
    assert set(relang.mine(low[:50], pool=[*low[50:], *high], tokenizer=str.split)) == set(low[50:])


@pytest.mark.parametrize("seed", [[], "one line", ["1 2", "3 4"]])
def test_too_small_a_seed(seed):
    with pytest.raises(relang.InputError, match="seed needs letters, on several lines"):
        relang.mine(seed, pool=["a b"])


@pytest.mark.parametrize("options", [{"min_probability": 50}, {"min_probability": "0.5"}, {"seed": -1}])
def test_bad_options(options):
    with pytest.raises(relang.OptionError):
        relang.mine(["a", "a b"], pool=["a"], **options)


def test_an_empty_pool():
    with pytest.raises(relang.InputError, match="pool is empty"):
        relang.mine(["a", "a b"], pool=["", " "])
