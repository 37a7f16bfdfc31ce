import os
import tempfile

import pytest
import srilm_stand_in

import relang


@pytest.fixture
def no_toolkits(monkeypatch, tmp_path):
    """Nothing is installed but what a test puts in the folder that this gives. Temporary files go to ``tmp``."""
    folder = tmp_path / "odd; $(name) bin"
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("SRILM", raising=False)
    monkeypatch.delenv("RELANG_BACKEND")
    return folder


@pytest.fixture
def stand_ins(monkeypatch, tmp_path):
    """Stand-ins for SRILM come first on PATH. Gives the file that lists their command lines."""
    srilm_stand_in.install(tmp_path / "srilm")
    monkeypatch.setenv("PATH", f"{tmp_path / 'srilm'}{os.pathsep}{os.environ['PATH']}")
    return tmp_path / "srilm" / "calls"


@pytest.fixture(scope="session")
def english():
    return relang.datasets.udhr(["eng"])["eng"].splitlines()
