import json
from pathlib import Path

import pytest

import relang
from relang.cli import main


def test_a_kenlm_binary_that_cannot_be_built_is_refused_before_the_work(texts, monkeypatch, capsys):
    monkeypatch.setattr("relang.lm.formats.kenlm_writer.find_program", lambda name: None)
    monkeypatch.setattr("relang.borrow", lambda *args, **options: pytest.fail("the work began"))
    assert main(["borrow", "gl", "--related", "pt", "-o", "gl.klm"]) == 1
    assert "without KenLM's build_binary" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "order"),
    [("-o m.klm --tokenizer characters", 6), ("-o m.klm", None), ("-o m.arpa --tokenizer characters", None)],
)
def test_borrow_keeps_to_an_order_that_kenlm_loads(run, monkeypatch, options, order):
    def borrow(*args, order=None, **others):
        raise relang.InputError(f"order {order}")

    monkeypatch.setattr("relang.lm.formats.kenlm_writer.find_program", Path)
    monkeypatch.setattr("relang.borrow", borrow)
    assert f"order {order}" in run(f"borrow gl --related pt {options}", status=1)


def test_borrow(run):
    report = json.loads(run("borrow gl --related spanish=es -o gl.arpa --plot report.pdf --format json"))
    assert "spanish" in {row["language"] for row in report}
    assert "persoa" in relang.load("gl.arpa").vocabulary
    run("borrow gl --related es --save-rules es=rules.txt --new-words 0 -o own.arpa")
    assert relang.load("own.arpa").vocabulary == relang.train(Path("gl")).vocabulary
    run("borrow gl --related es --rules es=rules.txt --tokenizer characters --order 4 -o letters.arpa")
    assert relang.load("letters.arpa").tokenizer.name == "characters"


def test_both_units_need_a_relang_file(run):
    assert ".relang" in run("borrow gl --related es --tokenizer words+characters -o both.arpa", status=1)


def test_keep_and_shortlist(run):
    command = "borrow gl --related es --related pt --shortlist 0 --keep pt --save-rules es=es.txt -o gl.arpa"
    assert "--shortlist all" in run(command, status=1)
    assert relang.load("gl.arpa").borrowed_words
