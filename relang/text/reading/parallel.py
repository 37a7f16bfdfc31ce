"""Two corpora whose lines translate each other."""

from collections.abc import Iterator
from itertools import zip_longest

from relang.errors import InputError
from relang.text.reading.corpus import Corpus, describe, read_lines, rereadable


class Parallel:
    """Two line-aligned corpora, source first. Iterating gives ``(source, target)`` pairs, blank lines included.

    Files are streamed each time; a generator is read once and kept. Sides of unequal length raise an error with both
    counts. Blank lines after the end of the shorter side are not counted.

    Parameters
    ----------
    source, target
        The two sides.
    encoding
        The files' encoding, or a pair with one for each side. The default is UTF-8.

    Examples
    --------
    >>> list(Parallel(["the house", "yes"], ["la casa", "sí"]))
    [('the house', 'la casa'), ('yes', 'sí')]
    """

    def __init__(
        self, source: Corpus, target: Corpus, *, encoding: str | tuple[str | None, str | None] | None = None
    ) -> None:
        self.encodings = encoding if isinstance(encoding, tuple) else (encoding, encoding)
        self.source: Corpus = rereadable(source, self.encodings[0])
        self.target: Corpus = rereadable(target, self.encodings[1])

    def with_default_encoding(self, encoding: str | None) -> "Parallel":
        """The same pairs, with ``encoding`` for a side that has none of its own."""
        source, target = self.encodings
        return Parallel(self.source, self.target, encoding=(source or encoding, target or encoding))

    def __iter__(self) -> Iterator[tuple[str, str]]:
        sources = read_lines(self.source, self.encodings[0], aligned=True)
        targets = read_lines(self.target, self.encodings[1], aligned=True)
        source_lines = target_lines = 0
        uneven = False
        for source, target in zip_longest(sources, targets):
            source_lines += source is not None
            target_lines += target is not None
            if source is not None and target is not None:
                yield source, target
            elif (source or target or "").strip():
                uneven = True
        if uneven:
            raise InputError(
                f"the sides of a parallel corpus must have the same number of lines, but "
                f"{describe(self.source, 'the source')} has {source_lines} and "
                f"{describe(self.target, 'the target')} has {target_lines}"
            )

    def __repr__(self) -> str:
        return f"<Parallel: {describe(self.source, 'source text')} | {describe(self.target, 'target text')}>"
