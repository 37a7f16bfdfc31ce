"""Arrays that are derived from the bundled texts, kept in the user's cache folder. Users' texts never go there."""

import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeAlias

import anyascii
import numpy as np
import regex
from platformdirs import user_cache_path

from relang._util.version import __version__
from relang.errors import OutputError
from relang.files import write_bytes

Arrays: TypeAlias = Mapping[str, Any]


def cached_arrays(name: str, make: Callable[[], Arrays]) -> Arrays:
    """What ``make`` gives. Whatever is wrong with the file or its folder, the arrays are just made again."""
    path = user_cache_path("relang", appauthor=False) / "nearest" / f"{name}.npz"
    # A damaged file can raise almost anything. Its checksums are verified as it is read.
    with suppress(Exception), path.open("rb") as file, np.load(file, allow_pickle=False) as saved:
        if saved["stamp"] == _stamp():
            return dict(saved)
    arrays = make()
    with suppress(OSError, OutputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with write_bytes(path) as output:
            np.savez(output, stamp=_stamp(), **arrays)
    return arrays


@cache
def _stamp() -> str:
    """Changes with relang's files, with the romanisation, and with the Unicode data that find the words."""
    package = Path(__file__).parents[2]
    files = [*sorted(package.rglob("*.py")), *sorted(package.glob("datasets/udhr.*")), Path(anyascii.__file__)]
    states = [(state.st_mtime_ns, state.st_size) for state in map(Path.stat, files)]
    return blake2b(repr([__version__, regex.__version__, unicodedata.unidata_version, states]).encode()).hexdigest()
