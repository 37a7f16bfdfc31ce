"""The probability of a word's spelling, for the words that a model does not know."""

from collections.abc import Iterable, Sequence

import numpy as np

from relang._util.arrays import offsets
from relang._util.types import Floats, Ints
from relang.lm.ngrams import count_ngrams, estimate
from relang.lm.tokens import BOS, EOS, SPECIALS, UNK, Encoded, unescape

#: The order of the letter model. Witten-Bell has no discounts to estimate, so it works on a vocabulary of any size.
_ORDER = 5
#: Below its unigrams, the letter model has this many equal shares for unseen letters for each letter that it has seen.
_UNSEEN_SHARES = 9
#: The ranges of code points that take 1 to 4 bytes in UTF-8, and the size of a block, which holds about one alphabet.
_RANGE_STARTS, _BLOCK = np.array([0, 0x80, 0x800, 0x10000, 0x110000]), 128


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
        # The unseen letters' shares are ids that are never counted, and so each has the probability of <unk>.
        self._unseen_shares = 1 + _UNSEEN_SHARES * len(letters)
        self._letters = [*SPECIALS, *map(chr, letters.tolist()), *[""] * (self._unseen_shares - 1)]
        self._table = estimate(count_ngrams(self._as_sentences(codes, lengths), _ORDER), "witten-bell")

    def log10_probs(self, words: Sequence[str]) -> Floats:
        """The log10 probability of each word, its end included."""
        if not len(words):
            return np.zeros(0)
        codes, lengths = _code_points(words)
        text = self._as_sentences(codes, lengths)
        scores = self._table.score(text.ids)
        unseen = self._ids.take(codes, mode="clip") == UNK
        scores[text.ids == UNK] += np.log10(self._unseen_shares * _code_point_probs(codes, lengths)[unseen])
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


def _code_point_probs(codes: Ints, lengths: Ints) -> Floats:
    """A distribution over all of Unicode, for each letter of some words.

    Each range of code points is as likely as another. After a word's first letter, half of the probability goes to the
    block of the letter before, so that a word in another script pays for the script once.
    """
    sizes = np.diff(_RANGE_STARTS)
    anywhere = 1 / len(sizes) / sizes[np.searchsorted(_RANGE_STARTS, codes, "right") - 1]
    probs = (anywhere + (np.diff(codes // _BLOCK, prepend=-1) == 0) / _BLOCK) / 2
    firsts = offsets(lengths)[:-1][lengths > 0]
    probs[firsts] = anywhere[firsts]
    return probs
