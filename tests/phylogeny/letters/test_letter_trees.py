"""Real languages end up with their relatives."""

import re
import tracemalloc

import numpy as np
import pytest

import relang
from relang.datasets import udhr
from relang.phylogeny.letters import LetterModels, LetterOptions, read_sample

SLAVIC = "bos_latn ces hrv hsb pol slk slv"
ROMANCE = "ast cat cos fra fur glg ita lnc por_PT roh ron_2006 spa src wln"
GERMANIC = "afr dan deu_1996 eng fao fri isl ltz nld nno nob swe"
CELTIC = "bre cym gla gle"


def sets(*groups):
    return {frozenset(group.split()) for group in groups}


def test_the_preset_finds_the_papers_groups(europe, groups_of):
    expected = sets(SLAVIC, "ces slk hsb", ROMANCE, "dan swe nno nob", "deu_1996 ltz nld afr fri", "gla gle", "tur kmr")
    assert expected <= groups_of(relang.cluster(europe, preset="paper"))


def test_the_default_mends_the_papers_mistakes(europe, groups_of):
    expected = sets(SLAVIC, ROMANCE, GERMANIC, CELTIC, "dan fao isl nno nob swe", "est fin sme", "lav lit")
    assert expected <= groups_of(relang.cluster(europe))


@pytest.mark.parametrize("code", ["spa", "pol", "gle", "sme"])
@pytest.mark.parametrize("change", [lambda text: text[: len(text) // 5], lambda text: (text + "\n") * 10])
def test_a_texts_length_does_not_move_it_out_of_its_family(europe, groups_of, code, change):
    family = next(group for group in sets(SLAVIC, ROMANCE, CELTIC, "est fin sme") if code in group)
    assert family in groups_of(relang.cluster(europe | {code: change(europe[code])}))


def test_texts_need_not_translate_each_other(europe, groups_of):
    thirds = {code: text[i % 3 * len(text) // 3 :][: len(text) // 3] for i, (code, text) in enumerate(europe.items())}
    assert sets(SLAVIC, GERMANIC) <= groups_of(relang.cluster(thirds))


def test_serbian_in_cyrillic_joins_serbian_in_latin(europe, groups_of):
    result = relang.cluster(europe | udhr(["srp_cyrl", "srp_latn"]))
    assert sets("srp_cyrl srp_latn bos_latn hrv") <= groups_of(result)


@pytest.mark.parametrize("stranger", ["ru", "hi"])
def test_a_text_in_another_script_is_not_close_because_its_letters_were_skipped(five, stranger):
    result = relang.cluster(five | udhr([stranger]), preset="paper", alphabet="orthography")
    assert result.merges["left"].iloc[-1] == stranger


def test_hindi_words_stay_whole_at_vowel_signs():
    result = relang.cluster(udhr(["hi", "mai", "es"]), alphabet="orthography")
    assert "अधिकार" in set(result.explain("hi", "mai").words["word"])


def test_an_explanation_names_shared_words(europe):
    explanation = relang.cluster({code: europe[code] for code in ("est", "fin", "hun", "spa")}).explain(
        "est", "fin", n=5
    )
    assert len(explanation.words) == len(explanation.ngrams) == 5
    assert explanation.words.set_index("word").loc["ja", "second"] == europe["fin"].lower().split().count("ja")


def test_support_is_high_for_relatives_and_low_for_an_arbitrary_pair(five):
    words = udhr(["fr"])["fr"].split()
    quarters = {f"fr{i}": " ".join(words[i::5]) for i in range(5)}
    result = relang.cluster(five | quarters, bootstrap=20)
    assert result.tree.common_ancestor("de", "nl").confidence == 100
    french = result.tree.common_ancestor(list(quarters))
    assert french.confidence == 100
    assert min(node.confidence for node in french.get_nonterminals()) < 80


@pytest.mark.parametrize("method", ["unj", "average", "merge"])
def test_the_bootstrap_is_seeded_and_leaves_the_tree_alone(five, method):
    words = udhr(["fr"])["fr"].split()
    short = {"de": five["de"], "nl": five["nl"]} | {f"fr{i}": " ".join(words[i::5]) for i in range(5)}
    first, again, other = (relang.cluster(short, method=method, bootstrap=8, seed=seed) for seed in (1, 1, 2))
    assert first.newick() == again.newick() != other.newick()
    assert first.merges.drop(columns="support").equals(relang.cluster(short, method=method).merges)


@pytest.mark.parametrize("apostrophe", ["ʼ", "’", "ˈ"])
@pytest.mark.parametrize("alphabet", ["plain", "orthography"])
def test_a_text_retyped_with_another_apostrophe_is_the_same_text(apostrophe, alphabet):
    texts = udhr(["quc", "cak", "mam", "es"])
    texts["quc"] = re.sub("[ʼ’ˈ]", "'", texts["quc"])
    distances = relang.cluster(texts | {"again": texts["quc"].replace("'", apostrophe)}, alphabet=alphabet).distances
    assert distances.loc["quc", "again"] < 0.02 * distances.loc["quc", "cak"]


@pytest.mark.parametrize("names", ["Washington Microsoft Johnson ", "вашингтон джонсон "])
def test_shared_names_do_not_count(five, names):
    texts = five | {name: f"{five[name]}\n{names * 30}" for name in ("es", "de")}
    assert relang.cluster(texts).distances.equals(relang.cluster(five).distances)


def test_international_words_do_not_count():
    texts = udhr(["es", "pt", "it", "fr", "ca", "de", "nl", "da", "sv", "fi", "et", "hu", "tr", "eu"])
    loans = "\n" + "transformator elektrostatik mikroskopist " * 60
    with_loans = texts | {name: texts[name] + loans for name in ("es", "de", "fi", "tr", "eu")}
    before, after = (relang.cluster(one).distances.to_numpy() for one in (texts, with_loans))
    assert after == pytest.approx(before, abs=0.01)


def test_languages_in_an_abjad_join_their_relatives_in_other_scripts():
    codes = ["tgk", "pes_1", "urd", "hin", "arb", "heb", "rus", "ukr", "kaz", "tur", "spa", "ita", "eng"]
    distances = relang.cluster(udhr(codes)).distances
    closest = {code: distances[code].drop(code).idxmin() for code in codes}
    assert (closest["tgk"], closest["hin"]) == ("pes_1", "urd")


def test_a_long_text_without_spaces_takes_under_80_bytes_of_memory_a_byte(five):
    characters = np.array(list(udhr(["zh"])["zh"]))
    text = "".join(np.random.default_rng(0).choice(characters, 200_000))
    relang.cluster(five)  # Compiling is not measured.
    tracemalloc.start()
    try:
        assert np.isfinite(relang.cluster(five | {"zh": text}).perplexities).all(axis=None)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 80 * len(text.encode())


def test_the_parts_that_the_bootstrap_resamples_add_up_to_the_gains(five):
    samples = [read_sample(text, "plain") for text in five.values()]
    gain = LetterModels(samples, LetterOptions()).letter_gain
    parts = gain.in_parts(np.random.default_rng(0))
    totals = parts.gains.sum(axis=2)
    assert (totals + totals.T) / 2 == pytest.approx(gain.matrix(), abs=1e-5)
    assert parts.weights.sum(axis=1) == pytest.approx(np.ones(5))
