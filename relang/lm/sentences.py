"""One sentence at a time as a model's words, at the least cost per call."""

from collections.abc import Mapping
from itertools import chain

from relang.errors import InputError
from relang.lm.encoding import Encoder
from relang.lm.words import BOS, EOS, SPECIALS, UNK, escape
from relang.text import Tokenizer, read_lines

#: How many distinct chunks are remembered. When there are more, all are forgotten.
_MAX_CHUNKS = 500_000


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
    """Gives the ids of `sentence_words` in a model's vocabulary, and tokenizes each distinct chunk only once."""

    def __init__(self, tokenizer: Tokenizer, word_ids: Mapping[str, int]) -> None:
        self._tokenizer, self._word_ids = tokenizer, word_ids
        self._chunk_ids: dict[str, list[int]] = {}
        self._by_chunks = tokenizer.chunkwise and not tokenizer.word_sentences
        # Each chunk's ids start with the separator, if there is one, and the sentence's first becomes <s>.
        self._separator = [word_ids.get(tokenizer.separator, UNK)] if tokenizer.separator else []

    def __call__(self, sentence: str) -> list[int]:
        if self._by_chunks and isinstance(sentence, str):
            chunks, known = sentence.split(), self._chunk_ids
            pieces = list(map(known.get, chunks))
            if None in pieces:
                pieces = self._with_new_chunks(chunks, pieces)
            if None not in pieces:
                ids = [BOS, *chain.from_iterable(pieces), EOS]  # type: ignore[arg-type]
                if self._separator and len(ids) > 2:
                    del ids[1]
                return ids
        return [self._word_ids.get(word, UNK) for word in sentence_words(sentence, self._tokenizer)]

    def _with_new_chunks(self, chunks: list[str], pieces: list[list[int] | None]) -> list[list[int] | None]:
        """Fill in the pieces of chunks that were not met before. One that holds a marker stays ``None``."""
        if len(self._chunk_ids) > _MAX_CHUNKS:
            self._chunk_ids.clear()
        places = [place for place, piece in enumerate(pieces) if piece is None]
        id_of = self._word_ids.get
        for place, tokens in zip(
            places, self._tokenizer.split_chunks(list(read_lines([chunks[place] for place in places]))), strict=True
        ):
            if "<" not in chunks[place] or all(escape(token) == token for token in tokens):
                ids = [id_of(escape(token), UNK) for token in tokens]
                pieces[place] = self._chunk_ids[chunks[place]] = ids and self._separator + ids
        return pieces
