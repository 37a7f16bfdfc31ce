import os
import resource
import subprocess
import sys
import unicodedata
from pathlib import Path

import pandas as pd
import pytest

import relang
from relang.cli import main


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


def test_the_format_and_the_column_are_declared_for_all_texts_or_for_one(run, texts):
    lines = texts["gl"].splitlines()
    pd.DataFrame({"id": range(len(lines)), "frase": lines}).to_csv("table.data", index=False)
    run("train gl es -o plain.arpa")
    assert "--column" in run(
        "train -o m.arpa --input-format csv", stdin=Path("table.data").read_text("utf-8"), status=1
    )
    run("train table.data es -o m.arpa --input-format table.data=csv --column table.data=frase")
    assert Path("m.arpa").read_bytes() == Path("plain.arpa").read_bytes()
    from_table = run("perplexity m.arpa --input-format csv --column frase", stdin=Path("table.data").read_text("utf-8"))
    assert from_table == run("perplexity m.arpa gl")


def test_what_a_folder_leaves_out_is_named(capsys):
    Path("odd dir [é]/README.md").write_text("About these texts")
    assert main(["train", "odd dir [é]", "-o", "m.arpa"]) == 0
    assert "README.md: left out" in capsys.readouterr().err
