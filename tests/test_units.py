"""Every unit through every public function that takes a tokenizer, and through save, load and pickle."""

import math
import pickle
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import relang
from relang.text import learn_tokenizer, read_vocabulary

pytestmark = pytest.mark.usefixtures("builtin_backend")


def short_lines(code):
    """With *u* written *8*, so that the tokenizer has something to learn and to keep."""
    text = relang.datasets.udhr([code])[code].replace("u", "8")
    return [line for line in text.splitlines() if 40 < len(line) < 260]


GALICIAN, PORTUGUESE, FINNISH = map(short_lines, ["glg", "por_PT", "fin"])
TRAIN, DEV = GALICIAN[:24], GALICIAN[24:32]
TEST = [*GALICIAN[32:36], "\ufeffQ8e  teña\u00a020 anos, Ñand8!"]


def halves(line):
    """A function that gives subwords, with the marks of BPE."""
    return [piece for word in line.split() for piece in ([f"{word[:3]}@@", word[3:]] if len(word) > 4 else [word])]


UNITS = ["words", "speech", "whitespace", "subwords", "characters", "letters", str.split, halves]
every_unit = pytest.mark.parametrize("unit", UNITS, ids=lambda unit: getattr(unit, "__name__", unit))


@cache
def model_of(unit):
    return relang.train(TRAIN, tokenizer=unit, order=3)


@cache
def relative_of(unit):
    return relang.train(PORTUGUESE, tokenizer=model_of(unit).tokenizer, order=3)


def perplexity(model, text=TEST):
    return relang.compare([model], text)["perplexity"].iloc[0]


def assert_survives(model, unit):
    """A model's copies have its tokenizer and give its scores."""
    copies = [pickle.loads(pickle.dumps(model))]
    for name in ("model.arpa", "model.relang"):
        model.save(name)
        copies.append(relang.load(name, tokenizer=unit if callable(unit) else None))
    for copy in copies:
        assert copy.tokenizer.to_data() == model.tokenizer.to_data()
        assert list(map(copy.score, TEST)) == pytest.approx(list(map(model.score, TEST)), rel=1e-4)
        assert perplexity(copy) == pytest.approx(perplexity(model), rel=1e-3)


@every_unit
def test_train(unit):
    model = model_of(unit)
    assert model.tokenizer == learn_tokenizer(TRAIN, unit)
    assert model.vocabulary == {token for line in TRAIN for token in model.tokenizer(line)}
    assert relang.train(TRAIN, **model.settings).score(TEST[0]) == model.score(TEST[0])
    assert_survives(model, unit)


@every_unit
def test_train_with_fewer_words(unit):
    cut = relang.train(TRAIN, tokenizer=unit, order=2, min_count=3)
    assert cut.vocabulary < model_of(unit).vocabulary
    assert_survives(cut, unit)
    assert read_vocabulary(cut.vocabulary, cut.tokenizer) == cut.vocabulary
    assert relang.train(TRAIN, tokenizer=unit, order=2, vocabulary=cut.vocabulary).vocabulary == cut.vocabulary


@every_unit
def test_train_into_a_file(unit):
    on_disk = relang.train(TRAIN, tokenizer=unit, order=3, memory="200M", output="model.relang")
    assert list(map(on_disk.score, TEST)) == pytest.approx(list(map(model_of(unit).score, TEST)), rel=1e-4)


@every_unit
def test_all_ways_of_scoring_agree(unit):
    model = model_of(unit)
    scores = list(map(model.score, TEST))
    assert model.score_sentences(TEST)["log10_prob"].tolist() == pytest.approx(scores)
    assert model.score_tokens(TEST)["log10_prob"].sum() == pytest.approx(sum(scores))
    totals = model.evaluate(TEST, tokenizer=model.tokenizer)
    assert totals["perplexity"] == pytest.approx(10 ** (-sum(scores) / totals["tokens"]))
    assert model.perplexity(TEST) == pytest.approx(totals["perplexity"])


@every_unit
def test_predict_and_sample(unit):
    model = model_of(unit)
    assert np.sum(10 ** model.predict("Toda persoa", n=None)["log10_prob"]) == pytest.approx(1, abs=0.2)
    assert model.sample(3, seed=1) == pickle.loads(pickle.dumps(model)).sample(3, seed=1) != model.sample(3, seed=2)


@every_unit
def test_compare_and_interpolate(unit):
    models = {"own": model_of(unit), "related": relative_of(unit)}
    mixture = relang.interpolate(models, dev=DEV)
    table = relang.compare({**models, "mixture": mixture}, DEV)["perplexity"]
    assert table["mixture"] < table["own"] < table["related"]
    mixture.save("mixture.relang")
    loaded = relang.load("mixture.relang", tokenizer=unit if callable(unit) else None)
    assert perplexity(loaded) == pytest.approx(perplexity(mixture), rel=0.1)  # One table only comes close to a mixture.
    assert pickle.loads(pickle.dumps(mixture)).score(TEST[0]) == mixture.score(TEST[0])


@every_unit
def test_the_costs_of_sentences_add_up(unit):
    models = {"own": model_of(unit), "related": relative_of(unit)}
    costs = relang.compare(models, DEV, by="sentence")
    table = relang.compare(models, DEV, baseline="related")
    assert len(costs) == len(DEV) and costs["own"].sum() < costs["related"].sum()
    assert table.loc["own", "gain_low"] < table.loc["own", "gain"] < table.loc["own", "gain_high"]


@every_unit
def test_mixing_with_characters(unit):
    models = [model_of(unit), relang.train(TRAIN, tokenizer="characters", order=4)]
    if unit in ("subwords", "letters", halves):
        with pytest.raises(relang.OptionError):
            relang.interpolate(models, dev=DEV)
        return
    both = relang.interpolate(models, dev=DEV)
    assert perplexity(both, DEV) < perplexity(models[0], DEV)
    both.save("both.relang")
    for copy in (
        pickle.loads(pickle.dumps(both)),
        relang.load("both.relang", tokenizer=unit if callable(unit) else None),
    ):
        assert perplexity(copy) == pytest.approx(perplexity(both), rel=0.1)


@every_unit
def test_suggest(unit):
    model = model_of(unit)
    if unit is halves:
        with pytest.raises(relang.OptionError):
            model.suggest("Toda pers")
        return
    assert model.suggest("Toda pers")[0] == "persoa"
    assert not model.tokenizer.orthography or "q8e" in model.suggest("Considerando q8")


@every_unit
def test_restore_and_decode(unit):
    model = model_of(unit)
    labels = ["<pad>", " ", *sorted(set("".join(TRAIN).lower()) - {" "})]
    if unit in ("subwords", halves):
        for task in (lambda: model.restore("a"), lambda: relang.CtcDecoder(model, labels)):
            with pytest.raises(relang.OptionError):
                task()
        return
    assert model.restore("proteccion q8e") == "protección q8e"
    said = "toda persoa q8e" if model.tokenizer.orthography else "toda persoa ten"
    logits = 9 * np.eye(len(labels))[list(map(labels.index, said))]
    logits[7, labels.index("z")] = 9.5  # The acoustic model hears "pezsoa".
    assert relang.CtcDecoder(model, labels).decode(logits) == said


@every_unit
def test_export(unit):
    if unit in ("subwords", "characters", "letters", halves):
        with pytest.raises(relang.OptionError, match="words"):
            model_of(unit).export("words.txt", format="words")
        return
    model_of(unit).export("words.txt", format="words")
    words = Path("words.txt").read_text(encoding="utf-8").split()
    assert "persoa" in words
    assert not model_of(unit).tokenizer.orthography or "q8e" in words


@every_unit
def test_mine(unit):
    assert set(relang.mine(TRAIN, pool=FINNISH[:20] + DEV, tokenizer=unit).sentences) == set(DEV)


@every_unit
def test_select(unit):
    picked = relang.select(TRAIN, pool=FINNISH[:20] + DEV, n=4, tokenizer=unit)
    assert set(picked.sentences) <= set(DEV)


@every_unit
def test_borrow(unit):
    if unit == "letters":
        with pytest.raises(relang.OptionError, match="characters"):
            relang.borrow(TRAIN, related={"pt": PORTUGUESE}, tokenizer=unit)
        return
    borrowed = relang.borrow(TRAIN, related={"pt": PORTUGUESE}, dev=DEV, tokenizer=unit, order=3)
    assert perplexity(borrowed.model) < perplexity(model_of(unit))
    assert_survives(borrowed.model, unit)
    assert_survives(relang.borrow(TRAIN, related={}, tokenizer=unit, order=3).model, unit)


@every_unit
def test_transliteration(unit):
    rules = relang.Transliterator({"pessoa": "persoa"})
    changes = rules.ablation(PORTUGUESE, dev=TRAIN, tokenizer=unit, order=3).set_index("kind")["change"]
    assert changes["dictionary"] > changes["nothing"] == 0
    if unit in ("subwords", "characters", "letters", halves):
        with pytest.raises(relang.OptionError, match="words are needed"):
            relang.learn_transliterator(TRAIN, related=PORTUGUESE, tokenizer=unit)
    else:
        assert relang.learn_transliterator(TRAIN, related=PORTUGUESE, tokenizer=unit)("Pessoa q8e") == "Persoa q8e"


@every_unit
def test_factored_models(unit):
    factored = relang.factored.train(
        TRAIN, relang.factored.FactoredSpec.ngram(3, smoothing="kneser-ney"), tokenizer=unit
    )
    assert factored.vocabulary == model_of(unit).vocabulary
    assert math.isfinite(factored.perplexity(TEST))
    assert pickle.loads(pickle.dumps(factored)).score(TEST[0]) == factored.score(TEST[0])


@every_unit
def test_translation(unit):
    pairs = relang.Parallel(TRAIN[:10], TRAIN[:10])
    if unit in ("characters", "letters"):
        with pytest.raises(relang.OptionError, match="words or subwords"):
            relang.smt.train(pairs, tokenizer=unit)
        return
    system = relang.smt.train(pairs, tokenizer=unit, order=2)
    system.save("system.zip")
    for copy in (system, relang.smt.load("system.zip", tokenizer=unit if callable(unit) else None)):
        assert copy.translate(TRAIN[3])[0].lower().strip(".;") == TRAIN[3].lower().strip(".;")


@every_unit
def test_cluster_and_nearest_take_only_letters(unit):
    texts = {"gl": TRAIN, "pt": PORTUGUESE, "fi": FINNISH}
    if unit == "letters":
        distances = relang.cluster(texts, tokenizer=unit, bootstrap=0).distances
        assert distances.loc["gl", "pt"] < distances.loc["gl", "fi"]
        assert relang.nearest(DEV, among=texts, tokenizer=unit)["code"].iloc[0] == "gl"
        return
    with pytest.raises(relang.OptionError, match="letters"):
        relang.cluster(texts, tokenizer=unit)
    with pytest.raises(relang.OptionError, match="letters"):
        relang.nearest(DEV, among=texts, tokenizer=unit)
