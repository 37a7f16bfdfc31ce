"""Find a language's relatives, and borrow their data.

- Relatives: `cluster` builds a family tree of texts or of a `Wordlist`; `nearest` ranks languages for a text.
- Language models: `train`, `load`, `interpolate` and `compare`; `LanguageModel` scores, predicts, samples and prunes.
- Borrowing: `borrow` makes a model from related text; `learn_transliterator`, `Transliterator` and `transliterate`
  rewrite such text, and `select` picks from it.
- Packages: `smt` (translation), `factored` (factored models), `datasets` (bundled texts), `text` (reading and
  tokenizers) and `backends` (SRILM and KenLM).

A ``str`` is text and a ``pathlib.Path`` is a file. Every error derives from `RelangError`. The public names load on
first use, so that ``import relang`` is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from relang._util.version import __version__ as __version__
from relang.errors import BackendError, InputError, LimitError, OptionError, OutputError, RelangError

if TYPE_CHECKING:
    from relang import backends, datasets, factored, smt
    from relang._util.result import Result
    from relang.adapt.borrowing import Borrowing, borrow
    from relang.adapt.interpolation import Mixture, interpolate
    from relang.adapt.selection import Selection, select
    from relang.adapt.transliteration import Transliterator
    from relang.adapt.transliteration.applying import transliterate
    from relang.adapt.transliteration.learning import learn_transliterator
    from relang.lm import LanguageModel, compare
    from relang.phylogeny import Clustering, Wordlist, cluster, nearest
    from relang.text import Parallel
    from relang.text.reading import read
    from relang.training import load, train


__all__ = [
    "BackendError",
    "Borrowing",
    "Clustering",
    "InputError",
    "LanguageModel",
    "LimitError",
    "Mixture",
    "OptionError",
    "OutputError",
    "Parallel",
    "RelangError",
    "Result",
    "Selection",
    "Transliterator",
    "Wordlist",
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
    "read",
    "select",
    "smt",
    "train",
    "transliterate",
]

_HOMES = {
    "Borrowing": "adapt.borrowing",
    "Clustering": "phylogeny",
    "CtcDecoder": "tasks",
    "Mixture": "adapt.interpolation",
    "Result": "_util.result",
    "Selection": "adapt.selection",
    "LanguageModel": "lm",
    "Parallel": "text",
    "Transliterator": "adapt.transliteration",
    "Wordlist": "phylogeny",
    "borrow": "adapt.borrowing",
    "cluster": "phylogeny",
    "compare": "lm",
    "interpolate": "adapt.interpolation",
    "learn_transliterator": "adapt.transliteration.learning",
    "load": "training",
    "mine": "adapt.mining",
    "nearest": "phylogeny",
    "read": "text.reading",
    "select": "adapt.selection",
    "train": "training",
    "transliterate": "adapt.transliteration.applying",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"relang.{_HOMES[name]}"), name)
    if name in (*__all__, "adapt", "lm", "phylogeny", "text", "trees"):
        return import_module(f"relang.{name}")
    raise AttributeError(f"module 'relang' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
