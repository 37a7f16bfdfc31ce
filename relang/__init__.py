"""Find a language's relatives, and borrow their data.

- Read: `read` takes text from tables, subtitles, ELAN, USFM and other formats.
- Find: `cluster` builds a family tree of texts or of a `Wordlist`; `nearest` ranks languages for a text; `mine` finds a
  language's own lines in a crawl.
- Model: `train`, `load`, `interpolate` and `compare`; a `LanguageModel` scores, predicts, samples and prunes.
- Borrow: `borrow` makes a model from related text; `learn_transliterator`, `Transliterator` and `transliterate`
  rewrite such text, and `select` picks from it.
- Use: `CtcDecoder` decodes speech; a model's ``suggest``, ``restore`` and ``export`` serve keyboards.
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
    from relang.adapt.interpolation import interpolate
    from relang.adapt.mining import MinedLines, mine
    from relang.adapt.selection import Selection, select
    from relang.adapt.transliteration import Transliterator, transliterate
    from relang.adapt.transliteration.learning import learn_transliterator
    from relang.lm import HybridModel, LanguageModel, Mixture, compare
    from relang.phylogeny import Clustering, Wordlist, cluster
    from relang.phylogeny.nearest.ranking import nearest
    from relang.tasks import CtcDecoder
    from relang.text import Parallel
    from relang.text.reading import read
    from relang.training import load, train


__all__ = [
    "BackendError",
    "Borrowing",
    "Clustering",
    "CtcDecoder",
    "HybridModel",
    "InputError",
    "LanguageModel",
    "LimitError",
    "MinedLines",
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
    "mine",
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
    "HybridModel": "lm",
    "MinedLines": "adapt.mining",
    "Mixture": "lm",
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
    "transliterate": "adapt.transliteration",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"relang.{_HOMES[name]}"), name)
    if name in (*__all__, "adapt", "lm", "phylogeny", "tasks", "text", "trees"):
        return import_module(f"relang.{name}")
    raise AttributeError(f"module 'relang' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
