"""The command loses nothing: not an input, not an earlier output, and it leaves nothing behind."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import relang
from relang.cli import main

COMMAND = [sys.executable, "-m", "relang"]


@pytest.fixture(autouse=True)
def texts(_isolated):
    Path("texts").mkdir()
    for code, text in relang.datasets.udhr(["es", "pt", "gl"]).items():
        Path(f"texts/{code}.txt").write_text(text, encoding="utf-8")
    Path("link.txt").symlink_to("texts/es.txt")
    Path("picture.svg").hardlink_to("texts/es.txt")
    Path("system.zip").hardlink_to("texts/es.txt")
    Path("loop").symlink_to("loop")
    Path("kept.lm").write_text("kept")
    Path("kept.arpa").write_text("kept")
    Path("kept.arpa").chmod(0o444)


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train texts/es.txt -o texts/es.txt", "also an input"),
        ("train texts -o link.txt", "also an input"),
        ("train texts/*.txt -o texts/../texts/es.txt", "also an input"),
        ("train texts/gl.txt --vocabulary texts/es.txt -o link.txt", "also an input"),
        ("select texts/es.txt --target texts/gl.txt -n 3 -o texts/es.txt", "also an input"),
        ("select texts/es.txt --target texts/gl.txt -n 3 -o texts/gl.txt", "also an input"),
        ("interpolate a.arpa b.arpa --dev texts/es.txt -o link.txt", "also an input"),
        ("borrow texts/gl.txt --related es=texts/es.txt -o link.txt", "also an input"),
        ("transliterate texts/pt.txt --learn texts/es.txt --save-rules link.txt", "also an input"),
        ("transliterate texts/es.txt --builtin it es -o link.txt", "also an input"),
        ("translate --train texts/es.txt texts/gl.txt --save system.zip", "also an input"),
        ("convert kept.lm -o ./kept.lm", "also an input"),
        ("prune kept.lm --max-ngrams 9 -o kept.lm", "also an input"),
        ("borrow texts/gl.txt --related es=texts/es.txt --save-rules es=link.txt", "also an input"),
        ("cluster texts --plot picture.svg", "also an input"),
        ("transliterate texts/pt.txt --learn texts/es.txt --save-rules new -o ./new", "two outputs"),
        # The corpus is missing too, so these are refused before any work.
        ("train absent -o kept.arpa", "read-only"),
        ("train absent -o loop", "symbolic links"),
        ("train absent -o texts", "a folder"),
        ("train absent -o model.png", "stands for a PNG"),
        ("select absent --target absent -n 1 -o picked.xlsx", ".txt"),
        ("translate --train absent absent --save system.gz", "not compressed"),
    ],
)
def test_a_bad_output_is_refused_on_one_line_and_nothing_changes(command, message, capsys):
    before = snapshot()
    assert main(command.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("relang: error: cannot write") and message in line
    assert snapshot() == before


def test_redirected_streams_count_as_files():
    before = snapshot()
    with Path("link.txt").open("rb") as text, Path("link.txt").open("ab") as same:
        for arguments, streams in [(["-o", "link.txt"], {"stdin": text}), (["link.txt"], {"stdout": same})]:
            command = [*COMMAND, "transliterate", "--builtin", "it", "es", *arguments]
            assert b"also an input" in subprocess.run(command, stderr=subprocess.PIPE, check=False, **streams).stderr
    assert snapshot() == before


def test_standard_output_as_the_output_is_appended_to():
    Path("log").write_text("earlier\n")
    with Path("log").open("ab") as log:
        command = [*COMMAND, "transliterate", "--builtin", "it", "es", "-o", "/dev/stdout"]
        subprocess.run(command, input=b"Spagna\n", stdout=log, check=True)
    assert Path("log").read_text(encoding="utf-8") == "earlier\nEspaña\n"


def test_a_model_on_standard_output_is_only_the_model():
    done = subprocess.run([*COMMAND, "train", "texts/es.txt", "-o", "-"], capture_output=True, check=True)
    assert done.stdout.endswith(b"\\end\\\n") and b"kneser-ney" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM])
def test_a_signal_leaves_no_partial_file(number):
    before = snapshot()
    command = [*COMMAND, "transliterate", "--builtin", "it", "es", "-o", "out.txt"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as child:
        while child.poll() is None and not list(Path().glob(".relang-*")):
            time.sleep(0.02)
        child.send_signal(number)
        assert child.wait() == 128 + number
    assert snapshot() == before
