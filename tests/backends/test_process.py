import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import relang


def fake_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n")
    path.chmod(0o755)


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
    fake_program(tmp_path / "cache" / "relang" / "bin" / "lmplz", f"echo last words >&2; {script}")
    with pytest.raises(relang.BackendError, match=f"(?s){message}.*lmplz -o 3 -S 8M .*last words"):
        relang.train("a b", backend="kenlm")
    assert not list((tmp_path / "tmp").iterdir())


@pytest.mark.parametrize("program", ["lmplz", "ngram-count"])
def test_auto_passes_over_a_program_that_cannot_start(no_toolkits, tmp_path, program):
    fake_program(no_toolkits / program, "echo error while loading shared libraries >&2; exit 127")
    assert relang.train(iter(["a b", "b"])).vocabulary == {"a", "b"}
    assert relang.select("a b", pool=["a b", "c"], n=1).backend == "builtin"
    assert not list((tmp_path / "tmp").iterdir())


def test_ctrl_c_leaves_no_process_and_no_file(no_toolkits, tmp_path):
    beat = tmp_path / "beat"
    script = f"(for i in $(seq 500); do echo >> '{beat}'; sleep 0.02; done) &\nsleep 0.2; kill -INT {os.getpid()}; wait"
    fake_program(no_toolkits / "lmplz", script)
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


def test_a_kenlm_binary_needs_build_binary(no_toolkits):
    with pytest.raises(relang.BackendError, match=r"build_binary.*\.relang"):
        relang.train("a b").save("lm.bin")
    assert not list(Path().iterdir())


def test_load_says_what_trained_the_model_whichever_backend_is_named():
    relang.train("a b c", 7, "witten-bell", backend="builtin").save("lm.arpa")
    assert relang.load("lm.arpa", backend="kenlm").backend == "builtin"
    Path("other.arpa").write_text(Path("lm.arpa").read_text()[Path("lm.arpa").read_text().index("\\data\\") :])
    assert relang.load("other.arpa", backend="kenlm").backend == "unknown"


@pytest.mark.parametrize(("backend", "program"), [("kenlm", "lmplz"), ("srilm", "ngram-count")])
def test_sighup_leaves_no_process_and_no_file(no_toolkits, tmp_path, backend, program):
    fake_program(no_toolkits / program, f"echo $$ > '{tmp_path}/pid'; sleep 0.3; kill -HUP $PPID; exec sleep 20")
    fake_program(no_toolkits / "ngram", "exit 1")
    Path("text").write_text("a b")
    command = [sys.executable, "-m", "relang", "train", "text", "--backend", backend, "-o", "lm.arpa"]
    environment = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
    ignored = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # Under nohup, a child would ignore it too.
    try:
        assert subprocess.run(command, env=environment, capture_output=True).returncode != 0
    finally:
        signal.signal(signal.SIGHUP, ignored)
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
    assert not list((tmp_path / "tmp").iterdir())
    assert [path.name for path in Path().iterdir()] == ["text"]
