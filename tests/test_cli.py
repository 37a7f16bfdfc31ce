import io
import json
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


@pytest.fixture(autouse=True)
def texts(_isolated):
    texts = relang.datasets.udhr(["es", "pt", "gl", "de", "nl"])
    Path("odd dir [é]").mkdir()
    for code, text in texts.items():
        Path(code).write_text(text, encoding="utf-8")
        Path(f"odd dir [é]/{code}.txt").write_text(text, encoding="utf-8")
    return texts


@pytest.fixture
def run(capsys, monkeypatch):
    def run(command, *more, stdin="", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            found = main([*command.split(), *more])
        except SystemExit as ended:
            found = ended.code
        out, err = capsys.readouterr()
        assert found == status, err
        return err if status else out

    return run


def process(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    return subprocess.Popen([sys.executable, "-m", "relang", *arguments], **pipes | options)


def test_cluster(run, texts):
    expected = relang.cluster(texts)
    assert run("cluster --plot tree.png", "odd dir [é]") == f"{expected}\n"
    assert Path("tree.png").read_bytes().startswith(b"\x89PNG")
    assert run("cluster gl --format newick es --udhr pt,de,nl") == expected.newick() + "\n"
    assert json.loads(run("cluster es pt gl de nl --format json"))["distances"] == expected.distances.to_dict()
    Path("de").write_bytes(texts["de"].encode("utf-16"))
    table = pd.read_csv(io.StringIO(run("cluster es pt gl de nl --format tsv --encoding de=utf-16")), sep="\t")
    assert table["de"].tolist() == pytest.approx(expected.distances["de"].tolist())


def test_nearest(run, texts):
    rows = json.loads(run("nearest -n 1 --format json --among", "odd dir [é]", stdin=texts["nl"][:2000]))
    assert [row["code"] for row in rows] == ["nl"]


def test_train_score_and_mix(run, texts):
    assert "kneser-ney" in run("train -o es.arpa.gz --order 2", stdin=texts["es"])
    run("train pt -o pt.arpa")
    models = [relang.train(texts["es"], 2), relang.train(texts["pt"])]
    (row,) = json.loads(run("perplexity es.arpa.gz --format json gl"))
    assert row["perplexity"] == pytest.approx(models[0].perplexity(texts["gl"]), rel=1e-5)
    weights = [row["weight"] for row in json.loads(run("interpolate es.arpa.gz pt.arpa --dev gl -o mix --format json"))]
    assert weights == pytest.approx(relang.interpolate(models, dev=texts["gl"]).weights.tolist(), abs=1e-4)
    assert [line.split()[0] for line in run("perplexity mix gl --compare pt.arpa").splitlines()[1:]] == [
        "mix",
        "pt.arpa",
    ]
    assert run("perplexity mix --by sentence --format tsv", stdin="=1+1").splitlines()[1].startswith("'=1+1\t-")


def test_select(run, texts):
    expected = relang.select(texts["gl"], pool=[Path("de"), Path("pt")], n=5).sentences
    assert run("select de pt --target gl -n 5 --plot scores.svg").splitlines() == expected
    rows = json.loads(run("select de pt --target gl -n 5 -o picked --format json"))
    assert Path("picked").read_text(encoding="utf-8").splitlines() == expected
    assert {row["origin"] for row in rows} == {"pt"}


def test_transliterate(run, texts):
    assert run("transliterate --builtin it es", stdin="Però\n\nSpagna") == "Pero\n\nEspaña\n"
    learned = run("transliterate --learn es --save-rules rules", stdin=texts["pt"])
    run("transliterate --rules rules pt -o out")
    assert Path("out").read_text(encoding="utf-8") == learned and "derecho" in learned


def test_borrow(run):
    report = json.loads(run("borrow gl --related spanish=es -o gl.arpa --plot report.pdf --format json"))
    assert "spanish" in {row["language"] for row in report}
    assert "persoa" in relang.load("gl.arpa").vocabulary


def test_translate(run):
    Path("a.en").write_text("yes\nno\n")
    Path("a.es").write_text("sí\nno\n", encoding="utf-8")
    assert run("translate --train a.en a.es --save system.zip") == ""
    assert run("translate --system system.zip", stdin="yes\n\nno") == "sí\n\nno\n"


def test_backends(run):
    assert [row["backend"] for row in json.loads(run("backends --format json"))] == ["srilm", "kenlm", "builtin"]


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("", 2, "COMMAND"),
        ("train es", 2, "--output"),
        ("train absent -o absent/lm", 1, "there is no folder"),
        ("train absent -o lm", 1, "cannot read absent"),
        ("train es -o lm --order 11", 1, "--order 11 is not allowed"),
        ("train latin -o lm", 1, "--encoding cp1252"),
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
        "train", "es", "-o", "lm", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))
    )
    assert child.communicate()[1].startswith(b"relang: error: cannot write lm") and child.returncode == 1
    assert Path("lm").read_text() == "old" and sorted(Path().iterdir()) == before
