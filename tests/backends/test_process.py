import os
import signal
import time
from pathlib import Path

import pytest

import relang


def fake_lmplz(folder, script):
    folder.mkdir(parents=True)
    (folder / "lmplz").write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n")
    (folder / "lmplz").chmod(0o755)


def never_read():
    raise AssertionError("the corpus was read")
    yield


@pytest.mark.parametrize(("backend", "remedy"), [("kenlm", "lmplz.*make kenlm"), ("srilm", r"ngram-count.*\$SRILM")])
def test_a_missing_toolkit_is_an_error_before_any_work(no_toolkits, backend, remedy):
    with pytest.raises(relang.BackendError, match=remedy):
        relang.train(never_read(), backend=backend)


def test_with_no_toolkit_the_built_in_backend_runs(no_toolkits):
    assert relang.train("a b").backend == "builtin"
    assert relang.backends.check()["installed"].tolist() == [False, False, True]


def test_the_variable_overrides_auto_but_not_a_name(no_toolkits, monkeypatch):
    monkeypatch.setenv("RELANG_BACKEND", "kenlm")
    assert relang.train("a b", backend="builtin").backend == "builtin"
    with pytest.raises(relang.BackendError, match="lmplz"):
        relang.train("a b")
    monkeypatch.setenv("RELANG_BACKEND", "irstlm")
    with pytest.raises(relang.OptionError, match="RELANG_BACKEND='irstlm'"):
        relang.train("a b")


@pytest.mark.parametrize(
    ("script", "message"),
    [("kill -9 $$", "signal 9.*memory"), ("exit 3", "status 3"), ("echo nonsense", "no usable model")],
)
def test_a_failure_gives_the_command_and_stderr_and_leaves_nothing(no_toolkits, tmp_path, script, message):
    fake_lmplz(tmp_path / "cache" / "relang" / "bin", f"echo last words >&2; {script}")
    with pytest.raises(relang.BackendError, match=f"(?s){message}.*lmplz -o 3 -S 8M .*last words"):
        relang.train("a b", backend="kenlm")
    assert not list((tmp_path / "tmp").iterdir())


def test_ctrl_c_leaves_no_process_and_no_file(no_toolkits, tmp_path):
    beat = tmp_path / "beat"
    script = f"(for i in $(seq 500); do echo >> '{beat}'; sleep 0.02; done) &\nsleep 0.2; kill -INT {os.getpid()}; wait"
    fake_lmplz(no_toolkits, script)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
    try:
        with pytest.raises(KeyboardInterrupt):
            relang.train("a b", backend="kenlm")
    finally:
        signal.signal(signal.SIGINT, before)
    time.sleep(0.1)
    Path(beat).unlink()
    time.sleep(0.2)
    assert not beat.exists()
    assert not list((tmp_path / "tmp").iterdir())
