"""The probability of a word's spelling, for the words that a model does not know."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from relang._util.arrays import offsets
from relang._util.types import Floats, Ints
from relang.lm.ngrams import Backoff, count_ngrams, estimate
from relang.lm.tokens import BOS, EOS, SPECIALS, UNK, Encoded, unescape

#: The order of the letter model. Witten-Bell has no discounts to estimate, so it works on a vocabulary of any size.
_ORDER = 5
#: Below its unigrams, the letter model has this many equal shares for unseen letters for each letter that it has seen.
_UNSEEN_SHARES = 9
#: The ranges of code points that take 1 to 4 bytes in UTF-8.
_RANGE_STARTS = np.array([0, 0x80, 0x800, 0x10000, 0x110000])
#: The code points of a block, which holds about one alphabet.
_BLOCK = 128


class Speller:
    """A letter 5-gram of some words, each counted once. It gives every string a probability above zero.

    Examples
    --------
    >>> likely, unlikely = Speller(["casa", "cosa", "masa"]).log10_probs(["mosa", "ssmc"])
    >>> bool(likely > unlikely)
    True
    """

    def __init__(self, words: Iterable[str]) -> None:
        self._words = [word for word in words if word not in SPECIALS] or [""]

    @classmethod
    def from_table(cls, table: Backoff) -> "Speller":
        """The speller of a finished letter model, whose sentences are words and whose ``<unk>`` is any other letter."""
        speller = cls(())
        speller.table = table
        return speller

    @cached_property
    def table(self) -> Backoff:
        """The letter model. Its words are ``SPECIALS``, the letters, and an empty one for each further unseen share."""
        codes, lengths = _code_points(self._words)
        letters = list(map(chr, np.flatnonzero(np.bincount(codes)).tolist()))
        # The unseen letters' shares are ids that are never counted, and so each has the probability of <unk>.
        words = [*SPECIALS, *letters, *[""] * (_UNSEEN_SHARES * len(letters))]
        text = _as_sentences(words, _letter_ids(words).take(codes), lengths)
        return estimate(count_ngrams(text, _ORDER), "witten-bell")

    @cached_property
    def unseen_shares(self) -> int:
        """The probability of all unseen letters together, over that of ``<unk>`` in `table`."""
        return 1 + self.table.words.count("")

    @cached_property
    def _ids(self) -> Ints:
        return _letter_ids(self.table.words)

    def log10_probs(self, words: Sequence[str]) -> Floats:
        """The log10 probability of each word, its end included."""
        if not len(words):
            return np.zeros(0)
        codes, lengths = _code_points(words)
        ids = self._ids.take(codes, mode="clip")
        text = _as_sentences(self.table.words, ids, lengths)
        scores = self.table.score(text.ids)
        scores[text.ids == UNK] += np.log10(self.unseen_shares * _code_point_probs(codes, lengths)[ids == UNK])
        return text.line_sums(scores)


def _letter_ids(words: Sequence[str]) -> Ints:
    """The id of each code point among a letter model's words. The last entry stands for all the code points above."""
    id_of = {ord(word): i for i, word in enumerate(words) if len(word) == 1}
    ids = np.full(max(id_of, default=0) + 2, UNK, np.int32)
    ids[list(id_of)] = list(id_of.values())
    return ids


def _as_sentences(words: Sequence[str], letters: Ints, lengths: Ints) -> Encoded:
    """Words of these lengths, whose letters lie end to end, as sentences. An empty word is an empty sentence."""
    starts = offsets(lengths + 2)
    ids = np.full(starts[-1], UNK, np.int32)
    ids[starts[:-1]] = BOS
    ids[starts[1:] - 1] = EOS
    ids[ids == UNK] = letters
    return Encoded(words, ids, starts)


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
