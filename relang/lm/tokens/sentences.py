"""One sentence at a time as a model's words, at the least cost per call."""

import re
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from relang._util.types import Ints
from relang.errors import InputError
from relang.lm.tokens.encoding import Encoder
from relang.lm.tokens.words import BOS, EOS, MARKERS, SPECIALS, UNK, escape
from relang.text import Tokenizer, read_lines

#: How many distinct chunks are remembered. When there are more, all are forgotten.
_MAX_CHUNKS = 500_000
#: Text without these characters is left as it is by the reader, holds no marker, and needs no escape.
_NOT_PLAIN = re.compile(r"[^\x01-;=-\u02ff]")

_packed = struct.Struct("i").pack
_START, _END = _packed(BOS), _packed(EOS)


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
        self._tokenizer, self._word_ids = tokenizer, word_ids
        self._chunk_ids: dict[str, bytes] = {}
        self._by_chunks = tokenizer.chunkwise and not tokenizer.word_sentences
        self._markers = MARKERS if tokenizer.markers else {}
        self._separator = _packed(word_ids.get(tokenizer.separator, UNK)) if tokenizer.separator else b""

    def __call__(self, sentence: str) -> Ints:
        if self._by_chunks and isinstance(sentence, str):
            chunks = sentence.split()
            pieces: list[Any] = list(map(self._chunk_ids.get, chunks))
            if all(pieces) or self._fill_in(chunks, pieces):
                return np.frombuffer(_START + self._separator.join(filter(None, pieces)) + _END, np.int32)
        return np.array([self._word_ids.get(word, UNK) for word in sentence_words(sentence, self._tokenizer)], np.int32)

    def _fill_in(self, chunks: list[str], pieces: list[Any]) -> bool:
        """Tokenize the chunks that have no piece yet. False if one holds a sentence boundary."""
        if len(self._chunk_ids) > _MAX_CHUNKS:
            self._chunk_ids.clear()
        places = [place for place, piece in enumerate(pieces) if piece is None]
        new, id_of = [chunks[place] for place in places], self._word_ids.get
        is_plain = not _NOT_PLAIN.search("".join(new))
        split = self._tokenizer.split_chunks(new if is_plain else list(read_lines(new)))
        for place, tokens in zip(places, split, strict=True):
            if is_plain:
                ids = [id_of(token, UNK) for token in tokens]
            else:
                ids = [self._markers.get(token, id_of(escape(token), UNK)) for token in tokens]
                if BOS in ids or EOS in ids:
                    return False
            pieces[place] = self._chunk_ids[chunks[place]] = b"".join(map(_packed, ids))
        return True
