import os
import resource
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

import relang


def process(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    return subprocess.Popen([sys.executable, "-m", "relang", *arguments], **pipes | options)


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("", 2, "COMMAND"),
        ("train es", 2, "--output"),
        ("train absent -o absent/lm", 1, "there is no folder"),
        ("train absent -o lm", 1, "cannot read absent"),
        ("train es -o lm --order 11", 1, "--order 11 is not allowed"),
        ("train latin -o lm", 1, "--encoding cp1252"),
        ("train es -o lm --min-count 1-2", 2, "1,2,2"),
        ("train -o lm", 1, "no tokens"),
        ("perplexity es es", 1, "not an ARPA file"),
        ("select es --target pt", 1, "--fraction"),
        ("cluster es pt --plot tree.doc", 1, ".png"),
        ("transliterate es", 1, "--rules"),
    ],
)
def test_a_mistake_is_one_line(run, command, status, message):
    Path("latin").write_bytes(b"a\xf1o")
    (line,) = run(command, status=status).splitlines()
    assert line.startswith("relang: error: ") and message in line


def test_an_ascii_locale_and_a_file_as_people_save_it(texts):
    messy = "\ufeff" + unicodedata.normalize("NFD", texts["gl"]).replace("\n", "\r\n\r\n").rstrip()
    Path("odd dir [é]/gl.txt").unlink()
    Path("odd dir [é]/galego ñ.txt").write_bytes(messy.encode())
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    out, _ = process("cluster", "odd dir [é]", "--format", "newick", env=ascii_only).communicate()
    texts["galego ñ"] = texts.pop("gl")
    assert out.decode() == relang.cluster(texts).newick() + "\n"


def test_a_closed_pipe_is_quiet(texts):
    Path("long").write_text(texts["pt"] * 50, encoding="utf-8")
    with process("transliterate", "--builtin", "pt", "es", "long") as child:
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)


def test_a_disk_that_fills_keeps_the_old_file():
    Path("lm").write_text("old")
    before = sorted(Path().iterdir())
    child = process(
        "train",
        "es",
        "-qo",
        "lm",
        "--backend=builtin",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)),
    )
    assert child.communicate()[1].startswith(b"relang: error: cannot write lm") and child.returncode == 1
    assert Path("lm").read_text() == "old" and sorted(Path().iterdir()) == before
