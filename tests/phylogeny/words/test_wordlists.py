"""Word lists: the comparison of two words, cognate sets, and the tree."""

import random
from functools import cache

import numpy as np
import pandas as pd
import pytest

import relang
from relang import Wordlist
from relang.phylogeny.words.edit_distance import padded, similarities
from relang.phylogeny.words.gaps import MIN_SHARED, with_gaps_filled
from relang.phylogeny.words.sounds import SOUND_CLASSES, SOUND_COSTS, classes_of

#: Model-written, in broad transcription.
WIDE = """concept,de,nl,es,it,tr
hand,hant,ɦɑnt,mano,mano,el
water,vasɐ,ʋaːtər,aɣwa,akːwa,su
night,naxt,nɑxt,notʃe,nɔtːe,ɡedʒe
fish,fɪʃ,vɪs,peθ,peʃːe,balɯk
stone,ʃtaɪn,steːn,pjeðɾa,pjɛtra,taʃ
tongue,tsʊŋə,tɔŋ,leŋɡwa,liŋɡwa,dil
blood,bluːt,blut,saŋɡɾe,saŋɡwe,kan
sun,zɔnə,zɔn,sol,sole,ɡyneʃ
moon,moːnt,maːn,luna,luna,aj
tree,baʊm,boːm,aɾβol,albero,aːtʃ
fire,fɔʏɐ,vyːr,fweɣo,fwɔko,ateʃ
head,kɔpf; haʊpt,ɦoːft,kaβeθa,tɛsta,baʃ
"""
ROWS = [
    (language, line.split(",")[0], form.strip())
    for line in WIDE.splitlines()[1:]
    for language, cell in zip(["de", "nl", "es", "it", "tr"], line.split(",")[1:], strict=True)
    for form in cell.split(";")
]
LONG = pd.DataFrame(ROWS, columns=["language", "concept", "form"])


def test_similarities_agree_with_the_recursive_definition():
    replace, drop = SOUND_COSTS

    @cache
    def distance(a, b):
        if not a or not b:
            return drop[list(a + b)].sum()
        steps = distance(a[1:], b) + drop[a[0]], distance(a, b[1:]) + drop[b[0]]
        return min(*steps, distance(a[1:], b[1:]) + replace[a[0], b[0]])

    draw = random.Random(0)
    words = [bytes(draw.choices(range(1, len(SOUND_CLASSES) + 1), k=draw.randint(1, 6))) for _ in range(20)]
    expected = [[max(0, 1 - distance(a, b) / max(distance(a, b""), distance(b, b""))) for b in words] for a in words]
    assert similarities(padded(words, 6), padded(words, 7), SOUND_COSTS).tolist() == [
        pytest.approx(row, abs=1e-5) for row in expected
    ]


def test_sounds_keep_their_class():
    assert len(classes_of("ʔ")) == 1
    assert classes_of("ɯ") == classes_of("ɨ") != classes_of("w")
    assert classes_of("t͡ʃʰ") == classes_of("č") == classes_of("ch/tʃ")
    assert classes_of("дом") == classes_of("dom")


def test_the_tree_its_families_and_its_support():
    result = relang.cluster(Wordlist(WIDE), bootstrap=20)
    assert result.compared_by == "wordlist"
    assert result.settings == {"method": "nj", "cognates": "auto", "bootstrap": 20, "seed": 0}
    assert result.families.to_dict() == {"de": 1, "nl": 1, "es": 2, "it": 2, "tr": 3}
    assert result.tree.common_ancestor("de", "nl").confidence == 100
    assert result.merges["related"].tolist() == [True, True, False, False]
    shuffled = Wordlist(LONG.sample(frac=1, random_state=0))
    assert relang.cluster(shuffled, **result.settings).newick() == result.newick()


def test_one_similar_word_is_no_evidence():
    assert relang.cluster(Wordlist("concept,en,fa\nbad,bæd,bɑd; zeʃt\nhand,hænd,dæst")).families.nunique() == 2


def test_an_explanation_sums_to_the_distance_and_takes_the_closest_synonym():
    result = relang.cluster(Wordlist(WIDE))
    why = result.explain("de", "nl")
    assert why.likeness == pytest.approx(1 - result.distances.loc["de", "nl"] ** 2, abs=1e-5)
    assert why.words.set_index("concept").loc["head", "first"] == "haʊpt"


def test_a_pair_without_a_concept_in_common_is_judged_through_a_third_language():
    second_half = LONG.assign(concept=LONG["concept"] + " again")
    table = pd.concat([LONG[LONG["language"] != "it"], second_half[second_half["language"] != "nl"]])
    distances = relang.cluster(Wordlist(table), bootstrap=3).distances
    assert distances.loc["nl", "it"] == pytest.approx(distances.loc["de", "es"], abs=0.15)
    with pytest.raises(relang.InputError, match="'it' and 'nl' have no concept in common"):
        relang.cluster(Wordlist(table[table["language"].isin(["nl", "it"])]))


def test_a_language_with_a_few_words_does_not_stop_a_list():
    german = LONG[LONG["language"] == "de"]
    fragments = [german[:3].assign(language="first"), german[3:6].assign(language="second")]
    assert relang.cluster(Wordlist(pd.concat([LONG, *fragments]))).distances.loc["first", "second"] == 0


@pytest.mark.parametrize("options", [{"order": 3}, {"preset": "paper"}, {"method": "merge"}, {"backend": "kenlm"}])
def test_options_for_texts_are_refused(options):
    with pytest.raises(relang.OptionError, match=f"{next(iter(options))}="):
        relang.cluster(Wordlist(WIDE), **options)


def test_three_words_make_neither_a_family_nor_a_sure_branch():
    nursery = Wordlist(
        "concept,a,b,c,d,e\nmum,mama,mama,eiti,ina,oka\ndad,papa,baba,isu,aita,toto\ntea,tʃa,tʃai,ri,lo,ku"
    )
    assert relang.cluster(nursery).families.is_unique
    twins = LONG[LONG["concept"].isin(["hand", "water", "night"])].query("language == 'de'")
    words = Wordlist(pd.concat([LONG[LONG["concept"].isin(twins["concept"])], twins.assign(language="twin")]))
    assert relang.cluster(words, bootstrap=10).merges["support"].max() == 30


def test_gaps_are_filled_as_by_trying_every_third_language():
    draw = np.random.default_rng(0)
    has_word = draw.random((11, 30)) < draw.uniform(0.3, 1, (11, 1))
    shared = has_word.astype(float) @ has_word.T
    likeness = draw.random((11, 11))
    likeness = np.maximum(likeness + likeness.T, 2 * np.eye(11)) / 2
    expected = likeness.copy()
    for i, j in np.argwhere(shared < MIN_SHARED):
        thirds = np.flatnonzero(np.minimum(shared[i], shared[j]) >= MIN_SHARED)
        expected[i, j] = max(np.minimum(likeness[i], likeness[j])[thirds], default=likeness[i, j])
    assert (expected != likeness).any()
    assert with_gaps_filled(likeness, shared) == pytest.approx(expected)


def with_sets(groups):
    """The list with a cognate set for each word, which is its language's group in every concept."""
    return Wordlist(LONG.assign(cogid=LONG["language"].map(groups)))


def test_cognate_sets_are_used_unless_declined():
    words = with_sets({"de": "1", "es": "1", "nl": "2", "it": "2", "tr": "3"})
    result = relang.cluster(words)
    assert result.compared_by == "cognates"
    assert result.families.to_dict() == {"de": 1, "nl": 2, "es": 1, "it": 2, "tr": 3}
    assert result.distances.loc["de", "nl"] == 1
    by_forms = relang.cluster(words, cognates=False)
    assert by_forms.compared_by == relang.cluster(words, **by_forms.settings).compared_by == "wordlist"
    assert by_forms.distances.equals(relang.cluster(Wordlist(WIDE)).distances)


def test_the_likeness_of_cognates_in_a_worked_example():
    words = Wordlist(
        "language,concept,form,cogid\n"
        "a,hand,pat,1\nb,hand,pat,1\n"  # The same: 1.
        "a,foot,kn,1\nb,foot,rs,1\nb,foot,kn,2\n"  # Cognates that are nothing alike, beside a look-alike: 1/2.
        "a,head,mul,1\nb,head,mul,2\n"  # No cognates: 0.
        "a,eye,tk,1 2\nb,eye,tm,1\n"  # Partial cognates, half alike: 3/4.
    )
    result = relang.cluster(words)
    assert result.distances.loc["a", "b"] ** 2 == pytest.approx(1 - 2.25 / 4)
    why = result.explain("a", "b").words.set_index("concept")
    assert (4 * why["likeness"]).to_dict() == pytest.approx({"hand": 1, "eye": 0.75, "foot": 0.5, "head": 0})
    assert why.loc["foot", "second"] == "rs"


def test_sets_that_only_number_the_unjudged_words_are_no_judgements():
    numbered = LONG.assign(cogid=[f"own{row}" for row in LONG.index])
    numbered.loc[numbered["language"].isin(["es", "it"]), "cogid"] = "romance"
    result = relang.cluster(Wordlist(numbered))
    assert result.compared_by == "cognates"
    assert result.families.to_dict() == {"de": 1, "nl": 1, "es": 2, "it": 2, "tr": 3}
    assert result.distances["nl"].equals(relang.cluster(Wordlist(WIDE)).distances["nl"])


@pytest.mark.parametrize(
    ("first", "second", "similarity"),
    [
        ("tʰak", "tak", (1 + 3 / 4) / 2),  # The same classes, and one letter in four is dropped.
        ("pat", "fat", (1 - 0.5 / 2.3 + 2 / 3) / 2),  # Sounds that often correspond, and one letter in three.
        ("ˈʧaːɡ", "t͡ʃa:g", 1),
        ("дом", "dom", 1),
    ],
)
def test_the_similarity_of_two_words_is_the_mean_by_classes_and_by_letters(first, second, similarity):
    result = relang.cluster(Wordlist(f"concept,a,b\none,{first},{second}\ntwo,mul,sin"))
    assert result.explain("a", "b").words.set_index("concept").loc["one", "similarity"] == pytest.approx(similarity)


def test_a_language_that_was_not_judged_is_compared_by_its_forms():
    result = relang.cluster(with_sets({"de": "1", "es": "2", "it": "2", "tr": "3", "nl": ""}))
    assert result.distances["nl"].equals(relang.cluster(Wordlist(WIDE)).distances["nl"])


@pytest.mark.parametrize(
    ("source", "cognates", "message"),
    [(Wordlist(WIDE), True, "no cognate sets"), (Wordlist(WIDE), "yes", "not known"), (["a", "b"], True, "texts have")],
)
def test_cognates_that_cannot_be_used_are_refused(source, cognates, message):
    with pytest.raises(relang.RelangError, match=message):
        relang.cluster(source, cognates=cognates)
