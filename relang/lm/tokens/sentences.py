"""One sentence at a time as a model's words, at the least cost per call."""

import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from relang._util.types import Ints
from relang.errors import InputError
from relang.lm.tokens.encoding import MAX_CHUNKS, Encoder
from relang.lm.tokens.words import BOS, EOS, SPECIALS, UNK, escape, marker_ids
from relang.text import Tokenizer, as_read, read_lines

_packed = struct.Struct("i").pack
_START = _packed(BOS)
_END = _packed(EOS)


def sentence_words(sentence: str, tokenizer: Tokenizer, role: str = "the sentence") -> list[str]:
    """The words of a sentence from ``<s>`` to ``</s>``, as they would be in a corpus."""
    if not isinstance(sentence, str):
        raise InputError(f"{role} must be a str, not {type(sentence).__name__}. For many, use score_sentences")
    text = Encoder(tokenizer, empty_sentences=True).encode(list(read_lines([sentence])))
    return [text.words[i] for i in text.ids.tolist()]


def history_words(context: str, tokenizer: Tokenizer) -> list[str]:
    """The words from ``<s>`` on of a sentence that is not finished. White space at its end starts a new word."""
    words = sentence_words(context, tokenizer, "context")[:-1]
    words = words[len(words) - 1 - words[::-1].index(SPECIALS[BOS]) :]
    if context[-1:].isspace() and len(words) > 1:
        if tokenizer.word_sentences:
            return words[:1]
        if tokenizer.separator:
            words.append(tokenizer.separator)
    return words


class SentenceEncoder:
    """Gives the ids of `sentence_words` in a model's vocabulary, and tokenizes each distinct chunk only once.

    A chunk's ids are kept as packed bytes, which are joined faster than lists of numbers are.
    """

    def __init__(self, tokenizer: Tokenizer, word_ids: Mapping[str, int]) -> None:
        self._tokenizer = tokenizer
        self._word_ids = word_ids
        self._chunk_ids: dict[str, bytes] = {}
        self._by_chunks = tokenizer.chunkwise and not tokenizer.word_sentences
        self._markers = marker_ids(tokenizer)
        self._separator = _packed(word_ids.get(tokenizer.separator, UNK)) if tokenizer.separator else b""

    def __call__(self, sentence: str) -> Ints:
        if self._by_chunks and isinstance(sentence, str):
            chunks = sentence.split()
            pieces: list[Any] = list(map(self._chunk_ids.get, chunks))
            if all(pieces) or self._fill_in(chunks, pieces):
                return np.frombuffer(_START + self._separator.join(filter(None, pieces)) + _END, np.int32)
        return np.array([self._word_ids.get(word, UNK) for word in sentence_words(sentence, self._tokenizer)], np.int32)

    def _fill_in(self, chunks: list[str], pieces: list[Any]) -> bool:
        """Tokenize the chunks that have no piece yet. False for a sentence that needs the whole of `sentence_words`."""
        if len(self._chunk_ids) > MAX_CHUNKS:
            self._chunk_ids.clear()
        places = [place for place, piece in enumerate(pieces) if piece is None]
        new = [chunks[place] for place in places]
        if new != list(map(as_read, new)):
            return False
        for place, tokens in zip(places, self._tokenizer.split_chunks(new), strict=True):
            ids = [self._markers.get(token, self._word_ids.get(escape(token), UNK)) for token in tokens]
            if BOS in ids or EOS in ids:
                return False
            pieces[place] = self._chunk_ids[chunks[place]] = b"".join(map(_packed, ids))
        return True
