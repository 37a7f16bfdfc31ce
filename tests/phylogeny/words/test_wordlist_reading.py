"""The forms that word lists come in. The words are model-written, in broad transcription."""

import io
import json
import pickle
from pathlib import Path

import pandas as pd
import pytest
from pycldf import Wordlist as CldfWordlist

import relang
from relang import Wordlist

WIDE = """concept,de,nl,es
hand,hant,ɦɑnt,mano
long,lang,lɑŋ,laɾɣo
fish,fɪʃ,vɪs,peθ
village,dɔrf,dɔrp,aldea
head,kɔpf; haʊpt,ɦoːft,kaβeθa
"""
ROWS = [
    (language, line.split(",")[0], form.strip())
    for line in WIDE.splitlines()[1:]
    for language, cell in zip(["de", "nl", "es"], line.split(",")[1:], strict=True)
    for form in cell.split(";")
]
LONG = pd.DataFrame(ROWS, columns=["language", "concept", "form"])


def rows(words):
    return sorted(map(tuple, words.table[["language", "concept", "form"]].to_numpy()))


def file(text, name="words.csv"):
    Path(name).write_bytes(text.encode())
    return Path(name)


def frame():
    return pd.read_csv(io.StringIO(WIDE), index_col=0)


def transposed(**facts):
    """A row for each language, with some facts before its words."""
    return pd.DataFrame(facts, index=["de", "nl", "es"]).join(frame().T).rename_axis("Language")


def cldf():
    """The list with two loans, and cognate sets for 'hand'."""
    Path("dataset").mkdir()
    dataset = CldfWordlist.in_dir("dataset/cldf")
    for table in ("LanguageTable", "ParameterTable", "CognateTable", "BorrowingTable"):
        dataset.add_component(table)
    dataset.add_columns("FormTable", {"name": "Loan", "datatype": "boolean"})
    dataset.add_columns("CognateTable", "Cognate_Detection_Method")
    ids = {concept: str(i) for i, concept in enumerate(dict.fromkeys(LONG["concept"]))}
    words = [*ROWS, ("es", "fish", "fiʃ"), ("es", "long", "loŋ")]
    judgements = [("0", "h", "expert"), ("1", "h", ""), ("2", "m", ""), ("2", "o", ""), ("3", "l", "lexstat")]
    dataset.write(
        FormTable=[
            {"ID": str(i), "Language_ID": language, "Parameter_ID": ids[concept], "Form": form, "Loan": form == "fiʃ"}
            for i, (language, concept, form) in enumerate(words)
        ],
        LanguageTable=[{"ID": "de", "Name": "German", "Glottocode": "stan1295", "Latitude": 50}],
        ParameterTable=[{"ID": number, "Name": concept} for concept, number in ids.items()],
        CognateTable=[
            {"ID": str(i), "Form_ID": form, "Cognateset_ID": name, "Cognate_Detection_Method": method}
            for i, (form, name, method) in enumerate(judgements)
        ],
        BorrowingTable=[{"ID": "1", "Target_Form_ID": str(len(words) - 1)}],
    )
    languages = Path("dataset/cldf/languages.csv")
    languages.write_text(languages.read_text().replace(",50,", ",NA,"))
    return Path("dataset")


def lingpy():
    lines = [f"#\n{i}\t{concept}\t{form}\t{language}\t{i}" for i, (language, concept, form) in enumerate(ROWS)]
    block = ["<dst>", *["de\t0\t1\t1\t1\t1\t1"] * 30, "</dst>"]
    others = ["#98\tfish\tgone\tes\t1", "99\tfish\tfiʃ\tes\t-6"]
    header = "ID\tCONCEPT\tIPA\tDOCULECT\tCOGID"
    return file("\n".join(["@author: nobody", *block, "# DATA", header, *lines, *others]), "words.qlc")


SOURCES = {
    "text": lambda: WIDE,
    "frame": lambda: LONG,
    "long": lambda: str(file(LONG.to_csv())),
    "spreadsheet": lambda: file("\ufeffsep=;\r\nMy list;;\r\n\r\n" + LONG.to_csv(sep=";", index=False) + ";;\r\n"),
    "tsv": lambda: file(WIDE.replace(",", "\t").replace("kɔpf; haʊpt", '"kɔpf\nhaʊpt"'), "words.tsv"),
    "typed": lambda: file(WIDE.replace("concept", "").replace(",", ", ") + "ash,NA,?,No entry,,\n"),
    "groups": lambda: ",Germanic,,Romance\n" + WIDE,
    "facts in rows": lambda: WIDE.replace("hand,", "Family,Germanic,Germanic,Romance\nISO code,deu,nld,spa\nhand,"),
    "facts in columns": lambda: transposed(Place=["a", "b", "c"], Subgroup="north", lat=[1.5, 2, 3]),
    "notes": lambda: frame().assign(**{"de notes": "rare", "Semantic field": "body", "de #": 1}),
    "remarks": lambda: LONG.assign(form="/" + LONG["form"] + "/ (rare, old)"),
    "glosses": lambda: LONG.assign(form=LONG["form"] + "[sic] {word} 'a gloss, too'"),
    "names": lambda: LONG.assign(language=["DE.", *LONG["language"][1:]]),
    "some IPA": lambda: LONG.assign(IPA=LONG["form"].where(LONG["language"] != "es")),
    "IPA with NA": lambda: LONG.rename(columns={"form": "orthography"}).assign(IPA="NA"),
    "spellings": lambda: LONG.assign(form="[" + LONG["form"] + "] word"),
    "labels": lambda: LONG.assign(form=LONG["form"] + " pl. «gloss» (a (b) c) – a comment"),
    "no words": lambda: WIDE + "ash,n/a,#REF!,not given\n",
    "more notes": lambda: frame().assign(**{"Notes (nl)": "rare", "Kommentar": "alt", "Loan?": "x"}),
    "lingpy": lingpy,
    "cldf": cldf,
}


@pytest.mark.parametrize("source", SOURCES)
def test_every_form_of_a_list_gives_the_same_words(source):
    assert rows(Wordlist(SOURCES[source]())) == sorted(ROWS)


def test_columns_can_be_named_and_na_is_a_word():
    words = Wordlist("Sprache,Sinn,Wort\nbfq,I,na\ntam,I,nan", language="Sprache", concept="Sinn", form="Wort")
    assert words.table["form"].tolist() == ["na", "nan"]


def test_given_segments_are_used():
    table = pd.DataFrame({"doculect": ["a", "b"], "concept": "night", "form": "knight", "tokens": [["n", "ai"], "n a"]})
    assert Wordlist(table).table["segments"].tolist() == ["n ai", "n a"]


def test_use_and_skip_choose_languages_and_concepts():
    words = Wordlist(WIDE, use=["DE", "nl", "hand", "fish"], skip="nl")
    assert rows(words) == [("de", "fish", "fɪʃ"), ("de", "hand", "hant")]
    with pytest.raises(relang.OptionError, match="skip= names 'fr'"):
        Wordlist(LONG, skip=["fr"])


def test_a_column_unlike_words_is_refused_until_skip_settles_it():
    table = transposed(Dorf=["Hilltop", "Riverside", "Seaview"])
    with pytest.raises(relang.InputError, match=r"skip=\['Dorf'\]"):
        Wordlist(table)
    assert Wordlist(table, skip=[]).concepts[0] == "Dorf"
    words = Wordlist(table, skip=["Dorf"])
    assert rows(words) == sorted(ROWS)
    assert "left out: 'Dorf'" in repr(words)
    assert "<b>languages:</b> de, nl, es</p><p><b>concepts:</b> hand, long" in words._repr_html_()


def test_asjp_code_has_a_sound_for_each_symbol():
    header = "names\twls_fam\twls_gen\te\thh\tlat\tlon\tpop\twcode\tiso\twater\teye\n"
    table = (
        header + 'A\tIE\tG\tx\tx\t1\t2\t3\ta\taaa\tvas3r, akw~a\t7ai\nB\tIE\tR\tx\tx\t1\t2\t3\tb\tbbb\tXXX\t%oyo, C"E*'
    )
    expected = ["v a s ə r", "a kw a", "ʔ a i", "tʃʼ ɛ̃"]
    assert Wordlist(table).table["segments"].tolist() == expected
    plain = "language,water,eye\nA,vas3r,7ai"
    with pytest.raises(relang.InputError, match="transcription='asjp'"):
        Wordlist(plain)
    assert Wordlist(plain, transcription="asjp").table["segments"].tolist() == expected[::2]
    assert Wordlist("language,water,eye\nA,sui33,mak21").table["segments"].tolist() == ["s u i", "m a k"]


def test_cldf_gives_experts_cognate_sets_glottocodes_and_loans():
    words = Wordlist(cldf())
    assert words.table["cognate_set"].tolist()[:4] == ["h", "h", "m o", ""]
    assert words.glottocodes.to_dict() == {"de": "stan1295"}
    assert words.languages.to_dict() == {"de": "German", "nl": "nl", "es": "es"}
    assert words.loans_left_out == len(Wordlist("dataset", loans=True).table) - len(words.table) == 2
    assert b"dataset" not in pickle.dumps(words)


def test_lingpy_gives_cognate_sets_and_loans():
    table = Wordlist(lingpy(), loans=True).table
    assert table["cognate_set"].iloc[[0, 1, -1]].tolist() == ["", "1", "6"]
    assert "cognate_set" not in Wordlist(WIDE).table


@pytest.mark.parametrize("has_metadata", [True, False])
def test_cldf_takes_an_encoding(has_metadata):
    folder = cldf() / "cldf"
    (folder / "forms.csv").write_bytes("ID,Language_ID,Parameter_ID,Form\n1,de,0,Tür\n".encode("cp1252"))
    if not has_metadata:
        (folder / "Wordlist-metadata.json").unlink()
    assert Wordlist(folder, encoding="cp1252").table["form"].tolist() == ["Tür"]


def test_cldf_that_a_spreadsheet_saved_with_semicolons_says_so():
    forms = cldf() / "cldf/forms.csv"
    forms.write_bytes(forms.read_bytes().replace(b",", b";"))
    with pytest.raises(relang.InputError, match=r"forms\.csv.*separator"):
        Wordlist("dataset")


@pytest.mark.parametrize("name", ["out.csv", "out.tsv"])
def test_a_saved_list_reads_back(name):
    affixes = Wordlist("language,concept,form\nsw,=hand,-kono\nsw,@x,''-a\nsw,y,'a \"b")
    assert affixes.table["form"].tolist()[:2] == ["-kono", "'-a"]
    for words in (affixes, Wordlist(cldf())):
        words.save(name)
        assert not any(cell in Path(name).read_text("utf-8") for cell in (",-", "\t-", ",=", "\t="))
        assert Wordlist(name).table.equals(words.table)
        assert Wordlist(name).glottocodes.equals(words.glottocodes)
    with pytest.raises(relang.OutputError, match="also an input"):
        words.save("dataset/cldf/forms.csv")


def test_cognate_sets_are_saved_as_a_nexus_matrix():
    Wordlist(cldf()).save("sets.nex")
    matrix = Path("sets.nex").read_text().split("MATRIX")[1].split(";")[0].split()
    assert matrix == ["de", "0100", "nl", "0100", "es", "0011"]
    with pytest.raises(relang.OptionError, match="LingPy"):
        Wordlist(WIDE).save("none.nex")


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
        ("English,de,nl\nhand,hant,hant\nlong,lang,lang", "cannot tell the columns.*concept="),
        ("Sprache,concept,form\nde,hand,hant", "cannot tell the columns"),
        ("language,concept,form\nde,hand,hant\n,foot,fus", "row 3: 'fus' has no language"),
        ("language,concept,form\nde,head,kopf,haupt", "line 2: 4 cells"),
        ('language,concept,form\nde,head,"kopf\nde,hand,hant', "quotation marks"),
        ("language,concept,form\nde,hand,hant\nconcept,language,form\nhand,nl,hant", "row 3: a second header"),
        (frame().assign(Catatan=["juga lengan", "", "", "", ""]), "'Catatan' look like remarks"),
        (frame().assign(Nr=["S1", "S2", "S3", "S4", "S5"]), "'Nr' look like remarks"),
        (WIDE + "\nconcept,it,tr,\nhand,mano,el,", "second block"),
        (WIDE + "\n,it,tr,\nhand,mano,el,", "has no concept"),
        ("concept,de,concept,nl\nhand,hant,fish,vɪs", "second block"),
        ("NUMBER,GLOSS,CATEGORY,URL\n1,hand,body,https://example.invalid", "no word"),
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
