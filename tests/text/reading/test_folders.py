"""Folders, globs, and publishers' boilerplate."""

import pickle
from pathlib import Path

import pandas as pd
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


def test_a_bible_is_read_without_the_other_files_of_its_download_or_project():
    write("d/copr.htm", "d/keys.asc", "d/sign.txt.asc", "d/font.css", "d/Settings.xml", "d/sw.ldml", "d/custom.vrs")
    Path("d/42LUK.SFM").write_text("\\id LUK\n\\c 1\n\\v 1 Watu wengi", encoding="utf-8")
    assert list(read_lines(Path("d"))) == ["Watu wengi"]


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


def test_a_text_is_not_left_out_for_its_name_or_its_language_code():
    texts = ["d/citation_forms.txt", "d/license_plates.txt", "d/train.bin", "d/train.ibo", "d/train.tif"]
    write(*texts)
    Path("d/train.png").write_bytes(b"\x89PNG\0")
    assert list(read_lines(Path("d"))) == list(read_lines(list(map(Path, texts)))) == texts
    write("d/train.log")
    with pytest.raises(relang.InputError, match=r"train\.log is a log.*format='text'"):
        list(read_lines(Path("d")))
    assert "d/train.log" in relang.read("d", format="text")
    write("e/edo.bin", "e/yoruba.yo", "e/yoruba.yml")
    assert list(read_lines(Path("e"))) == ["e/edo.bin", "e/yoruba.yo"]


def test_a_folder_may_mix_formats_and_hold_its_own_results():
    Path("d").mkdir()
    texts = relang.datasets.udhr(["gl", "es", "fi"])
    Path("d/gl.txt").write_text(texts["gl"], encoding="utf-8")
    pd.DataFrame({"text": texts["es"].splitlines()}).to_csv("d/es.csv.gz")
    pd.DataFrame({"text": texts["fi"].splitlines()}).to_json("d/fi.jsonl", orient="records", lines=True)
    expected = relang.cluster(texts)
    for name in ("d/out.csv", "d/out.nwk", "d/out.pdf"):
        expected.save(name)
    result = relang.cluster(Path("d"))
    assert result.newick() == expected.newick()
    assert dict(result.files) == {
        "d/es.csv.gz": "read as csv",
        "d/fi.jsonl": "read as jsonl",
        "d/gl.txt": "read",
        **dict.fromkeys(["d/out.csv", "d/out.nwk", "d/out.pdf"], "left out: a result"),
    }


def test_a_declared_corpus_is_an_input_that_no_output_replaces_and_no_pickle_names():
    Path("clinic.tsv").write_text("1\tsol mar\n")
    model = relang.train(relang.read("clinic.tsv", column=1))
    assert model.vocabulary == {"sol", "mar"}
    assert b"clinic" not in pickle.dumps(model)
    Path("m.arpa").symlink_to("clinic.tsv")
    with pytest.raises(relang.OutputError, match="also an input"):
        model.save("m.arpa")


HEADER = ["The Project Gutenberg EBook of X", "", "Title: X", "*** START OF THIS PROJECT GUTENBERG EBOOK X ***"]
BOOK = ["uno", "Gutenberg", *["dos"] * 70]
LICENCE = [
    "End of Project Gutenberg's X",
    "***END OF THE PROJECT GUTENBERG EBOOK X***",
    "Terms",
    "This eBook is for the use of anyone anywhere",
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


@pytest.mark.parametrize("mention", ["From Project Gutenberg.", "The Project Gutenberg eBook of X is my source."])
def test_lines_near_an_ebook_are_not_cut(mention):
    own = [mention, *["mine"] * 40]
    lines = [*own, *HEADER, "uno", LICENCE[1], *own, "www.gutenberg.org"]
    assert list(filter(None, read_lines(lines, strip_gutenberg=True))) == [*own, "uno", *own, "www.gutenberg.org"]


def test_ebibles_mark_of_a_joined_verse_is_not_trained_on():
    assert relang.train("sol\n<range>\nmar").vocabulary == {"sol", "mar"}
