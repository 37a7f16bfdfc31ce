"""What every result has in common: its settings, a one-line summary and a notebook view."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from html import escape
from types import MappingProxyType
from typing import Any

from relang._util.version import __version__
from relang.files import Source


class Result(ABC):
    """What relang's functions return: a model, a tree, a selection, a transliterator or a translation system.

    Attributes
    ----------
    settings : dict
        Keywords that give the result again, corpora aside: ``relang.train(corpus, **lm.settings)``.
    backend : str
        The backend that ran.
    version : str
        The version of relang that made the result.
    files : dict
        For each input file, how it was read, or why it was left out. Like every path, it is not saved or pickled.
    """

    #: The files that the result was made from, which saving it must not replace. `reads_files` sets them.
    sources: frozenset[Source] = frozenset()
    #: What became of each file in the folders that were given, such as "read as tsv" or "left out: a README".
    files: Mapping[str, str] = MappingProxyType({})

    def __init__(self, settings: Mapping[str, Any], backend: str = "builtin", version: str = __version__) -> None:
        self.settings = dict(settings)
        self.backend = backend
        self.version = version

    def add_sources(self, sources: Iterable[Source]) -> None:
        """Note input files, for this result and for the results that it holds, such as a `Borrowing`'s model."""
        self.sources = self.sources.union(sources)
        for part in self._parts():
            part.add_sources(self.sources)

    def _parts(self) -> Iterable["Result"]:
        """The results that were made along with this one, and can be saved by themselves."""
        return ()

    @abstractmethod
    def _summary(self) -> str:
        """The main facts, on one line."""

    def _details_html(self) -> str:
        """What a notebook shows between the summary and the settings. Users' text in it must be escaped."""
        return ""

    def __repr__(self) -> str:
        return f"<{self._caption()}>"

    def _caption(self) -> str:
        caption = f"{type(self).__name__}: {' '.join(self._summary().splitlines())}"
        left_out = sum(fate.startswith("left out") for fate in self.files.values())
        return f"{caption}; files left out: {left_out:,}" if left_out else caption

    def _repr_html_(self) -> str:
        facts = {**self.settings, "backend that ran": self.backend, "relang version": self.version}
        html = self._details_html() + _folded_table("settings", facts)
        if self.files:
            html += _folded_table("files", self.files)
        return notebook_view(self._caption(), html)


class FileListing(dict[str, str]):
    """The value of `Result.files`. A copy keeps its entries, and a pickle, which may be shared, has none."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return FileListing, ()

    def __deepcopy__(self, memo: object) -> "FileListing":
        return FileListing(self)


def _folded_table(title: str, values: Mapping[str, Any]) -> str:
    rows = "".join(
        f"<tr><th>{escape(name)}</th><td>{escape(_short(value))}</td></tr>" for name, value in values.items()
    )
    return f"<details><summary>{title}</summary><table>{rows}</table></details>"


def notebook_view(caption: str, html: str) -> str:
    """Plain text above some HTML. Jupyter is told not to read dollar signs in either as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(caption)}</p>{html}</div>'


def _short(value: object) -> str:
    """A setting as text. It may be as long as a vocabulary."""
    if isinstance(value, list | tuple | set | frozenset | dict) and len(value) > 12:
        return f"{len(value):,} entries"
    return str(value)[:200]
