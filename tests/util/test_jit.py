import errno
import importlib
import os
import sys

import pytest
from numba.core.caching import CacheImpl, IndexDataCacheFile

from relang._util.jit import kernel


def test_a_kernel_compiles_with_no_writable_cache_folder(monkeypatch):
    monkeypatch.setattr(CacheImpl, "_locator_classes", [])  # As when numba can write to none of its places.
    double = kernel(lambda number: 2 * number)
    assert (double(21), double.stats.cache_path) == (42, None)


def compiled(folder, callee="1"):
    """A kernel that calls one in another file, imported anew. Returns its result, and whether that was cached."""
    source = f"from relang._util.jit import kernel\n@kernel\ndef inner(): return {callee}\n"
    if not (folder / "callee.py").exists() or (folder / "callee.py").read_text() != source:
        (folder / "callee.py").write_text(source)
    if not (folder / "caller.py").exists():
        (folder / "caller.py").write_text("from callee import *\n@kernel\ndef outer(): return inner() + 1\n")
    for name in ("callee", "caller"):
        sys.modules.pop(name, None)
    importlib.invalidate_caches()
    outer = importlib.import_module("caller").outer
    return outer(), bool(outer.stats.cache_hits)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    assert [compiled(tmp_path), compiled(tmp_path)] == [(2, False), (2, True)]
    return tmp_path


def test_the_cache_follows_a_callee_and_the_version(folder, monkeypatch):
    assert compiled(folder, callee="100") == (101, False)
    monkeypatch.setattr("relang._util.kernel_cache.__version__", "99")
    assert compiled(folder, callee="100") == (101, False)


@pytest.mark.parametrize(("files", "size"), [("*.nbi", 0), ("*.nbi", 40), ("*.nbc", 40)])
def test_a_damaged_cache_is_made_again(folder, files, size):
    for path in folder.rglob(files):
        os.truncate(path, size)
    assert [compiled(folder), compiled(folder)] == [(2, False), (2, True)]


def test_code_that_was_saved_for_other_types_is_not_run(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))

    def halved(number):
        return number / 2

    first = kernel(halved)
    assert (first(3), first(0.5)) == (1.5, 0.25)
    for_integers, for_floats = sorted(tmp_path.rglob("*.nbc"))
    for_floats.write_bytes(for_integers.read_bytes())
    assert kernel(halved)(0.5) == 0.25


def test_a_failed_write_leaves_no_stale_code(folder, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(IndexDataCacheFile, "_save_data", fail)
    assert [compiled(folder, callee="100"), compiled(folder, callee="100")] == [(101, False)] * 2
