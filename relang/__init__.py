"""Find a language's relatives, and borrow their data.

The public names load on first use, so that ``import relang`` is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from relang.errors import BackendError, InputError, LimitError, OptionError, OutputError, RelangError

if TYPE_CHECKING:
    from relang import backends, datasets, factored
    from relang import smt as smt
    from relang.adapt.borrowing import borrow
    from relang.adapt.conversion import transliterate
    from relang.adapt.interpolation import interpolate
    from relang.adapt.learning import learn_transliterator
    from relang.adapt.selection import select
    from relang.adapt.transliteration import Transliterator
    from relang.backends import load, train
    from relang.lm import LanguageModel, compare
    from relang.phylogeny import cluster, nearest
    from relang.text import Parallel

__version__ = "0.1.0"

__all__ = [
    "BackendError",
    "InputError",
    "LanguageModel",
    "LimitError",
    "OptionError",
    "OutputError",
    "Parallel",
    "RelangError",
    "Transliterator",
    "backends",
    "borrow",
    "cluster",
    "compare",
    "datasets",
    "factored",
    "interpolate",
    "learn_transliterator",
    "load",
    "nearest",
    "select",
    "train",
    "transliterate",
]

_HOMES = {
    "LanguageModel": "lm",
    "Parallel": "text",
    "Transliterator": "adapt.transliteration",
    "borrow": "adapt.borrowing",
    "cluster": "phylogeny",
    "compare": "lm",
    "interpolate": "adapt.interpolation",
    "learn_transliterator": "adapt.learning",
    "load": "backends",
    "nearest": "phylogeny",
    "select": "adapt.selection",
    "train": "backends",
    "transliterate": "adapt.conversion",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"relang.{_HOMES[name]}"), name)
    # smt is not in __all__, or help(relang) and "import *" would fail without its extra.
    if name in (*__all__, "adapt", "lm", "phylogeny", "smt", "text"):
        return import_module(f"relang.{name}")
    raise AttributeError(f"module 'relang' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
