import gzip
import io
import os
import stat
import unicodedata
from pathlib import Path

import pandas as pd
import pytest

import relang
from relang.files.writing import write_text
from relang.text import Parallel, read_lines

TEXT = "Él comió\n\nñandú\u2028y\vmás\n"
LINES = ["Él comió", "", "ñandú\u2028y\vmás"]


@pytest.mark.parametrize("block", [1, 2, 1000])
@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (TEXT.encode(), None),
        (TEXT.encode("utf-8-sig"), None),
        (TEXT.encode("utf-8-sig"), "utf-8"),
        (TEXT.replace("\n", "\r\n").encode(), None),
        (TEXT.replace("\n", "\r").encode(), None),
        (TEXT.rstrip().encode(), None),
        (unicodedata.normalize("NFD", TEXT).encode(), None),
        (TEXT.encode("utf-16"), "utf-16"),
    ],
)
def test_files_as_people_save_them(data, encoding, block, monkeypatch):
    monkeypatch.setattr("relang.text.reading.decoding.BLOCK_SIZE", block)
    Path("a.txt").write_bytes(data)
    assert list(read_lines(Path("a.txt"), encoding)) == list(read_lines(io.BytesIO(data), encoding)) == LINES


def test_every_kind_of_corpus():
    Path("odd [1]").mkdir()
    Path("odd [1]/a.gz").write_bytes(gzip.compress("Él comió\n\n".encode()))
    Path("odd [1]/b").write_text(LINES[2], encoding="utf-8")
    Path("odd [1]/.hidden").write_text("no")
    files = [Path("odd [1]/a.gz"), Path("odd [1]/b")]
    for corpus in (
        TEXT,
        LINES,
        iter(LINES),
        pd.Series(LINES),
        io.StringIO(TEXT),
        files,
        Path("odd [1]/*"),
        Path("odd [1]"),
    ):
        assert list(read_lines(corpus)) == LINES
    assert list(read_lines(["one\nrow"])) == ["one row"]


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        ("corpus.txt", "pathlib.Path"),
        ("my data/corpus.es.xz", "pathlib.Path"),
        ("train.es", "pathlib.Path"),
        (Path("absent.txt"), "cannot read absent.txt"),
        (Path("*.absent"), "no file matches"),
        (Path("empty"), "no text in empty"),
        (Path("cut.gz"), "cannot read cut.gz"),
        (Path("train.es"), "train.es, line 3: not valid utf-8 .*encoding="),
        (["a", float("nan")], "sentence 2 is nan"),
        (b"bytes", "not bytes"),
        (pd.DataFrame({"a": ["b"]}), "one column"),
    ],
)
def test_errors_name_the_cause(corpus, message):
    Path("train.es").write_bytes("a\r\nb\r\nñu\r\n".encode("cp1252"))
    Path("empty").mkdir()
    Path("cut.gz").write_bytes(gzip.compress(b"abc" * 100)[:-9])
    with pytest.raises(relang.InputError, match=message):
        list(read_lines(corpus))


@pytest.mark.parametrize("text", [".", "Open the file notes.txt", "and/or", "Hello."])
def test_sentences_are_not_taken_for_file_names(text):
    assert list(read_lines(text)) == [text]


def test_an_endless_line_is_refused():
    class Endless(io.RawIOBase):
        def read(self, size):
            return b"a" * size

    with pytest.raises(relang.LimitError, match="line 1: longer than the limit of 10,000,000"):
        list(read_lines(Endless()))


def test_parallel_sides_never_slip():
    pairs = Parallel(iter(["a", "", "c"]), "x\ny\nz\n\n\n")
    assert list(pairs) == list(pairs) == [("a", "x"), ("", "y"), ("c", "z")]
    with pytest.raises(relang.InputError, match="the source has 1 and the target has 3"):
        list(Parallel("a", "x\n\nz"))


@pytest.mark.parametrize(
    ("failure", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (OSError(28, "full"), relang.OutputError)]
)
@pytest.mark.parametrize("name", ["out", "out.gz"])
def test_a_failed_write_keeps_the_old_file(name, failure, raised):
    Path(name).write_text("old")
    with pytest.raises(raised), write_text(name) as file:
        file.write("new")
        raise failure
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(name, "old")]


def test_writing_keeps_links_and_permissions():
    Path("private").write_text("old")
    Path("private").chmod(0o600)
    Path("link").symlink_to("private")
    with write_text("link") as file:
        file.write("new")
    assert Path("private").read_text() == "new" and stat.S_IMODE(Path("private").stat().st_mode) == 0o600


def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    with write_text("pipe") as file:
        file.write("new")
    assert os.read(reader, 9) == b"new"
    os.close(reader)
