"""Each format gives the text that it holds, or an error that names the way out. The samples are model-written."""

import csv
import gzip
import io
import json
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

import relang
from relang.text import read_lines
from relang.text.reading import read_verses

LINES = ["O sol sae, e o mar", '"Ven", dixo', "", "mañá"]


def file(name, text):
    Path(name).write_bytes(text.encode())
    return Path(name)


def lines(name, text, **options):
    return list(relang.read(file(name, text), **options))


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.tsv", 'id\tsentence\tvotes\n1\tO sol sae, e o mar\t2\n2\t"Ven", dixo\t0\n3\t\t\n4\tmañá\n', {}),
        ("a.tsv", '"id"\t"Text"\n1\t"O sol sae, e o mar"\n2\t"""Ven"", dixo"\n"id"\t"Text"\n4\t"mañá"\n', {}),
        ("a.txt", '1\tO sol sae, e o mar\n2\t"Ven", dixo\n\n4\tmañá', {"format": "tsv", "column": "1"}),
        ("a.csv", 'sentence\nO sol sae, e o mar\n"""Ven"", dixo"\n\nmañá\n', {}),
        ("a.csv", '"O sol sae, e o mar"\n"""Ven"", dixo"\n""\nmañá\n', {"column": 0}),
        (
            "a.csv",
            '\ufeffsep=;\r\nMine;\r\n\r\nen;gl\r\n;O sol sae, e o mar\r\n;"""Ven"", dixo"\r\n;\r\n;mañá',
            {"column": "GL"},
        ),
        (
            "a.jsonl",
            '{"text": "O sol\\nsae, e o mar"}\n{"text": "\\"Ven\\", dixo"}\n\n{"text": "man\\u0303\\u00e1"}',
            {},
        ),
        ("text", 'u1 O sol sae, e o mar\nu2\t"Ven", dixo\nu3\nu4  mañá', {"format": "kaldi"}),
        ("wiki_00", 'O sol sae, e o mar\n&quot;Ven", dixo&lt;br&gt;\n</doc>\nmañá', {"format": "wikiextractor"}),
        ("a.csv", 'id,text\r\r\n1,"O sol sae, e o mar"\r\r\n2,"""Ven"", dixo"\r\r\n3,\r\r\n4,mañá\r\r\n', {}),
        ("a.csv", ',0\n0,"O sol sae, e o mar"\n1,"""Ven"", dixo"\n2,\n3,mañá', {"column": "0"}),
        ("a.csv", 'a1|O sol sae, e o mar|a; b\na2|"Ven", dixo|c; d\na3||;\na4|mañá|;', {"column": 1}),
        ("a.csv", '1\tglg\tO sol sae, e o mar\n2\tglg\t"Ven", dixo\n\n4\tglg\tmañá', {"column": 2}),
    ],
)
def test_a_line_for_each_row(name, text, options):
    assert lines(name, text, **options) == LINES


@pytest.mark.parametrize("block", [50, 1 << 17])
@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl.gz", "a.parquet"])
def test_what_pandas_writes_comes_back_row_for_row(name, block, monkeypatch):
    monkeypatch.setattr("relang.text.reading.decoding.BLOCK_SIZE", block)
    draw = random.Random(0)
    texts = ["".join(draw.choices('añ,;"\n\\ ', k=draw.randrange(9))).strip() for _ in range(300)]
    frame = pd.DataFrame({"before": texts[::-1], "text": [text or None for text in texts], "after": range(300)})
    if "parquet" in name:
        pytest.importorskip("pyarrow")
        frame.to_parquet(name)
    elif "jsonl" in name:
        frame.to_json(name, orient="records", lines=True)
    else:
        frame.to_csv(name, sep="\t" if "tsv" in name else ",")
    assert list(read_lines(Path(name))) == [text.replace("\n", " ") for text in texts]


def test_quotation_marks_in_tsv_are_text_and_swallow_no_rows():
    sentences = ['"Ven', "aquí", 'xa"', '"Non."']
    assert lines("a.tsv", "sentence\tid\n" + "".join(f"{text}\t1\n" for text in sentences)) == sentences
    assert lines("a.tsv", "\n".join(["sentence", *sentences])) == sentences


def test_a_csv_cell_may_hold_a_document():
    limit = csv.field_size_limit()
    assert lines("a.csv", 'id,text\n1,"' + "sol\n" * limit + 'mar"') == ["sol " * limit + "mar"]
    assert csv.field_size_limit() == limit


def test_a_headerless_csv_with_uneven_rows_may_be_sentences():
    with pytest.raises(relang.InputError, match=r"line 2.*format='text'"):
        lines("a.csv", "Si, grazas\nNon\n", column=0)


def test_nested_keys_are_the_sides_of_a_parallel_corpus():
    records = [{"translation": {"en": "sun", "gl": "sol"}}, {"translation": {"en": "\ud83d", "gl": None}}]
    path = file("a.jsonl", "\n".join(map(json.dumps, records)))
    sides = [relang.read(path, column=f"translation.{code}") for code in ("en", "gl")]
    assert list(relang.Parallel(*sides)) == [("sun", "sol"), ("\ufffd", "")]
    pytest.importorskip("pyarrow")
    pd.DataFrame(records[:1]).to_parquet("a.parquet")
    assert list(relang.read("a.parquet", column="translation.gl")) == ["sol"]


def test_parquet_without_its_extra_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(relang.BackendError, match=r"relang-lm\[parquet\]"):
        lines("a.parquet", "")


def test_a_declared_corpus_works_as_a_stream_a_glob_and_on_workers():
    text = "en\tgl\nsun\tsol mar\n\t\nsea\tmar\n"
    assert list(relang.read(io.BytesIO(text.encode("utf-16")), "tsv", "gl", "utf-16")) == ["sol mar", "", "mar"]
    file("a.tsv", text)
    Path("b.tsv.gz").write_bytes(gzip.compress(text.encode()))
    corpus = relang.read("*.tsv*", column="gl")
    with ThreadPoolExecutor(2) as workers:
        model = relang.train(corpus, executor=workers)
        scores = model.score_sentences(corpus, executor=workers)
    assert model.vocabulary == {"sol", "mar"}
    assert scores["sentence"].tolist() == ["sol mar", "", "mar"] * 2


SRT = """1
00:00:01,000 --> 00:00:02,000 X1:0
{\\an8}<i>O sol
sae</i>

2
00:00:03,000 --> 00:00:04,000
<font color="red">1984</font> & a < b
3
00:00:05,000 --> 00:00:06,000
7
"""
VTT = """WEBVTT - a title

STYLE
::cue { color: red }

intro
00:01.000 --> 00:02.000 align:start
<v Ana>O <c.loud>sol</c>
sae

NOTE for the editor
of two lines

00:00:03.000 --> 00:00:04.000
<ruby>1984<rt>a year</rt></ruby> &amp; a &lt; b

00:05.000 --> 00:06.000
7
"""


def test_subtitles_have_a_line_for_each_cue():
    assert lines("a.srt", SRT) == lines("a.vtt", VTT) == ["O sol sae", "1984 & a < b", "7"]


@pytest.mark.parametrize("name", ["a.srt", "a.vtt"])
@pytest.mark.parametrize(
    "cues",
    [
        "{0}\nano\n1984\n\n{0}\nd'o mar",
        "1\n{0}\nano<br/>1984\n\n\u200f2\n\u200f00: 00: 03,000 –> 00: 00: 04,000\nd&#39;o mar\n\n3\n",
        "1\r\r\n{0}\r\r\n{{\\an8}}ano\\N1984\r\r\n\r\r\n2\r\r\n{0}\r\r\n<c.red><s>d'o</s> mar</c>",
    ],
)
def test_converted_subtitles_give_their_text(name, cues):
    assert lines(name, cues.format("00:00:01.000 --> 00:00:02.000")) == ["ano 1984", "d'o mar"]


def test_rolling_captions_have_each_line_once():
    cues = [" \no<00:00:01.000><c> sol</c>", "o sol\n ", "o sol\ne<00:00:03.000><c> o mar</c>"]
    text = "WEBVTT\n\n" + "".join(f"00:00:01.000 --> 00:00:02.000\n{cue}\n\n" for cue in cues)
    assert lines("a.vtt", text) == ["o sol", "", "e o mar"]


def eaf(*tiers):
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{time}" TIME_VALUE="{time}"/>' for time in (30, 10, 20))
    return f'<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>{"".join(tiers)}</ANNOTATION_DOCUMENT>'  # noqa: E501


def tier(name, texts, more=""):
    """Annotations by their times. A dependent tier's refer to those of its parent."""
    if "PARENT_REF" in more:
        tag, link = "REF_ANNOTATION", 'ANNOTATION_ID="r{0}" ANNOTATION_REF="a{0}"'
    else:
        tag, link = "ALIGNABLE_ANNOTATION", 'ANNOTATION_ID="a{0}" TIME_SLOT_REF1="t{0}"'
    annotations = "".join(
        f"<ANNOTATION><{tag} {link.format(time)}><ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></{tag}></ANNOTATION>"
        for time, text in texts.items()
    )
    return f'<TIER TIER_ID="{name}" {more}>{annotations}</TIER>'


def test_elan_gives_the_parent_tiers_in_the_order_of_time():
    text = eaf(
        tier("tx@A", {10: "sol &amp; lúa", 30: "luz"}),
        tier("ft@A", {10: "sun", 30: "light"}, 'PARENT_REF="tx@A"'),
        tier("tx@B", {20: "mar"}),
        tier("ft@B", {20: "sea"}, 'PARENT_REF="tx@B"'),
    )
    assert lines("a.eaf", text) == ["sol & lúa", "mar", "luz"]
    assert lines("a.eaf", text, column="ft") == ["sun", "sea", "light"]
    assert lines("a.eaf", text, column="tx@B") == ["mar"]


USFM = r"""\id LUK An English note
\usfm 3.0
\h Lucas
\toc1 Lucas
\mt1 Segundo Lucas
\c 1
\s1 O comezo
\r (Mt 1:1)
\p
\v 1 O \nd Señor\nd*\f + \fr 1:1 \ft Or \fq Lord\f* dixo:
\q1 \wj Vinde | ollade\wj*
\s2 Un título
\q2 \zaln-s |x-lemma="ὁ"\*\w o|x-n="1"\w*\zaln-e\* \w mar|lemma\w*.\x - \xo 1 \xt Mc 2\x*
\v 2-3 \va 2\va* Dous~e \add tres\add*\fig A boat|src="a.png"\fig* \f + \ft left open
\c 2
\p \v 1a Un \v 1b máis
"""


def test_usfm_gives_verses_and_headings_without_notes():
    verses = {"LUK 1:1": "O Señor dixo: Vinde | ollade o mar.", "LUK 1:2": "Dous e tres", "LUK 2:1": "Un máis"}
    expected = ["Segundo Lucas", "O comezo", verses["LUK 1:1"], "Un título", "Dous e tres", "Un", "máis"]
    assert lines("42LUK.SFM", USFM) == expected
    file("43JHN.usfm", "\\id JHN\n\\c 1\n\\v 1 No principio")
    assert read_verses(Path()) == verses | {"JHN 1:1": "No principio"}
    file("notes.txt", "text")
    assert read_verses(Path()) is read_verses("text") is None


def test_usfm_with_slips_loses_no_words():
    text = "\\id MAT\n\\c 1\n\\v 1Nun día\\f\\ft note\\f* \\f + open\n\\q1 claro\n\\v2起初 \\xt Mc 1\\xt*"
    assert lines("a.usfm", text) == ["Nun día claro", "起初"]


def word(number, form, misc="_"):
    return "\t".join([number, form, *"_______", misc])


def test_conllu_is_read_as_its_sentences():
    first = ["# newdoc", "# text = Él vino.", "# text_en = He came.", word("1", "Él"), word("2", "vino"), ""]
    second = [
        word("1-2", "Del"),
        word("1", "De"),
        word("2", "el"),
        word("2.1", "es"),
        word("3", "mar", "SpaceAfter=No"),
    ]
    path = file("es.CONLLU", "\ufeff" + "\r\n".join([*first, *second, word("4", ".")]))
    with path.open(encoding="utf-8") as opened:
        assert list(read_lines(path)) == list(read_lines(opened)) == ["Él vino.", "Del mar."]


ENTITY = '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e {}>]><ANNOTATION_DOCUMENT>&e;</ANNOTATION_DOCUMENT>'


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "en,gl\nsun,sol", "no column called 'sentence' or 'text', only 'en', 'gl'.*column="),
        ("a.csv", "sol\ntext\nmar", "column=0"),
        ("a.csv", "id,text\n1,sol, mar", "line 2: 3 cells"),
        ("a.csv", 'id,text\n1,"sol\n2,mar', "line 2: not valid CSV"),
        ("a.csv", 'id,text\n1,"o\nsol"\n2,"o" mar', "line 4: not valid CSV"),
        ("a.gz.txt", "gl.txt".ljust(257, "\0") + "ustar" + "sol " * 999, "tar archive"),
        ("a.tsv", "id\ttext\tn\n1\tsol\t1\t1\n2\tmar\n", "line 2: 4 cells"),
        ("a.tsv", "id\ttext\n1\tsol\nmar\n", "line 3: the row ends"),
        ("a.jsonl", '{"body": "sol"}', "only 'body'.*column="),
        ("a.jsonl", '{"text": "sol"}\n{"text": "ma', "line 2: not valid JSON"),
        ("a.jsonl", '{"text": "sol"}\n{"body": "mar"}', "line 2: the record has no key 'text'"),
        ("a.jsonl", '{"text": ["sol"]}', "not text"),
        ("a.parquet", "sol", "not a whole Parquet file"),
        ("a.srt", "sol", "no subtitles"),
        ("a.sfm", "\\lx sol\n\\ge sun", "not USFM"),
        ("a.sfm", "\\id SOL\n\\tx o sol\n\\ft the sun", "Toolbox"),
        ("a.conllu", "1\tsol\n2\tsae\n1\tmar", "line 3: a new sentence"),
        ("a.conllu", "sol", "line 1: not CoNLL-U"),
        ("a.eaf", "<ANNOTATION_DOCUMENT>", "not valid XML"),
        ("a.eaf", ENTITY.format('"text"'), "declares XML entities"),
        ("a.eaf", ENTITY.format('SYSTEM "a.eaf"'), "declares XML entities"),
        ("a.eaf", eaf(tier("ref", {10: "story_001"}), tier("tx", {10: "sol"}, 'PARENT_REF="ref"')), "column=.*'tx'"),
        ("a.eaf", eaf(tier("a", {10: "sol"}, 'LANG_REF="glg"'), tier("b", {20: "sun"}, 'LANG_REF="eng"')), "languages"),
        ("a.eaf", eaf(tier("ref", {10: "tale 1", 20: "tale 2"})), "references"),
        ("a.eaf", eaf(tier("a", {10: "sol"}), tier("b", {20: ""}), tier("c", {20: "mar"}, 'PARENT_REF="b"')), "'c'"),
        ("a.eaf", eaf(tier("Ana", {10: "sol"}), tier("Ana_Translation", {20: "sun"})), "a translation"),
        ("a.docx", "", r"save its text as \.txt"),
        ("a.json", "{}", "format='jsonl'"),
        ("a.tar.gz", "", "unpack it"),
        ("a.usx", "", "export it as USFM"),
        ("a.arpa", "", "language model"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(name, text, message):
    with pytest.raises(relang.InputError, match=message):
        lines(name, text)


def test_utf8_is_not_read_in_a_code_page():
    with pytest.raises(relang.InputError, match="encoding='utf-8'"):
        lines("a.txt", "mañá máis aló", encoding="cp1252")


def test_a_column_of_plain_text_is_refused():
    with pytest.raises(relang.OptionError, match="format='tsv'"):
        lines("a.txt", "sol", column="text")


def numbered(pattern):
    return "".join(pattern.format(number) + "\n" for number in range(1, 30))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (numbered("{}\tO sol sae."), "format='tsv'"),
        (numbered("spk1-utt{:04} o sol sae"), "format='kaldi'"),
        (numbered("103-1240-{:04} O SOL"), "format='kaldi'"),
        (numbered("utt{} o sol"), "format='kaldi'"),
        (numbered("tale.{:03} o sol"), "format='kaldi'"),
        (numbered("__label__gl o sol {}"), "format='kaldi'"),
        (numbered("LJ001-{:04}|O sol|O sol"), "format='csv'"),
        (numbered("ANA: o sol {}"), "a label"),
        (numbered("[gl] o sol {}"), "a label"),
        (numbered("Speaker {}: o sol"), "a label"),
        (numbered("glg_Latn o sol {}"), "an id"),
        (numbered("clip{}.wav,O sol"), "format='csv'"),
        ("# a comment\n" * 9 + numbered("{}.\tO sol\tThe sun"), "format='tsv'"),
        (numbered("Vigo{} B-LOC"), "its tags"),
        (numbered("12/03/2021, 10:{:02} - Ana: o sol"), "a time"),
        (numbered("[00:00:{:02}] o sol"), "a time"),
        (numbered("clips/a{}.wav o sol"), "an id"),
        (numbered("o sol (spk_{})"), "an id"),
        (numbered("o/DET sol/NOUN {}/NUM"), "tags"),
        ("id,sentence\n1,o sol", "format='csv'"),
        (numbered("GEN 1:{} No principio"), "a verse"),
        (numbered("<p>O sol {}</p>"), "tags"),
        (numbered('{{"text": "sol {}"}}'), "format='jsonl'"),
        (numbered("\\tx sol {}"), "markers"),
        ('<doc id="1">\nsol\n</doc>', "format='wikiextractor'"),
        (SRT, "format='srt'"),
        (VTT, "format='vtt'"),
        (USFM, "format='usfm'"),
        (eaf(), "XML"),
    ],
    ids=lambda value: value[:12],
)
def test_plain_text_that_is_not_is_refused_unless_declared(text, message):
    with pytest.raises(relang.InputError, match=f"not plain text.*{message}.*format='text'"):
        lines("a.txt", text)
    assert lines("a.txt", text, format="text") == list(read_lines(text)) == text.splitlines()


@pytest.mark.parametrize(
    "pattern",
    [
        *("{} O sol.", "{}. O sol.", "{}.\tO sol.", "({})\tO sol.", "•\tO sol {}.", "\tO sol {}.", "1:{} O sol."),
        *("Art.{}0 O sol", "COVID-19 {}", "2.{}\tO sol.", "[{}]\tO sol.", "[{}] O sol.", "@ana{}0 o sol", "{},5 km"),
        *("{}a. O sol.", "ma{0}5 ni{0}5 hao35", "ni3 hao3 ma {}", "<s> o <unk> {} </s>"),
    ],
)
def test_prose_is_never_refused(pattern):
    text = numbered(pattern) + "a stray\ttab and <i>one</i> tag"
    assert lines("a.txt", text) == text.splitlines()
