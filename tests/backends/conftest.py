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
    return folder


@pytest.fixture
def install_srilm(monkeypatch, tmp_path):
    """A function that puts stand-ins for SRILM first on PATH, and gives the file that lists their command lines."""

    def install(**options):
        srilm_stand_in.install(tmp_path / "srilm", **options)
        monkeypatch.setenv("PATH", f"{tmp_path / 'srilm'}{os.pathsep}{os.environ['PATH']}")
        return tmp_path / "srilm" / "calls"

    return install


@pytest.fixture
def stand_ins(install_srilm):
    return install_srilm()


@pytest.fixture(scope="session")
def english():
    return relang.datasets.udhr(["eng"])["eng"].splitlines()
