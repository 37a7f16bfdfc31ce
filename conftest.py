"""Every test and example runs in an empty folder, with the backend that "auto" finds, as it would for a user."""

import matplotlib
import pytest

matplotlib.use("Agg")


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path_factory):
    monkeypatch.delenv("RELANG_BACKEND", raising=False)
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))


@pytest.fixture
def builtin_backend(_isolated, monkeypatch):
    """Makes "auto" mean the built-in backend, for tests that need more digits than a toolkit's files hold."""
    monkeypatch.setenv("RELANG_BACKEND", "builtin")
