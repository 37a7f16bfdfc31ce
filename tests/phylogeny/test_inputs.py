"""The forms that texts come in, and what is refused."""

import gzip
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import relang
from relang.factored import FactoredSpec
from relang.lm.ngrams import SMOOTHINGS
from relang.phylogeny import METHODS

TWO = {"a": "uno dos", "b": "one two"}


@pytest.mark.parametrize("method", METHODS)
def test_the_order_of_the_texts_does_not_matter_even_with_ties(five, method):
    texts = five | {"es2": five["es"], "es3": five["es"]}
    forward, backward = (
        relang.cluster(dict(items), method=method) for items in (texts.items(), reversed(texts.items()))
    )
    assert forward.newick() == backward.newick()
    assert list(backward.distances.index) == list(reversed(texts))
    assert forward.distances.equals(backward.distances.loc[list(texts), list(texts)])


@pytest.mark.parametrize(
    "variant",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n\r\n"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("er", "e\u00adr"),
        lambda text: text.replace(" ", "\u00a0"),
    ],
    ids=["bom", "crlf", "nfd", "soft hyphens", "no-break spaces"],
)
@pytest.mark.parametrize("alphabet", ["plain", "orthography"])
def test_how_a_file_was_saved_does_not_matter(five, variant, alphabet):
    for name, text in five.items():
        Path(f"{name}.txt").write_bytes(variant(text).encode())
    expected = relang.cluster(dict(sorted(five.items())), alphabet=alphabet).distances
    assert relang.cluster(Path(), alphabet=alphabet).distances.equals(expected)


def test_every_container_gives_the_same_distances(five):
    expected = relang.cluster(five).distances.to_numpy()
    for texts in (pd.Series(five), list(five.values()), (iter(text.splitlines()) for text in five.values())):
        assert relang.cluster(texts).distances.to_numpy() == pytest.approx(expected)
    assert relang.cluster(list(TWO.values())).names == ["0", "1"]


def test_a_folder_may_mix_encodings_and_compression(five):
    Path("de.txt").write_bytes(five["de"].encode("utf-16"))
    Path("es.txt.gz").write_bytes(gzip.compress(five["es"].encode()))
    Path("corpus.pt").write_bytes(five["pt"].replace("\u2010", "-").encode("cp1252"))
    Path(".DS_Store").write_bytes(b"\xff")
    result = relang.cluster(Path(), encoding={"de": "utf-16", "corpus.pt": "cp1252"})
    assert result.distances.equals(
        relang.cluster({"corpus.pt": five["pt"], "de": five["de"], "es": five["es"]}).distances
    )
    with pytest.raises(relang.InputError, match=r"corpus\.pt, line 1.*encoding="):
        relang.cluster(Path())


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_a_few_identical_texts_make_a_tree(method, size):
    result = relang.cluster(["a b"] * size, method=method, bootstrap=2)
    assert result.tree.count_terminals() == size == len(result.merges) + 1
    assert np.isfinite(result.distances.to_numpy()).all()


def test_distances_are_symmetric_and_zero_only_between_identical_texts(five):
    distances = relang.cluster(five | {"copy": five["es"]}).distances
    assert distances.equals(distances.T)
    assert distances.loc["es", "copy"] == 0
    assert (distances.to_numpy() > 0).sum() == 6 * 5 - 2


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("order", [1, 10])
def test_tiny_texts_have_finite_perplexities(smoothing, order):
    texts = {"names": "johnson\nsmith", "repeats": "a b\nc d\n" * 3, "letter": "z", "word": "zz"}
    for method in ("merge", "unj"):
        result = relang.cluster(texts, method=method, smoothing=smoothing, order=order)
        assert np.isfinite([result.perplexities, result.distances]).all()
        assert np.isfinite(result.merges["score"]).all()


def test_a_keyword_beside_the_preset_wins_and_the_settings_reproduce_the_result(five):
    result = relang.cluster(five, preset="paper", order=2, tokenizer="letters:cv")
    assert [result.settings[name] for name in ("method", "order", "alphabet", "oov")] == ["merge", 2, "cv", "skip"]
    assert relang.cluster(five, **result.settings).newick() == result.newick()


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({}, "no text"),
        (Path(), "no text"),
        (Path("absent"), "cannot read absent"),
        ("some text", "not one str"),
        ({"a": "one", "digits": "12 + 3"}, "'digits' has no letters"),
        ({"a": "one", "b": None}, "'b'.*NoneType"),
        ({"a": "one", "b": "corpus/b.txt"}, "'b'.*Path"),
        (pd.Series(["one", "two"], ["x", "x"]), "more than one text is named 'x'"),
        ({1: "one", "1": "two"}, "more than one text is named '1'"),
        ({"a\nb": "one"}, "cannot name a text"),
        (pd.DataFrame({"text": ["one", "two"]}), "one column"),
        (iter(lambda: "endless", None), "more than 5,000 texts"),
    ],
)
def test_bad_texts_are_named(texts, message):
    with pytest.raises(relang.InputError, match=message):
        relang.cluster(texts)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({name: "what"}, f"{name}='what'") for name in ("preset", "method", "distance", "alphabet", "smoothing")),
        *(({name: "what"}, f"{name}='what'") for name in ("oov", "backend", "order", "seed")),
        ({"order": 0}, "order=0"),
        ({"bootstrap": True}, "bootstrap=True"),
        ({"tokenizer": "words"}, "compares letters"),
        ({"tokenizer": "letters", "alphabet": "cv"}, "disagree"),
        ({"encoding": {"c": "cp1252"}}, "'c', which is no text"),
        ({"backend": "kenlm"}, "KenLM"),
        ({"model": "factored"}, "FactoredSpec"),
        ({"model": FactoredSpec.ngram(2), "order": 3}, "beside model="),
        ({"model": FactoredSpec.ngram(2), "distance": "gain"}, "needs n-gram models"),
        ({"model": FactoredSpec.ngram(2), "backend": "srilm"}, "not trained by srilm"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(relang.RelangError, match=message):
        relang.cluster(TWO, **options)


def test_a_word_list_given_as_a_text_is_refused():
    Path("words.csv").write_text("concept,de,nl\nhand,hant,hant\n", encoding="utf-8")
    with pytest.raises(relang.InputError, match=r"relang\.Wordlist"):
        relang.cluster(Path("words.csv"))
