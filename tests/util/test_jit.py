from numba.core.caching import CacheImpl

from relang._util.jit import kernel


def test_a_kernel_compiles_with_no_writable_cache_folder(monkeypatch):
    monkeypatch.setattr(CacheImpl, "_locator_classes", [])  # As when numba can write to none of its places.
    double = kernel(lambda number: 2 * number)
    assert (double(21), double.stats.cache_path) == (42, None)
