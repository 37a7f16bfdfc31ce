"""Translations: recognising them, the word list in them, and its tree. The languages are invented, so all is known."""

import pickle
import random
from pathlib import Path

import numpy as np
import pytest

import relang
from relang.datasets import udhr
from relang.phylogeny import Explanation, WordExplanation
from relang.phylogeny.words.aligned import aligned_lines, outline

CONCEPTS = 250


def invent(draw):
    return "".join(draw.choice("ptkbdgmnslrfvz") + draw.choice("aeiou") for _ in range(draw.choice([2, 2, 3, 4])))


def descendant(lexicon, draw, kept):
    return [word if draw.random() < kept else invent(draw) for word in lexicon]


def lexicons():
    """Two families and an isolate. In the first, a1 and a2 are closest."""
    draw = random.Random(0)
    a, b, alone = ([invent(draw) for _ in range(CONCEPTS)] for _ in range(3))
    inner = descendant(a, draw, 0.6)
    close = {name: descendant(inner, draw, 0.85) for name in ("a1", "a2")}
    return close | {"a3": descendant(a, draw, 0.5), "b1": descendant(b, draw, 0.7), "b2": b, "c": alone}


LEXICONS = lexicons()
FAMILIES = {"a1": 1, "a2": 1, "a3": 1, "b1": 2, "b2": 2, "c": 3}


def translate(lexicon, seed=0, lines=200):
    """Each language has its own word order, and leaves out a word now and then."""
    meanings, style = random.Random(seed), random.Random(lexicon[0])
    weights = 1 / np.arange(5, CONCEPTS + 5)
    sentences = (meanings.choices(lexicon, weights, k=meanings.randint(4, 25)) for _ in range(lines))
    return [" ".join(word for word in style.sample(words, len(words)) if style.random() < 0.95) for words in sentences]


@pytest.fixture(scope="module")
def texts():
    return {name: translate(lexicon) for name, lexicon in LEXICONS.items()}


@pytest.fixture(scope="module")
def result(texts):
    return relang.cluster(texts, bootstrap=10)


def usable(texts):
    return aligned_lines({name: outline(lines) for name, lines in texts.items()})


def test_translations_are_recognised_and_give_the_true_tree(result):
    assert (result.compared_by, result.aligned) == ("parallel", list(LEXICONS))
    assert "parallel" in repr(result)
    assert result.compare("(((a1,a2),a3),(b1,b2),c);").quartet_distance == 0
    assert result.families.to_dict() == FAMILIES
    assert result.merges.query("related")["support"].min() == 100


def test_the_extracted_words_translate_each_other(result):
    words = result.wordlist.wide()
    meanings = {name: {word: i for i, word in enumerate(LEXICONS[name])} for name in ("a1", "c")}
    same = words["a1"].map(meanings["a1"]) == words["c"].map(meanings["c"])
    assert len(words) > 50
    assert same.mean() > 0.85


def test_a_pair_is_explained_by_its_words(result):
    why = result.explain("a1", "a3", n=1000)
    assert isinstance(why, WordExplanation)
    assert (why.words["first"] == why.words["second"])[:5].all()
    assert why.words["likeness"].sum() == pytest.approx(why.likeness)
    assert why.likeness > 0.1 > abs(result.explain("a1", "c").likeness)


def test_neither_names_nor_order_matter_and_the_settings_reproduce(texts, result):
    renamed = {f"x{9 - i}": lines for i, lines in reversed(list(enumerate(texts.values())))}
    again = relang.cluster(renamed, **result.settings | {"bootstrap": 0})
    assert again.distances.to_numpy()[::-1, ::-1] == pytest.approx(result.distances.to_numpy(), abs=1e-5)


def test_a_result_survives_pickling_and_has_the_perplexities_of_the_texts(texts, result):
    copy = pickle.loads(pickle.dumps(result))
    assert copy.wordlist.table.equals(result.wordlist.table)
    assert copy.perplexities.equals(relang.cluster(texts, parallel=False).perplexities)


def test_missing_lines_another_script_and_a_text_that_is_not_aligned(texts):
    cyrillic = str.maketrans("ptkbdgmnslrfvzaeiou", "пткбдгмнслрфвзаеиоу")
    changed = {
        "a2": [line.translate(cyrillic) for line in texts["a2"]],
        "a3": ["" if i % 4 == 0 else line for i, line in enumerate(texts["a3"][:-9])],
        "b2": translate(LEXICONS["b2"], seed=1),
    }
    result = relang.cluster(texts | changed, bootstrap=2)
    assert result.aligned == ["a1", "a2", "a3", "b1", "c"]
    assert "1 not aligned, by letters: b2" in repr(result)
    assert result.families.to_dict() == FAMILIES
    assert isinstance(result.explain("b1", "b2"), Explanation)


def write_bible(name, lines, skipped=()):
    """Two books of five chapters, in files whose names sort differently in every language."""
    Path("bibles", name).mkdir(parents=True)
    for book, start in (("MRK", 0), ("LUK", 100)):
        rows = [f"\\id {book}", f"\\mt {lines[start + 1]}"]
        for number in range(100):
            chapter, verse = divmod(number, 20)
            rows += [f"\\c {chapter + 1}", "\\p"] if verse == 0 else []
            rows += [] if start + number in skipped else [f"\\v {verse + 1} {lines[start + number]}"]
        Path("bibles", name, f"{lines[start].split()[0]}-{book}.usfm").write_text("\n".join(rows), encoding="utf-8")


@pytest.mark.parametrize("parallel", ["auto", True])
def test_folders_of_usfm_books_are_aligned_by_verse(texts, parallel):
    skipped = {name: range(i, 200, 17 + i) for i, name in enumerate(texts)}
    for name, lines in texts.items():
        write_bible(name, lines, skipped[name])
    result = relang.cluster(Path("bibles"), parallel=parallel)
    order = [*range(100, 200), *range(100)]
    by_line = {name: ["" if i in skipped[name] else lines[i] for i in order] for name, lines in texts.items()}
    assert result.aligned == list(texts)
    assert result.distances.to_numpy() == pytest.approx(relang.cluster(by_line, parallel=parallel).distances.to_numpy())


def test_the_oldest_words_of_one_family_are_not_taken_for_loans():
    draw = random.Random(1)
    ancestor = [invent(draw) for _ in range(CONCEPTS)]
    oldest = set(draw.sample([word for word in ancestor[:100] if len(word) == 4], 6))
    family = {f"l{i}": [word if word in oldest else invent(draw) for word in ancestor] for i in range(6)}
    result = relang.cluster({name: translate(lexicon) for name, lexicon in family.items()})
    assert oldest <= set(result.wordlist.table["form"])


def test_words_are_found_in_a_script_without_spaces(texts):
    han = dict(zip(LEXICONS["c"], map(chr, range(0x4E10, 0x5000)), strict=False))
    unspaced = ["".join(map(han.get, line.split())) for line in texts["c"]]
    words = relang.cluster({"c": texts["c"], "han": unspaced, "b2": texts["b2"]}).wordlist.wide()
    assert (words["c"].map(han) == words["han"]).mean() > 0.85


@pytest.mark.parametrize("arrange", [list, lambda lines: sorted(lines, key=len)], ids=["as written", "by length"])
def test_texts_of_equal_length_that_are_not_translations(arrange):
    others = {name: arrange(translate(lexicon, seed)) for seed, (name, lexicon) in enumerate(LEXICONS.items())}
    assert usable(others) is None


def test_the_lines_after_a_lost_one_are_not_used():
    texts = {name: translate(lexicon, lines=400) for name, lexicon in LEXICONS.items()}
    del texts["a1"][250]
    shifted, *others = usable(texts)
    assert shifted[:200].all()
    assert not shifted[300:].any()
    assert np.all(others)


def test_lines_that_were_left_untranslated_are_not_used(texts):
    copied = {"a1": range(0, 200, 5), "b1": range(1, 200, 5)}
    mixed = {name: [texts["c" if i in lines else name][i] for i in range(200)] for name, lines in copied.items()}
    found = dict(zip(texts, usable(texts | mixed), strict=True))
    assert np.flatnonzero(~found["a1"]).tolist() == list(copied["a1"])
    assert found["c"].all()


@pytest.mark.parametrize("options", [{"parallel": False}, {"preset": "paper"}, {"distance": "centred"}])
def test_a_comparison_of_letters_that_was_asked_for_is_made(texts, options):
    result = relang.cluster(texts, **options)
    assert (result.compared_by, result.aligned, result.wordlist) == ("letters", [], None)


def test_a_short_real_translation_on_request():
    texts = udhr(["dan", "eng", "fin", "ita", "spa", "swe"])
    assert relang.cluster(texts).compared_by == "letters"
    words = relang.cluster(texts, parallel=True).wordlist.wide().set_index("eng")
    assert words.loc["and", ["dan", "fin", "spa"]].tolist() == ["og", "ja", "y"]


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ({"a": "one\ntwo", "b": "uno"}, {}, "'b' has 1 and 'a' has 2"),
        ({"a": "one\ntwo", "b": "uno\ndos"}, {}, "too few words"),
        ({"a": "one", "b": "1"}, {}, "'b' has no letters"),
        ({"a": "one", "b": "uno"}, {"preset": "paper"}, "beside preset='paper'"),
        ({"a": "one", "b": "uno"}, {"parallel": "yes"}, "parallel='yes'"),
    ],
)
def test_what_cannot_be_parallel_is_refused(texts, options, message):
    with pytest.raises(relang.RelangError, match=message):
        relang.cluster(texts, **{"parallel": True} | options)
