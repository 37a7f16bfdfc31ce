"""From text to word ids. All text takes the two steps in ``chunks``: lines to chunks, and chunks to tokens.

- ``corpus``: a whole corpus, with `encode`, `encode_training` or, in bounded memory, a `SpooledText`.
- ``encoding``: batches of lines, with an `Encoder`. ``sentences``: one sentence at a time.
- ``encoded``: the result, an `Encoded`. ``words`` and ``word_choice``: vocabularies.
"""

from relang.lm.tokens.chunks import Chunker, Chunks, ChunkTokens
from relang.lm.tokens.corpus import SpooledText, encode, encode_training, no_tokens, read_chunks
from relang.lm.tokens.encoded import Encoded, concatenate, encode_sentences, encode_words, retokenized
from relang.lm.tokens.encoding import Encoder, StreamEncoder
from relang.lm.tokens.sentences import SentenceEncoder, history_words, sentence_words
from relang.lm.tokens.word_choice import WordChoice
from relang.lm.tokens.words import (
    BOS,
    EOS,
    MARKERS,
    SPECIALS,
    UNK,
    LazyWords,
    Respelled,
    WordTable,
    as_written,
    escape,
    own_names,
    spellings_of,
    unescape,
    vocabulary_as_spelled,
    vocabulary_of,
    word_ids,
)

__all__ = [
    "BOS",
    "EOS",
    "MARKERS",
    "SPECIALS",
    "UNK",
    "ChunkTokens",
    "Chunker",
    "Chunks",
    "Encoded",
    "Encoder",
    "LazyWords",
    "Respelled",
    "SentenceEncoder",
    "SpooledText",
    "StreamEncoder",
    "WordChoice",
    "WordTable",
    "as_written",
    "concatenate",
    "encode",
    "encode_sentences",
    "encode_training",
    "encode_words",
    "escape",
    "history_words",
    "no_tokens",
    "own_names",
    "read_chunks",
    "retokenized",
    "sentence_words",
    "spellings_of",
    "unescape",
    "vocabulary_as_spelled",
    "vocabulary_of",
    "word_ids",
]
