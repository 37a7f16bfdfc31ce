"""Word lists as other tools write them."""

from collections import Counter
from pathlib import Path

import pytest

import relang
from relang.text import get_tokenizer, read_lines, read_vocabulary

WORDS = get_tokenizer("words")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.txt", "Sol\n\nmar\ncasa\n<unk>\n"),
        ("spaced.txt", "sol mar\ncasa"),
        ("words.txt", "<eps> 0\n!SIL 1\n<UNK> 2\ncasa 3\nmar 4\nsol 5\n#0 6\n<s> 7\n</s> 8\n"),
        ("counts.txt", "sol\t1,200\nmar\t3\ncasa\t1\n"),
        ("uniq.txt", "     12 sol\n      3 mar\n      1 casa\n"),
        ("ranked.tsv", "rank\tword\tcount\n1\tsol\t12\n2\tmar\t3\n3\tcasa\t1\n"),
        ("counts.csv", 'word,count\r\n"sol",12\r\nmar,3\r\ncasa,1\r\n,\r\n'),
        ("excel.csv", "sep=;\nsol;12\nmar;3\ncasa;1\n"),
        ("m.vocab", "<unk>\t0\n<s>\t0\n</s>\t0\nsol\t-2.5\nmar\t-3\ncasa\t-1e1\n"),
        ("lexicon.txt", "!SIL sil\n<UNK> spn\nsol s o l\nmar m a r\ncasa k a s a\n"),
        ("lexiconp.txt", "sol 1.0 s o l\nmar 0.5 m a r\nmar 0.5 m a\ncasa 1.0 k a s a\n"),
        ("cmu.dict", ";;; a comment\nSOL  S OW1 L\nSOL(2)  S AA1 L\nMAR  M AA1 R\nCASA  K AA1 S AH0\n"),
        ("wordlist.tsv", '# A list\n#\n#gone\t4\nsol\nmar\t1,200\ta remark, "so\n\n casa \t1]\n'),
        ("keyman.txt", "# A list of words\nsol\nmar\t2\ncasa\n"),
        ("columns.csv", "My words,,\nid,pos,Word\n1,n,sol\n2,n,mar\n3,n,casa\n"),
        ("gl.dict", "sol\ts o l\nmar\t0.9\t0.1\t1.0\t1.0\tm a r\ncasa\t0.9\t0.1\t1.0\t1.0\tk a s a\n"),
        ("phones.txt", "sol s o l\nmar m a r\ncasa k a s a\n"),
        ("pieces.txt", "sol ▁sol\nmar ▁m ar\ncasa ▁cas a\n"),
        ("sphinx.dic", "sol S OW L\nmar M AA R\ncasa K AA S AH\n"),
        ("gl.dic", "3\n\tA comment\nsol/AB\nmar po:noun\ncasa/10,12\tst:casa\n"),
        ("vocab.json", '{"<pad>": 0, "<unk>": 1, "sol": 2, "mar": 3, "casa": 4}'),
        ("film.srt", "1\n00:00:01,000 --> 00:00:02,000\nsol mar casa\n"),
        ("vectors.vec", "3 4\nsol 0.1 -0.2 0.3 0.4\nmar 0.1 0.2 0.3 0.4\ncasa 0.1 0.2 0.3 1e-4\n"),
        ("numbered.txt", "1. sol\n2. mar\n3. casa\n"),
        ("template.txt", '#\n# WORD\tFREQUENCY\n"# a, b"\t\n#gone\t1\nsol\t2\nmar\t1\ncasa\t1\n'),
        ("mixed.txt", "sol 1.0\ts\to\tl\nmar\t0.5  0.1 m\ta\ncasa\tk\ta s a\n"),
        ("whole.dict", "sol sɔl\nmar maɾ\ncasa kasa\n"),
        ("clips.csv", "speaker,sentence\nana,sol mar\nana,casa\n"),
        ("vocab.txt", "[PAD]\n[unused0]\nsol\nmar\ncasa\n"),
        ("uncounted.tsv", "sol\tNaN\nmar\t3\ncasa\t1\n"),
        ("two-rows.csv", "```\nMine,How often\nword,count\nsol,12\nmar,3\ncasa,1\n```\n"),
        ("glossed.tsv", "sol\tsun\nmar\tthe sea\ncasa\thouse\n"),
    ],
)
def test_only_the_words_of_a_file_are_taken(name, content):
    Path(name).write_text(content, encoding="utf-8")
    assert read_vocabulary(Path(name), WORDS) == {"sol", "mar", "casa"}


@pytest.mark.parametrize(
    "text", ["a b c", "a b c\nd e f", "el sol y el mar\nla casa es de él", "1 2\n3 4", "de la\nen el"]
)
def test_words_with_spaces_between_are_no_table(text):
    assert read_vocabulary(text, get_tokenizer("whitespace")) == set(text.split())


def test_an_item_of_a_collection_is_one_word():
    assert read_vocabulary({"new york", "#1", "sol"}, get_tokenizer(str.split)) == {"new york", "#1", "sol"}
    with pytest.raises(relang.InputError, match="no words"):
        read_vocabulary(["<unk>", ""], WORDS)


def test_a_model_has_the_words_of_a_kaldi_symbol_table():
    Path("words.txt").write_text("<eps> 0\nsol 1\n#0 3\n")
    assert relang.train("sol mar", vocabulary=Path("words.txt")).vocabulary == {"sol"}


def test_a_row_that_does_not_fit_its_table_is_named():
    Path("a.txt").write_text("sol 1\nmar\ncasa 3")
    with pytest.raises(relang.InputError, match="the row 'mar"):
        read_vocabulary(Path("a.txt"), WORDS)


def test_a_mapping_gives_its_keys():
    assert read_vocabulary(Counter(["Sol", "mar", "mar"]), WORDS) == {"sol", "mar"}


def test_a_functions_tokens_are_taken_as_given():
    assert read_vocabulary(["\xa0", "\u0340"], get_tokenizer(list)) == {"\xa0", "\u0340"}


def test_a_hunspell_dictionary_is_in_the_encoding_of_its_affix_file():
    Path("gl.aff").write_bytes("# Galego, ñ\nSET ISO8859-1\n".encode("latin-1"))
    Path("gl.dic").write_bytes("2\nrío/A\nkm\\/h\n".encode("latin-1"))
    assert read_vocabulary(Path("gl.dic"), WORDS) == {"río", "km/h"}


def test_a_layout_in_doubt_is_refused_and_a_keyword_settles_it():
    Path("a.txt").write_text("ba b a\nab a b\nb b\n")
    with pytest.raises(relang.InputError, match=r"format='lexicon'.*format='text'"):
        read_vocabulary("да не мы\nон не ты\n", WORDS)
    Path("lexicon.txt").write_text("casa camiño\nmariñeiro praia\n", encoding="utf-8")
    with pytest.raises(relang.InputError, match="may be a pronunciation lexicon"):
        read_vocabulary(Path("lexicon.txt"), WORDS)
    assert read_vocabulary(relang.read("a.txt", "lexicon"), WORDS) == {"ba", "ab", "b"}
    assert read_vocabulary(relang.read("a.txt", "text"), WORDS) == {"ba", "ab", "a", "b"}
    Path("a.csv").write_text("en,gl\nsun,sol\n")
    assert read_vocabulary(relang.read("a.csv", column="gl"), WORDS) == {"sol"}


@pytest.mark.parametrize("text", ["3\nsol/B\nmar/B\nrío", "sol, mar, río", "sol /sol/\ncasa /kasa/", "sol,12\nmar,3"])
def test_a_file_with_more_than_words_is_refused(text):
    Path("a.txt").write_text(text, encoding="utf-8")
    with pytest.raises(relang.InputError, match="more than words"):
        read_vocabulary(Path("a.txt"), WORDS)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "sol sɔl\nmar maɾ\ncasa kasa", "format='lexicon'"),
        ("a.txt", "casa de o\ncamiño de a", "format='lexicon'"),
        ("a.txt", "sol: 1\nmar: 2", "a colon"),
        ("a.dic", "sol/A\nmar\ncasa\nrío", "'hunspell'"),
        ("a.tsv", "w1\tsol\nw2\tmar", "column="),
        ("a.csv", "sol,mar,casa", "a word on each line"),
    ],
)
def test_what_only_resembles_a_layout_is_refused(name, text, message):
    Path(name).write_text(text, encoding="utf-8")
    with pytest.raises(relang.InputError, match=message):
        read_vocabulary(Path(name), WORDS)


def test_declared_formats_need_no_count_and_no_header():
    Path("a.txt").write_text("sol/A\nmar")
    Path("b.txt").write_text("sol,12\nmar,3")
    for file in relang.read("a.txt", "hunspell"), relang.read("b.txt", "csv"):
        assert read_vocabulary(file, WORDS) == {"sol", "mar"}


def test_a_quotation_mark_in_keymans_list_joins_no_rows():
    Path("a.tsv").write_text('"sol\nmar\ncasa"\t1\nrío\t2\n', encoding="utf-8")
    assert read_vocabulary(Path("a.tsv"), get_tokenizer("whitespace")) == {'"sol', "mar", 'casa"', "río"}


def test_running_text_gives_all_its_words():
    for text in relang.datasets.udhr(["vie", "yor", "haw", "fin", "kor", "hin"]).values():
        assert read_vocabulary(text, get_tokenizer("whitespace")) == set(" ".join(read_lines(text)).split())
