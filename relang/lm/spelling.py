"""The probability of a word's spelling, for the words that a model does not know."""

from collections.abc import Iterable, Sequence

import numpy as np

from relang._util.arrays import offsets
from relang._util.types import Floats, Ints
from relang.lm.counts import count_ngrams
from relang.lm.encoding import Encoded
from relang.lm.smoothing import estimate
from relang.lm.words import BOS, EOS, SPECIALS, UNK, unescape

#: The order of the letter model. Witten-Bell has no discounts to estimate, so it works on a vocabulary of any size.
_ORDER = 5
#: A letter that no word of the vocabulary has costs 8 bits for each of its bytes in UTF-8.
_LOG10_PER_BYTE = -np.log10(256)
_FIRST_CODES_BY_LENGTH = np.array([0, 0x80, 0x800, 0x10000])
#: The most rare words that a model keeps. More would swell its file, and matter only where few words are unknown.
_MAX_RARE_WORDS = 20_000


def rare_words_kept(words: Iterable[str]) -> list[str]:
    """What a model keeps of the words that were too rare for its vocabulary: all, or an even sample, sorted."""
    ordered = sorted(words)
    return ordered[:: 1 + len(ordered) // _MAX_RARE_WORDS]


class Speller:
    """A letter 5-gram of some words, each counted once. It gives every string a probability above zero.

    Examples
    --------
    >>> likely, unlikely = Speller(["casa", "cosa", "masa"]).log10_probs(["mosa", "ssmc"])
    >>> bool(likely > unlikely)
    True
    """

    def __init__(self, words: Iterable[str]) -> None:
        codes, lengths = _code_points([word for word in words if word not in SPECIALS] or [""])
        letters = np.flatnonzero(np.bincount(codes))
        # One entry more than the highest code point, which stands for all those above it.
        self._ids = np.full(codes.max(initial=0) + 2, UNK, np.int32)
        self._ids[letters] = len(SPECIALS) + np.arange(len(letters))
        self._letters = [*SPECIALS, *map(chr, letters.tolist())]
        self._table = estimate(count_ngrams(self._as_sentences(codes, lengths), _ORDER), "witten-bell")

    def log10_probs(self, words: Sequence[str]) -> Floats:
        """The log10 probability of each word, its end included."""
        if not len(words):
            return np.zeros(0)
        codes, lengths = _code_points(words)
        text = self._as_sentences(codes, lengths)
        scores = self._table.score(text.ids)
        unseen = codes[self._ids.take(codes, mode="clip") == UNK]
        scores[text.ids == UNK] += _LOG10_PER_BYTE * np.searchsorted(_FIRST_CODES_BY_LENGTH, unseen, "right")
        return text.line_sums(scores)

    def _as_sentences(self, codes: Ints, lengths: Ints) -> Encoded:
        starts = offsets(lengths + 2)
        ids = np.full(starts[-1], UNK, np.int32)
        ids[starts[:-1]], ids[starts[1:] - 1] = BOS, EOS
        ids[ids == UNK] = self._ids.take(codes, mode="clip")
        return Encoded(self._letters, ids, starts)


def _code_points(words: Sequence[str]) -> tuple[Ints, Ints]:
    """The letters of the words end to end, and the length of each word."""
    tokens = [unescape(word) if word.startswith("<") else word for word in words]
    codes = np.frombuffer("".join(tokens).encode("utf-32-le", "surrogatepass"), "<i4")
    return codes, np.fromiter(map(len, tokens), np.int64, len(tokens))
