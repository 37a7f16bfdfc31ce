"""Word lists: the forms that they come in, the comparison of two words, and the tree."""

import json
import random
from functools import cache
from pathlib import Path

import pandas as pd
import pytest
from pycldf import Wordlist as CldfWordlist

import relang
from relang import Wordlist
from relang.phylogeny.words.comparison import padded
from relang.phylogeny.words.edit_distance import similarities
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


def rows(words):
    return sorted(map(tuple, words.table[["language", "concept", "form"]].to_numpy()))


def file(text, name="words.csv"):
    Path(name).write_bytes(text.encode())
    return Path(name)


def cldf():
    Path("dataset").mkdir()
    dataset = CldfWordlist.in_dir("dataset/cldf")
    dataset.add_component("LanguageTable")
    dataset.add_component("ParameterTable")
    ids = {concept: str(i) for i, concept in enumerate(dict.fromkeys(LONG["concept"]))}
    dataset.write(
        FormTable=[
            {"ID": str(i), "Language_ID": language, "Parameter_ID": ids[concept], "Form": form}
            for i, (language, concept, form) in enumerate(ROWS)
        ],
        LanguageTable=[{"ID": "de", "Name": "German"}],
        ParameterTable=[{"ID": number, "Name": concept} for concept, number in ids.items()],
    )
    return Path("dataset")


def lingpy():
    lines = [f"#\n{i}\t{concept}\t{form}\t{language}\t{i}" for i, (language, concept, form) in enumerate(ROWS, 1)]
    return file("\n".join(["@author: nobody", "# DATA", "ID\tCONCEPT\tIPA\tDOCULECT\tCOGID", *lines]), "words.qlc")


@pytest.mark.parametrize(
    "source",
    [
        lambda: WIDE,
        lambda: LONG,
        lambda: str(file(LONG.to_csv())),
        lambda: file("\ufeffsep=;\r\nMy list;;\r\n\r\n" + LONG.to_csv(sep=";", index=False) + ";;\r\n"),
        lambda: file(WIDE.replace(",", "\t"), "words.tsv"),
        lambda: file(WIDE.replace("concept", "").replace(",", ", ") + "ash,NA,?,-,,\n"),
        lambda: pd.read_csv(file(WIDE), index_col=0).T.rename_axis("Language"),
        lambda: LONG.assign(form="/" + LONG["form"] + "/ (rare, old)"),
        lambda: LONG.assign(language=["DE.", *LONG["language"][1:]]),
        lingpy,
        cldf,
    ],
    ids=["text", "frame", "long", "spreadsheet", "tsv", "typed", "transposed", "remarks", "names", "lingpy", "cldf"],
)
def test_every_form_of_a_list_gives_the_same_words(source):
    assert rows(Wordlist(source())) == sorted(ROWS)


def test_columns_can_be_named_and_na_is_a_word():
    words = Wordlist("Sprache,Sinn,Wort\nbfq,I,na\ntam,I,nan", language="Sprache", concept="Sinn", form="Wort")
    assert words.table["form"].tolist() == ["na", "nan"]


def test_given_segments_are_used():
    table = pd.DataFrame({"doculect": ["a", "b"], "concept": "night", "form": ["knight", "nait"]})
    result = relang.cluster(Wordlist(table.assign(tokens=[["n", "ai", "t"], "n a i + t ⁵⁵"])))
    assert result.distances.loc["a", "b"] == 0


def test_a_saved_list_reads_back_and_no_output_replaces_an_input():
    words = Wordlist(cldf())
    assert words.languages.to_dict() == {"de": "German", "nl": "nl", "es": "es", "it": "it", "tr": "tr"}
    words.save("out.tsv")
    assert Wordlist("out.tsv").table.equals(words.table)
    for result in (words, relang.cluster(words)):
        with pytest.raises(relang.OutputError, match="also an input"):
            result.save("dataset/cldf/forms.csv")


@pytest.mark.parametrize(
    ("key", "link"),
    [("url", "https://example.invalid/f.csv"), ("url", "../f.csv"), ("tableSchema", "https://example.invalid/s.json")],
)
def test_metadata_cannot_send_the_reader_elsewhere(key, link, monkeypatch):
    monkeypatch.setattr("socket.getaddrinfo", lambda *_, **__: pytest.fail("a request was made"))
    path = cldf() / "cldf/Wordlist-metadata.json"
    metadata = json.loads(path.read_text())
    metadata["tables"][0][key] = link
    path.write_text(json.dumps(metadata))
    with pytest.raises(relang.InputError, match="only tables in the dataset's folder"):
        Wordlist(path)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("English,de,nl\nhand,hant,hant", "cannot tell the columns.*concept="),
        ("Sprache,concept,form\nde,hand,hant", "cannot tell the columns"),
        ("language,concept,form\nde,hand,hant\n,foot,fus", "row 3: 'fus' has no language"),
        ("language,concept,form\nde,head,kopf,haupt", "line 2: 4 cells"),
        ('language,concept,form\nde,head,"kopf\nde,hand,hant', "quotation marks"),
        ("concept,de\nhand,?", "no word"),
        ("just\nlines", "not a table"),
        ("absent.csv", "cannot read absent.csv"),
        ("words.xlsx", "read_excel"),
        (Path(), "no CLDF word lists"),
        ({"de": "hant"}, "not dict"),
    ],
)
def test_a_bad_list_is_named(source, message):
    with pytest.raises(relang.InputError, match=message):
        Wordlist(source)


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
    assert (result.compared_by, result.settings) == ("wordlist", {"method": "average", "bootstrap": 20, "seed": 0})
    assert result.families.to_dict() == {"de": 1, "nl": 1, "es": 1, "it": 1, "tr": 2}
    assert result.merges["support"].tolist()[:2] == [100, 100]
    assert result.merges["related"].tolist() == [True, True, True, False]
    shuffled = Wordlist(LONG.sample(frac=1, random_state=0))
    assert relang.cluster(shuffled, **result.settings).newick() == result.newick()


def test_one_similar_word_is_no_evidence():
    assert relang.cluster(Wordlist("concept,en,fa\nbad,bæd,bɑd; zeʃt\nhand,hænd,dæst")).families.nunique() == 2


def test_an_explanation_sums_to_the_distance_and_takes_the_closest_synonym():
    result = relang.cluster(Wordlist(WIDE))
    why = result.explain("de", "nl")
    assert why.likeness == pytest.approx(1 - result.distances.loc["de", "nl"], abs=1e-5)
    assert why.words.set_index("concept").loc["head", "first"] == "haʊpt"


def test_a_pair_without_a_concept_in_common_is_judged_through_a_third_language():
    second_half = LONG.assign(concept=LONG["concept"] + " again")
    table = pd.concat([LONG[LONG["language"] != "it"], second_half[second_half["language"] != "nl"]])
    distances = relang.cluster(Wordlist(table), bootstrap=3).distances
    assert distances.loc["nl", "it"] == pytest.approx(distances.loc["de", "es"], abs=0.15)
    with pytest.raises(relang.InputError, match="'it' and 'nl' have no concept in common"):
        relang.cluster(Wordlist(table[table["language"].isin(["nl", "it"])]))


@pytest.mark.parametrize("options", [{"order": 3}, {"preset": "paper"}, {"method": "merge"}, {"backend": "kenlm"}])
def test_options_for_texts_are_refused(options):
    with pytest.raises(relang.OptionError, match=f"{next(iter(options))}="):
        relang.cluster(Wordlist(WIDE), **options)
