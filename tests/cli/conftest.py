import io
import sys
from pathlib import Path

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
