"""Rewriting an encoded text a word type at a time."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from relang._util.arrays import offsets, ranges
from relang.lm import SPECIALS, Encoded, vocabulary_of
from relang.lm.tokens import escape, unescape, word_ids
from relang.text import DEFAULT_ORTHOGRAPHY, Orthography, Tokenizer, is_word

#: Apostrophes are joints if at least this share of the words that have one hold another word.
_MIN_SHARE_OF_JOINTS = 0.25
#: Fewer words with an apostrophe may well be foreign ones.
_MIN_WORDS = 5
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


def plain_words(text: Encoded, tokenizer: Tokenizer) -> tuple[Encoded, Orthography]:
    """The text in lower case with punctuation split off, which is how words are looked up, and its orthography."""
    if tokenizer.orthography and tokenizer.standard_text:
        return text, tokenizer.orthography
    counts = dict(zip(map(unescape, text.words), text.word_frequencies().tolist(), strict=True))
    words = tokenizer.of_words().learn({word: count for word, count in counts.items() if word not in SPECIALS})
    return rewrite_words(text, words), words.orthography or DEFAULT_ORTHOGRAPHY


def apostrophe_is_letter(text: Encoded) -> bool:
    """Whether the apostrophes inside a text's words are letters (*o'qituvchi*), and not joints (*dell'anno*)."""
    words = set(text.words)
    parts = [word.split("'") for word in text.words if "'" in word[1:-1] and is_word(word)]
    joints = sum(any(len(part) > 2 and part in words for part in word) for word in parts)
    return len(parts) >= _MIN_WORDS and joints < _MIN_SHARE_OF_JOINTS * len(parts)


def elided_words(related: Encoded, target: Encoded) -> set[str]:
    """Beginnings such as *dell'* that stand before several related words, if the target has far fewer apostrophes."""
    if _apostrophe_rate(related) <= 3 * _apostrophe_rate(target) or apostrophe_is_letter(related):
        return set()
    beginnings = Counter(
        word[: word.index("'", 1) + 1] for word in related.words if "'" in word[1:-1] and is_word(word)
    )
    return {beginning for beginning, count in beginnings.items() if count > 1}


def split_elisions(text: Encoded, elided: set[str]) -> Encoded:
    """The text with those beginnings as words of their own."""

    def split(word: str) -> list[str]:
        cut = word.find("'", 1, -1) + 1
        return [word[:cut], word[cut:]] if word[:cut] in elided else [word]

    return rewrite_words(text, split) if elided else text


def _apostrophe_rate(text: Encoded) -> float:
    return text.word_frequencies()[["'" in word[1:-1] for word in text.words]].sum() / len(text.ids)
