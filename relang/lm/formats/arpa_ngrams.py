"""Making a model of an ARPA file's sections, one order after another."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from relang._util.arrays import sorted_distinct, split
from relang._util.fields import FieldTable
from relang._util.parallel import thread_map
from relang._util.types import Floats, Ints
from relang.lm.formats.arpa_lines import FLOOR, Piece, parse_lines, require
from relang.lm.formats.written_words import read_words
from relang.lm.ngrams import NEVER, Backoff, NgramIndex, Trie, fill_level, find_rows, with_ngrams
from relang.lm.tokens import BOS, EOS, SPECIALS, UNK, WordTable

_NO_LINES = Piece(b"", 0)


class _Part(NamedTuple):
    """The n-grams of one piece, kept in as few bytes as will do until their section ends.

    Attributes
    ----------
    prefixes, words
        Each n-gram's row one level down without its last word, or -1 if the file lacks that; and the last word.
    lacking
        The word ids of the prefixes that are -1.
    lines
        The number of each n-gram's line.
    listed
        The lines that the piece has, with those that were dropped.
    """

    prefixes: Ints
    words: Ints
    probs: Floats
    bows: Floats | None
    lacking: Ints
    lines: Ints | range
    listed: int


class ModelBuilder:
    """Takes the sections of one file, unigrams first, each in pieces. The values are kept as ``dtype``."""

    def __init__(self, name: str, order: int, dtype: Any) -> None:
        self._name = name
        self._order = order
        self._dtype = dtype
        self._written = FieldTable()  # The words as the file has them, and in ``_ids`` the id of each.
        self._ids: Ints = np.empty(0, np.int32)
        self._words: Sequence[str] = ()
        # The levels so far. The trie's arrays start with the bigrams'.
        self._starts: list[Ints] = []
        self._last_words: list[Ints] = []
        self._probs: list[Floats] = []
        self._bows: list[Floats] = []

    def read_unigrams(self, pieces: Iterable[Piece], metadata: Mapping[str, Any]) -> int:
        """Make the vocabulary, and return the number of lines."""
        parsed = (parse_lines(piece, 1, self._name) for piece in chain([_NO_LINES], pieces))
        columns = [(self._written.add(p.data, p.word_spans), p.probs, p.bows, p.lines) for p in parsed]
        places, probs, bows, lines = map(np.concatenate, zip(*columns, strict=True))
        names, self._words = read_words(self._written.texts(), metadata)
        self._ids = WordTable(self._words).ids(names)
        ids = self._ids[places]
        kept = ids > EOS
        kept[np.unique(ids, return_index=True)[1]] = True  # Of each of SPECIALS the first line counts, as in KenLM.
        part = _Part(ids[kept], ids[kept], probs[kept], bows[kept], ids[:0], lines[kept], len(lines))
        self._add_values(len(self._words), [(part.words, part)])

        unigrams = self._probs[0]
        unigrams[BOS] = NEVER
        spare = np.log10(max(1 - np.nansum(10.0**unigrams, dtype=float), 10**FLOOR))
        for special in np.flatnonzero(np.isnan(unigrams[: len(SPECIALS)])):
            unigrams[special] = spare if special == UNK else FLOOR
        for bows in self._bows:
            np.nan_to_num(bows, copy=False)
        return len(lines)

    def read_ngrams(self, pieces: Iterable[Piece]) -> int:
        """Read the next section, and return the number of lines."""
        parts = list(thread_map(self._part, chain(pieces, [_NO_LINES])))
        if any(len(part.lacking) for part in parts):
            self._add_prefixes(parts)
        starts, words = self._level_of(parts)
        self._starts.append(starts)
        self._last_words.append(words)
        rows = thread_map(lambda part: find_rows(starts, words, part.prefixes, part.words).astype(np.int32), parts)
        self._add_values(len(words), list(zip(rows, parts, strict=True)))
        return sum(part.listed for part in parts)

    def model(self) -> Backoff:
        """The model of all the sections."""
        return self._model(self._starts, self._last_words, self._probs)

    def _model(self, starts: list[Ints], last_words: list[Ints], probs: list[Floats]) -> Backoff:
        trie = Trie(*(np.concatenate([np.empty(0, np.int32), *levels]) for levels in (starts, last_words)))
        return Backoff(self._words, NgramIndex.from_trie(list(map(len, probs)), trie), probs, self._bows)

    def _part(self, piece: Piece) -> _Part:
        order = len(self._probs) + 1
        data, word_spans, probs, bows, lines = parse_lines(piece, order, self._name)
        places = self._written.find(data, word_spans).reshape(-1, order)
        if places.min(initial=0) < 0:
            require(places.min(axis=1) >= 0, self._name, lines, "a word of this n-gram is not among the unigrams")
        columns = self._ids.take(places.T)
        listed = len(lines)
        if (columns[1:] == BOS).any():  # Some toolkits list "<s> <s>".
            possible = (columns[1:] != BOS).all(axis=0)
            columns = columns[:, possible]
            probs = probs[possible]
            bows = bows[possible]
            lines = lines[possible]
        prefixes = columns[0]
        for starts, words, wanted in zip(self._starts, self._last_words, columns[1:-1], strict=True):
            prefixes = find_rows(starts, words, prefixes, wanted)
        has_no_gaps = len(lines) and lines[-1] - lines[0] == len(lines) - 1
        return _Part(
            prefixes=prefixes.astype(np.int32),
            words=columns[-1].copy(),
            probs=probs.astype(self._dtype),
            bows=bows.astype(self._dtype) if order < self._order else None,
            lacking=columns[:-1, prefixes < 0].T,
            lines=range(lines[0], lines[-1] + 1) if has_no_gaps else lines,
            listed=listed,
        )

    def _add_prefixes(self, parts: list[_Part]) -> None:
        """List the prefixes that the file lacks, each with the probability that backing off gives it."""
        # With an empty level on top, the model has a place for the back-off weights of the last one that was read.
        no_rows = np.zeros(len(self._probs[-1]) + 1, np.int32)
        old = self._model([*self._starts, no_rows], [*self._last_words, no_rows[:0]], [*self._probs, np.empty(0)])
        new = with_ngrams(old, [part.lacking for part in parts])
        new_rows = np.append(new.index.rows_of(old.index, np.arange(len(self._words)))[-2], -1)
        for part in parts:
            part.prefixes[:] = new_rows[part.prefixes]
            part.prefixes[part.prefixes < 0] = new.index.find_ngrams(part.lacking)
        self._starts = new.index.starts[1:-1]
        self._last_words = new.index.words[1:-1]
        self._probs = [probs.astype(self._dtype) for probs in new.probs[:-1]]
        self._bows = [bows.astype(self._dtype) for bows in new.bows]

    def _level_of(self, parts: list[_Part]) -> tuple[Ints, Ints]:
        """The trie's ``starts`` and ``words`` for the distinct n-grams of a section."""
        lengths = [len(part.words) for part in parts]
        keys = np.empty(sum(lengths), np.int64)
        for part, own in zip(parts, split(keys, lengths), strict=True):
            np.multiply(part.prefixes, np.int64(len(self._words)), out=own)
            own += part.words
        keys.sort()
        if (keys[1:] == keys[:-1]).any():
            keys = sorted_distinct(keys)
        starts = np.empty(len(self._probs[-1]) + 1, np.int32)
        words = np.empty(len(keys), np.int32)
        fill_level(keys, len(self._words), starts, words)
        return starts, words

    def _add_values(self, size: int, placed: list[tuple[Ints, _Part]]) -> None:
        """Put each part's values in its rows of a new level. A row that no part has is NaN."""
        self._probs.append(self._column("probs", size, placed))
        if len(self._probs) < self._order:
            self._bows.append(self._column("bows", size, placed))

    def _column(self, name: str, size: int, placed: list[tuple[Ints, _Part]]) -> Floats:
        values = np.full(size, np.nan, self._dtype)
        for rows, part in placed:
            values[rows] = getattr(part, name)
        if size - np.count_nonzero(np.isnan(values)) < sum(len(rows) for rows, _ in placed):
            for rows, part in placed:
                agrees = values[rows] == getattr(part, name).astype(self._dtype)
                require(
                    agrees, self._name, np.asarray(part.lines), "this n-gram is listed twice, with different values"
                )
        return values
