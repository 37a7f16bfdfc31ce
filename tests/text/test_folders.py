"""Folders, globs, CoNLL-U and Project Gutenberg's ebooks."""

import gzip
from pathlib import Path

import pytest

import relang
from relang.text import read_lines, word_counts
from relang.text.reading.named import named_corpora


def write(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(name, encoding="utf-8")


def test_subfolders_are_read_and_each_is_one_language():
    write("d/a.txt", "d/b/1.txt", "d/b/more/2.txt", "d/plots/tree.png", "d/.git/HEAD", "d/__MACOSX/a.txt")
    Path("d/b/loop").symlink_to("..")
    for corpus in (Path("d"), Path("d/*")):
        assert list(read_lines(corpus)) == ["d/a.txt", "d/b/1.txt", "d/b/more/2.txt"]
        assert named_corpora(corpus) == {"a": Path("d/a.txt"), "b": Path("d/b")}


NOT_TEXT = (
    "tree.svg model.arpa m.arpa.gz m.relang m.klm it.txt.bak it.bak it.txt~ it.txt.orig README_es.txt LICENSE.txt "
    "es-readme.md LICENSE-MIT CITATION.cff tree.nwk get.py .hidden"
)


@pytest.mark.parametrize("name", NOT_TEXT.split())
def test_what_is_not_text_is_left_out_of_a_folder_and_refused_in_a_list(name):
    texts = ["d/it.txt", "d/train.bak", "d/train.pl"]  # Bashkir and Polish.
    write(f"d/{name}", *texts)
    for corpus in (Path("d"), Path("d/*"), Path("d/**/*")):
        assert list(read_lines(corpus)) == texts
        assert list(named_corpora(corpus)) == ["it", "train.bak", "train.pl"]
    assert relang.read("d").files[f"d/{name}"].startswith("left out: ")
    for read in (read_lines, named_corpora):
        with pytest.raises(relang.InputError, match=f"not text: d/{name}"):
            list(read(Path("d").iterdir()))


@pytest.mark.parametrize("name", ["stats.xml", "report.docx", "tree.pdf", "fr.conll", "sub/fr.json", "notes.old"])
def test_a_file_that_may_hold_text_among_other_things_is_refused_by_name(name):
    write("d/it.txt", f"d/{name}")
    with pytest.raises(relang.InputError, match=rf"d/{name} is .*\*\.txt"):
        named_corpora(Path("d"))
    assert list(read_lines(Path("d/*.txt"))) == ["d/it.txt"]


def row(number, form, misc="_"):
    return "\t".join([number, form, *"_______", misc])


CONLLU = [
    *("# newdoc", "# text = Él vino.", "# text_en = He came.", row("1", "Él"), row("2", "vino"), row("3", "."), ""),
    *(row("1-2", "Del"), row("1", "De"), row("2", "el"), row("2.1", "es"), row("3", "mar", "SpaceAfter=No")),
    row("4", "."),
]


def test_conllu_is_read_as_its_sentences():
    Path("es.conllu").write_text("\r\n".join(CONLLU), encoding="utf-8-sig")
    Path("ca.CONLLU.gz").write_bytes(gzip.compress("\n".join(CONLLU).encode()))
    with Path("es.conllu").open(encoding="utf-8") as opened:
        for corpus in (Path("es.conllu"), Path("ca.CONLLU.gz"), opened):
            assert list(read_lines(corpus)) == ["Él vino.", "Del mar."]
    assert list(named_corpora(Path())) == ["ca", "es"]
    write("plain.conllu")
    with pytest.raises(relang.InputError, match=r"plain\.conllu, line 1: not CoNLL-U"):
        list(read_lines(Path("plain.conllu")))


HEADER = ["The Project Gutenberg EBook of X", "", "Title: X", "*** START OF THIS PROJECT GUTENBERG EBOOK X ***"]
BOOK = ["uno", "Gutenberg", *["dos"] * 70]
LICENCE = [
    "End of Project Gutenberg's X",
    "***END OF THE PROJECT GUTENBERG EBOOK X***",
    "Terms",
    "of the Project Gutenberg-tm License, and",
    "news of new eBooks.",
]
EBOOK = HEADER + BOOK + LICENCE
OWN = ["my ebook", "on Project Gutenberg", *["mine"] * 1200, "on Project Gutenberg", "this ebook"]


@pytest.mark.parametrize("block", [7, 1 << 17])
@pytest.mark.parametrize(
    "parts", [(EBOOK, OWN), (OWN, EBOOK), (EBOOK, EBOOK), (OWN, HEADER + BOOK + LICENCE[:2], OWN[:1])]
)
def test_gutenberg_boilerplate_goes_and_the_users_lines_stay(parts, block, monkeypatch):
    monkeypatch.setattr("relang.text.reading.decoding.BLOCK_SIZE", block)
    files = [Path(f"{number}.txt") for number in range(len(parts))]
    for file, lines in zip(files, parts, strict=True):
        file.write_text("\n".join(lines))
    joined = [line for lines in parts for line in lines]
    Path("joined.txt").write_text("\n".join(joined))
    expected = ["" if line in HEADER + LICENCE else line for line in joined]
    for corpus in (files, joined, Path("joined.txt")):
        assert list(read_lines(corpus, strip_gutenberg=True)) == expected
        assert list(read_lines(corpus)) == joined


def test_gutenberg_boilerplate_is_not_trained_on():
    assert set(word_counts(EBOOK)) == relang.train(EBOOK).vocabulary == {"uno", "gutenberg", "dos"}
    lines = ["End of Project Gutenberg's day", "* x"]
    assert list(read_lines(lines, strip_gutenberg=True)) == lines
