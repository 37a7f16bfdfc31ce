"""Word lists for keyboards: Keyman's, and the Android Open Source Project's."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from relang._util.arrays import best_of_groups
from relang._util.types import Floats, Ints
from relang.errors import OptionError
from relang.tasks.exports.frequencies import Frequencies

#: Counts are scaled so that the rarest word has 1, or the whole text has this many tokens, whichever is less.
_MAX_KEYMAN_TOKENS = 1e9
#: In AOSP's format the frequency 255 is a probability of 1, and each step down divides it by 1.15. 0 marks a profanity.
_AOSP_TOP = 255
_AOSP_STEP = 1.15
#: AOSP's compiler takes words below its ``MAX_WORD_LENGTH``. The format has no way to write a comma.
_AOSP_WORD = re.compile(r"[^,]{1,47}")
#: A keyboard shows three words, and needs more once a letter has been typed. The format allows 10,000.
_BIGRAMS_PER_WORD = 20
_LOCALE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{1,8})*")


def fits_keyman(word: str) -> bool:
    """Keyman reads ``#`` as a comment, and its lists are edited in spreadsheets, which would run the others."""
    return not word.startswith(("#", "=", "+", "-", "@"))


def keyman_lines(words: Mapping[int, str], frequencies: Frequencies) -> Iterator[str]:
    """A word and its count on each line. ``words`` has the words by id, in the order to write them."""
    shares = frequencies.of_words[list(words)]
    counts = np.rint(shares / max(shares.min(), 1 / _MAX_KEYMAN_TOKENS)).clip(1).astype(int)
    return (f"{word}\t{count}" for word, count in zip(words.values(), counts.tolist(), strict=True))


def fits_aosp(word: str) -> bool:
    return _AOSP_WORD.fullmatch(word) is not None


def aosp_header(locale: str) -> str:
    if not isinstance(locale, str) or not _LOCALE.fullmatch(locale):
        raise OptionError(f"locale= must be a language code, such as 'hsb' or 'pt_BR', not {locale!r}")
    locale = locale.replace("-", "_")
    return f"dictionary=main:{locale.lower()},locale={locale},description={locale},date={int(time.time())},version=1"


def aosp_lines(words: Mapping[int, str], frequencies: Frequencies) -> Iterator[str]:
    """A line for each word, and under it one for each word that is likelier after it than anywhere."""
    word_levels = _aosp_levels(frequencies.of_words)
    _, firsts, seconds, shares = frequencies
    levels = _aosp_levels(shares / frequencies.of_words[firsts])
    is_listed = np.zeros(len(word_levels), bool)
    is_listed[list(words)] = True
    useful = np.flatnonzero(is_listed[firsts] & is_listed[seconds] & (levels > word_levels[seconds]))
    best = useful[best_of_groups(firsts[useful], shares[useful], _BIGRAMS_PER_WORD)]
    bigram_lines = defaultdict(list)
    for first, second, level in zip(firsts[best].tolist(), seconds[best].tolist(), levels[best].tolist(), strict=True):
        bigram_lines[first].append(f"  bigram={words[second]},f={level}")
    for word_id, word in words.items():
        yield f" word={word},f={word_levels[word_id]}"
        yield from bigram_lines[word_id]


def _aosp_levels(probs: Floats) -> Ints:
    steps = np.log(probs.clip(np.finfo(float).tiny)) / np.log(_AOSP_STEP)
    return np.rint(_AOSP_TOP + steps).clip(1, _AOSP_TOP).astype(int)
