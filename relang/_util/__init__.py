"""Arrays, compilation, progress and workers: nothing about language.

What it exports is whole modules, so that a user of one does not wait for numba or Dask to load for another.
"""

__all__ = [
    "arrays",
    "caching",
    "decimals",
    "fields",
    "heap",
    "intrinsics",
    "jit",
    "memory",
    "parallel",
    "progress",
    "ragged",
    "result",
    "sharding",
    "stages",
    "store",
    "threads",
    "types",
    "version",
    "workers",
]
