"""Rewriting an encoded text a word type at a time."""

from collections.abc import Callable, Sequence

import numpy as np
import regex

from relang._util.arrays import offsets, ranges
from relang.adapt.transliteration import is_word
from relang.lm import SPECIALS, Encoded, vocabulary_of
from relang.lm.encoding import escape, unescape, word_ids
from relang.text import Tokenizer, get_tokenizer

_AFTER_APOSTROPHE = regex.compile(r"(?<=')(?=.)")
_BLOCK_LINES = 50_000


def rewrite_words(text: Encoded, rewrite: Callable[[str], Sequence[str]]) -> Encoded:
    """The text with each word replaced by the words that ``rewrite`` gives for it."""
    pieces = [[word] for word in SPECIALS]
    pieces += [[escape(piece) for piece in rewrite(unescape(word))] for word in text.words[len(SPECIALS) :]]
    words = vocabulary_of(*pieces)
    number = word_ids(words)
    flat = np.array([number[word] for piece in pieces for word in piece], np.int32)
    sizes = np.array([len(piece) for piece in pieces])
    starts = offsets(sizes)
    ids, lengths = [], []
    for first in range(0, text.lines, _BLOCK_LINES):
        bounds = text.line_starts[first : first + _BLOCK_LINES + 1]
        block = text.ids[bounds[0] : bounds[-1]]
        ids.append(flat[ranges(starts[block], sizes[block])])
        lengths.append(np.diff(offsets(sizes[block])[bounds - bounds[0]]))
    return Encoded(words, np.concatenate(ids), offsets(np.concatenate(lengths)))


def plain_words(text: Encoded, tokenizer: Tokenizer) -> Encoded:
    """The text in lower case with punctuation split off, which is how a transliterator looks words up."""
    return text if tokenizer.name == "words" else rewrite_words(text, get_tokenizer("words"))


def split_elisions(related: Encoded, target: Encoded) -> Encoded:
    """Cut the related text's words after their apostrophes (``dell'``, ``anno``), if the target has far fewer."""
    if _apostrophe_rate(related) <= 3 * _apostrophe_rate(target):
        return related
    return rewrite_words(related, lambda word: _AFTER_APOSTROPHE.split(word) if is_word(word) else [word])


def _apostrophe_rate(text: Encoded) -> float:
    return text.word_frequencies()[["'" in word[1:-1] for word in text.words]].sum() / len(text.ids)
