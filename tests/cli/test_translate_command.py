from pathlib import Path

from relang.cli import main


def test_translate(run, capsys):
    Path("a.en").write_text("yes\nno\nalone\n")
    Path("a.es").write_text("sí\nno\n\n", encoding="utf-8")
    assert main(["translate", "--train", "a.en", "a.es", "--save", "system.zip", "--quiet"]) == 0
    out, err = capsys.readouterr()
    assert not out and "target 2; left out: 0 too long, 1 with a blank side" in err
    assert run("translate --system system.zip", stdin="yes\n\nno") == "sí\n\nno\n"
