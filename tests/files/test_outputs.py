"""The check on outputs, and writing whole or not at all."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from relang import OptionError, OutputError, Parallel
from relang.files.outputs import MODELS, PICTURES, check_output
from relang.files.writing import write_lines
from relang.text.reading.formats import FORMAT_OF_ENDING, REFUSAL_OF_ENDING
from relang.text.reading.sources import sources_of


@pytest.fixture
def corpus():
    Path("texts").mkdir()
    Path("texts/c.txt").write_text("sol mar\n")
    return Path("texts/c.txt")


def test_an_input_is_refused_under_every_name(corpus):
    Path("soft.txt").symlink_to(corpus)
    Path("hard.txt").hardlink_to(corpus)
    Path("folder").symlink_to("texts")
    with corpus.open() as file:
        names = [corpus, "soft.txt", "hard.txt", "folder/c.txt", "texts/../texts/c.txt", corpus.absolute()]
        ways = [corpus, [corpus], Path("texts"), Path("texts/*.txt"), {"a": corpus}, Parallel(["x"], corpus), file]
        for name in names:
            for way in ways:
                with pytest.raises(OutputError, match="also an input"):
                    check_output(name, ["text"], sources_of(way))


def test_an_input_is_still_known_after_it_grows_or_moves(corpus):
    inputs = sources_of(corpus)
    corpus.rename("moved.txt")
    with pytest.raises(OutputError, match="also an input"):
        check_output("moved.txt", ["text"], inputs)
    corpus.write_text("a longer corpus\n")
    with pytest.raises(OutputError, match="also an input"):
        check_output(corpus, ["text"], inputs)
    assert check_output("other.txt", ["text"], inputs) == "text"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("read-only.txt", "read-only"),
        ("locked/new.txt", "read-only"),
        ("loop", "symbolic links"),
        ("missing/new.txt", "no folder"),
        ("locked", "a folder"),
        ("new/", "a folder"),
        ("x" * 300, "too long"),
        ("a\0b", "null"),
    ],
)
def test_what_cannot_be_written_is_named(name, cause):
    Path("read-only.txt").write_text("kept")
    Path("read-only.txt").chmod(0o444)
    Path("locked").mkdir(0o555)
    Path("loop").symlink_to("loop")
    for attempt in (lambda: check_output(name, ["text"]), lambda: write_lines(name, ["new"])):
        with pytest.raises(OutputError, match=cause):
            attempt()
    assert Path("read-only.txt").read_text() == "kept"


@pytest.mark.parametrize(
    ("name", "formats", "expected"),
    [
        ("m.arpa.gz", MODELS, "arpa"),
        ("m.3gram", MODELS, "arpa"),
        ("m.txt", MODELS, "arpa"),
        ("M.BIN", MODELS, "kenlm"),
        ("m.relang", MODELS, "relang"),
        ("train.en-pt.pt", ["text"], "text"),
        ("tree.SVG", PICTURES, "svg"),
        ("system", ["zip"], "zip"),
    ],
)
def test_the_ending_names_the_format(name, formats, expected):
    assert check_output(name, formats) == expected


@pytest.mark.parametrize(
    ("name", "formats"),
    [
        ("m.png", MODELS),
        ("m.arpa.lz4", MODELS),
        ("m.pkl", MODELS),
        ("m.relang.gz", MODELS),
        ("picked.xlsx", ["text"]),
        ("picked.arpa", ["text"]),
        ("tree", PICTURES),
        ("tree.jpg", PICTURES),
        ("system.txt", ["zip"]),
    ],
)
def test_an_ending_that_would_mislead_is_refused(name, formats):
    with pytest.raises(OptionError, match="cannot write"):
        check_output(name, formats)


def test_plain_lines_are_written_under_no_ending_that_is_read_as_something_else():
    others = [ending for ending, name in FORMAT_OF_ENDING.items() if name != "text"]
    for ending in *others, *REFUSAL_OF_ENDING:
        for name in f"lines{ending}", f"lines{ending.upper()}.gz":
            with pytest.raises(OptionError, match=r"Use \.txt"):
                check_output(name, ["text"])


def test_a_replaced_file_keeps_its_owner_and_mode():
    path = Path("theirs.txt")
    path.write_text("old\n")
    path.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(path, 1234, 4321)
    before = path.stat()
    write_lines(path, ["new"])
    after = path.stat()
    assert (after.st_uid, after.st_gid, after.st_mode) == (before.st_uid, before.st_gid, before.st_mode)
    assert path.read_text() == "new\n"


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
def test_standard_output_is_appended_to_in_order(name):
    Path("log").write_text("earlier\n")
    Path("link").symlink_to("/dev/stdout")
    code = f"from relang.files.writing import write_lines; print('before'); write_lines({name!r}, ['x']); print('end')"
    with Path("log").open("a") as log:
        subprocess.run([sys.executable, "-c", code], stdout=log, check=True)
    assert Path("log").read_text() == "earlier\nbefore\nx\nend\n"


def test_a_named_pipe_is_written_to_and_stays():
    os.mkfifo("pipe")
    check_output("pipe", ["text"])
    writer = threading.Thread(target=write_lines, args=("pipe", ["through"]))
    writer.start()
    assert Path("pipe").read_text() == "through\n"
    writer.join()
    assert Path("pipe").is_fifo()
