"""What a corpus can be, and how its bytes become lines."""

import gzip
import io
import pickle
import unicodedata
from pathlib import Path

import pandas as pd
import pytest

import relang
from relang.text import Parallel, read_lines
from relang.text.reading import training_shards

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


def test_a_stray_cr_does_not_shift_a_parallel_corpus():
    Path("a").write_bytes(b"one\rmore\r\ntwo\r\n")
    Path("b").write_bytes(b"un\rdous\r")
    assert list(Parallel(Path("a"), Path("b"))) == [("one more", "un"), ("two", "dous")]


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        ("да нет\nон она".encode("utf-16-le"), None, "encoding='utf-16-le'"),
        ("yes no\nhe she".encode("utf-16-be"), "cp1252", "encoding='utf-16-be'"),
        ("कल घर चल बस".encode("utf-16-le"), None, "encoding='utf-16-le'"),
        ("acción".encode("utf-8-sig"), "cp1252", "byte order mark of utf-8"),
        ("acción".encode("utf-16"), None, "encoding='utf-16'"),
        (gzip.compress(b"text"), None, r"end its name with \.gz"),
        (b"PK\x03\x04...", None, "zip archive"),
    ],
)
def test_bytes_that_contradict_the_encoding_are_refused(data, encoding, message):
    Path("a.txt").write_bytes(data)
    with pytest.raises(relang.InputError, match=message):
        list(read_lines(Path("a.txt"), encoding))
    assert list(relang.read("a.txt", "text", encoding="latin-1"))


@pytest.mark.parametrize(
    ("name", "row", "options"),
    [("a.txt", "{}", {}), ("a.jsonl", '{{"gl": "{}"}}', {"column": "gl"}), ("a.tsv", "x\t{}", {"column": 1})],
)
def test_the_parts_of_a_file_for_workers_have_each_line_once(name, row, options, monkeypatch):
    monkeypatch.setattr("relang.text.reading.sharding.STRIPED_BYTES", 0)
    monkeypatch.setattr("relang.text.reading.decoding.BLOCK_SIZE", 1000)
    own = [f"liña {number}" for number in range(9000)]
    header = ["The Project Gutenberg eBook of X", *["Title"] * 50, "*** START OF THE PROJECT GUTENBERG EBOOK X ***"]
    Path(name).write_text("".join(row.format(line) + "\n" for line in own[:4500] + header + own[4500:]), "utf-8")
    parts = pickle.loads(pickle.dumps(training_shards(relang.read(name, **options), None, 4, 0)))
    assert len(parts) > 2
    assert sorted(line for part in parts for line in read_lines(part, strip_gutenberg=True) if line) == sorted(own)


def test_large_files_are_cut_and_small_ones_grouped_to_fit_a_workers_memory(monkeypatch):
    monkeypatch.setattr("relang.text.reading.sharding._MIN_SHARD_BYTES", 1)
    for number in range(40):
        Path(f"{number:02}.txt").write_text("some line\n" * (1000 if number == 20 else 10))
    sizes = [10 * len(list(read_lines(part))) for part in training_shards(Path("*.txt"), None, 1, 1000)]
    assert sum(sizes) == 13_900 and max(sizes) <= 1010 and len(sizes) < 20


def test_an_error_in_a_part_of_a_file_has_the_true_line(monkeypatch):
    monkeypatch.setattr("relang.text.reading.sharding.STRIPED_BYTES", 0)
    Path("a.txt").write_bytes(b"a good line\n" * 20_000 + b"\xff\n")
    with pytest.raises(relang.InputError, match="line 20,001"):
        list(training_shards(Path("a.txt"), None, 2, 0)[1])
