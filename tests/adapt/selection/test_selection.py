import math
import random
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from slow_models import random_corpus

import relang
from relang.adapt.selection.cynical import PRIOR_COUNT
from relang.adapt.selection.methods import METHODS

every_method = pytest.mark.parametrize("method", METHODS)


@pytest.fixture(scope="module")
def texts():
    return {
        code: text.splitlines() for code, text in relang.datasets.udhr(["glg", "spa", "ita", "eng", "deu_1996"]).items()
    }


@pytest.mark.parametrize("tokenizer", ["words", "letters"])
def test_finds_planted_lines_among_junk_and_repeats(texts, tokenizer):
    planted = [line for line in texts["glg"][1::2] if len(line) > 40]
    pool = [*texts["spa"], *texts["ita"], *texts["eng"], *planted, *["", ".", "de", planted[0]] * 50]
    random.Random(0).shuffle(pool)
    picked = relang.select(texts["glg"][::2], pool=pool, n=20, tokenizer=tokenizer)
    assert len(set(picked.sentences) & set(planted)) >= 15  # Chance would give one or two.
    assert [pool[line - 1] for line in picked.scores["line"]] == picked.sentences


def test_junk_does_not_beat_a_related_language(texts):
    pool = [*texts["spa"], *texts["ita"], ".", "de"]
    assert not {".", "de"} & set(relang.select(texts["glg"], pool=pool, n=10).sentences)


def test_the_papers_method_ranks_by_perplexity(texts, monkeypatch):
    monkeypatch.setattr("relang.adapt.selection.rankers._BATCH_SIZE", 500)
    pool = texts["spa"] * 2
    expected = relang.train(texts["glg"]).score_sentences(pool).sort_values("perplexity", kind="stable").head(9)
    picked = relang.select(texts["glg"], pool=pool, n=9, method="perplexity")
    assert picked.scores["score"].tolist() == pytest.approx(expected["perplexity"].tolist())
    assert picked.sentences == expected["sentence"].tolist()


@pytest.mark.parametrize("seed", range(4))
def test_cynical_selection_is_greedy_in_cross_entropy(seed, monkeypatch):
    monkeypatch.setattr("relang.adapt.selection.cynical._CONTENDERS", 5)
    target, pool = random_corpus(seed, 30, 15), set(random_corpus(seed + 9, 80, 25))
    wanted = Counter(" ".join(target).split())

    def cross_entropy(lines):
        counts = Counter(" ".join(lines).split())
        total = counts.total() + PRIOR_COUNT * len(wanted)
        return -sum(n * math.log2((counts[w] + PRIOR_COUNT) / total) for w, n in wanted.items()) / wanted.total()

    picked = relang.select(target, pool=sorted(pool), n=30, method="cynical", tokenizer="whitespace")
    chosen = []
    for line, change in zip(picked.sentences, picked.scores["score"], strict=True):
        best = min(cross_entropy([*chosen, other]) for other in pool.difference(chosen))
        assert cross_entropy([*chosen, line]) == pytest.approx(best)
        assert change == pytest.approx(best - cross_entropy(chosen), abs=1e-9)
        chosen.append(line)


def test_random_selection_follows_its_seed(texts):
    first, again, other = (relang.select("a", pool=texts["eng"], n=9, method="random", seed=s) for s in (1, 1, 2))
    assert first.sentences == again.sentences != other.sentences


@every_method
def test_named_pools_fractions_and_sizes_beyond_the_pool(method):
    Path("a.txt").write_text("Uno  dos\n\ntres\n")
    pools = {"file": Path("a.txt"), "generator": iter(["dos", "cuatro"])}
    picked = relang.select("uno dos", pool=pools, n=99, method=method)
    assert sorted(picked.scores[["origin", "line", "sentence"]].to_numpy().tolist()) == [
        ["file", 1, "Uno  dos"],
        ["file", 3, "tres"],
        ["generator", 1, "dos"],
        ["generator", 2, "cuatro"],
    ]
    assert len(relang.select("uno dos", pool=Path("a.txt"), fraction=0.5, method=method)) == 1
    assert relang.select("uno", pool=["dos"], n=1, method=method).sentences == ["dos"]


@every_method
@pytest.mark.parametrize("pool", [[], "\n \n", {}])
def test_an_empty_pool(method, pool):
    with pytest.raises(relang.InputError, match="pool is empty"):
        relang.select("a", pool=pool, n=1, method=method)


@every_method
def test_parallel_pools_stay_aligned(texts, method):
    source = [f"line {i} " + "x" * i for i in range(len(texts["spa"]))]
    target = relang.Parallel(texts["eng"][:20], texts["glg"][:20])
    picked = relang.select(target, pool=relang.Parallel(["", *source], ["solo", *texts["spa"]]), n=8, method=method)
    assert picked.sentences == [(source[n - 2], texts["spa"][n - 2]) for n in picked.scores["line"]]
    picked.save("out.en", "out.es.gz")
    assert list(relang.Parallel(Path("out.en"), Path("out.es.gz"))) == list(picked.parallel) == picked.sentences


def test_both_sides_count():
    target, pool = relang.Parallel(["a b"], ["c d"]), relang.Parallel(["a b", "x y", "a b"], ["z z", "c d", "c d"])
    best = {
        side: relang.select(target, pool=pool, n=1, side=side, method="perplexity").scores["line"][0]
        for side in ("source", "target", "both")
    }
    assert best == {"source": 1, "target": 2, "both": 3}


def test_a_failed_run_keeps_the_old_files():
    Path("out.en").write_text("old")
    with pytest.raises(relang.InputError, match=r"has 2 and .* has 1"):
        relang.select("a", pool=relang.Parallel(["a", "b"], ["a"]), n=1)
    with pytest.raises(relang.OutputError):
        relang.select("a", pool=relang.Parallel(["a"], ["a"]), n=1).save("out.en", "no folder/out.es")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("out.en", "old")]


def test_dev_chooses_the_size(texts, monkeypatch):
    monkeypatch.setattr("relang.adapt.selection.selecting._FIRST_RANKING", 4)
    target, dev, planted = texts["glg"][::3], texts["glg"][1::3], texts["glg"][2::3]
    picked = relang.select(target, pool=[*planted, *texts["eng"], *texts["deu_1996"]], dev=dev)
    assert 4 < len(picked) == picked.curve["perplexity"].idxmin() <= 40
    assert picked.curve["perplexity"].min() < picked.curve["perplexity"][0]
    assert picked.plot().get_ylabel() == "dev perplexity"


def test_dev_does_not_reward_lines_for_their_foreign_words():
    galician, portuguese, finnish = (text.splitlines() for text in relang.datasets.udhr(["gl", "pt", "fi"]).values())
    target, dev = galician[:50], galician[50:]
    helped, unhelped = (relang.select(target, pool=pool, dev=dev) for pool in (portuguese, finnish))
    assert len(helped) > 0 == len(unhelped)
    for picked in (helped, unhelped):
        row = relang.compare([relang.train(target + picked.sentences)], dev).iloc[0]
        assert picked.curve["perplexity"].min() == pytest.approx(row["perplexity"], rel=1e-3)


@pytest.mark.parametrize("amount", [{"n": 7}, {"fraction": 0.1}, {"dev": "glg"}, {"dev": "glg", "method": "cynical"}])
@pytest.mark.parametrize("pool", ["eng", "deu_1996"])
def test_settings_select_the_same_lines(texts, amount, pool):
    dev = {"dev": texts["glg"][1::2]} if "dev" in amount else {}
    target, lines = texts["glg"][::4], texts[pool] + texts["glg"][2::4] * (pool == "eng")
    first = relang.select(target, pool=lines, order=2, seed=3, **amount | dev)
    assert relang.select(target, pool=lines, **first.settings, **dev).scores.equals(first.scores)


@pytest.mark.parametrize("tokenizer", ["characters", "subwords", "speech"])
def test_every_unit_finds_the_planted_lines(texts, tokenizer):
    target, dev, planted = texts["glg"][::3], texts["glg"][1::3], texts["glg"][2::3]
    picked = relang.select(target, pool=[*texts["eng"], *planted], dev=dev, n=12, tokenizer=tokenizer)
    assert len(picked) == 12 and len(set(picked.sentences) & set(planted)) >= 11


@pytest.mark.parametrize("tokenizer", ["words", "characters", "subwords", "letters"])
def test_the_curve_is_compares_perplexity_for_every_unit(texts, tokenizer):
    target, dev = texts["glg"][:50], texts["glg"][50:]
    picked = relang.select(target, pool=texts["spa"], dev=dev, n=8, tokenizer=tokenizer)
    model = relang.train([*target, *picked], tokenizer=relang.train(target, tokenizer=tokenizer).tokenizer)
    expected = relang.compare([model], dev)["perplexity"].iloc[0]
    assert picked.curve["perplexity"][len(picked)] == pytest.approx(expected, rel=1e-3)


def test_a_selection_is_a_corpus_that_knows_its_files():
    Path("pool.txt").write_text("a b\nc d\n")
    picked = relang.select("a b", pool=Path("pool.txt"), n=1)
    assert relang.train(picked).vocabulary == relang.train("a b").vocabulary
    with pytest.raises(relang.OutputError, match="also an input"):
        relang.select("a", pool=picked, n=1).save("pool.txt")


def test_a_series_gives_its_index_and_a_table_its_rows():
    pool = pd.Series(["x y", "", "a b", "a z"], index=pd.Index([7, 7, 30, 2], name="id"))
    scores = relang.select("a b", pool=pool, n=2, method="perplexity").scores
    assert scores.index.name == "id"
    assert scores["sentence"].to_dict() == {30: "a b", 2: "a z"}
    both = relang.select("a b", pool={"first": pool[:2], "second": pool[2:]}, n=1, method="perplexity").scores
    assert both[["origin", "line"]].to_dict("index") == {30: {"origin": "second", "line": 1}}
    pool.rename("words").to_csv("pool.csv")
    from_file = relang.select("a b", pool=relang.read(Path("pool.csv"), column="words"), n=2, method="perplexity")
    assert from_file.scores["line"].tolist() == scores["line"].tolist() == [3, 4]


def test_a_selection_is_not_saved_over_its_pool():
    Path("pool.txt").write_text("a b\nc d\n")
    for pool in (Path("pool.txt"), Path().glob("*.txt"), {"mine": Path("pool.txt")}):
        with pytest.raises(relang.OutputError, match="also an input"):
            relang.select("a b", pool=pool, n=1).save("pool.txt")
    assert Path("pool.txt").read_text() == "a b\nc d\n"


@pytest.mark.parametrize(
    "options", [{}, {"n": 0}, {"n": 1, "fraction": 0.5}, {"fraction": 50}, {"n": 1, "side": "both"}]
)
def test_bad_options(options):
    with pytest.raises(relang.OptionError):
        relang.select("a", pool=["a"], **options)
