"""N-gram models in arrays: encoding, counts, smoothing, ARPA files and scoring."""

from relang.lm.backoff import Backoff, normalised
from relang.lm.comparison import compare
from relang.lm.corpus import SpooledText, count_corpus, encode_training
from relang.lm.counts import Counts, add_counts, count_batches, count_ngrams
from relang.lm.encoding import (
    BOS,
    EOS,
    SPECIALS,
    UNK,
    Encoded,
    Encoder,
    concatenate,
    encode,
    encode_words,
    vocabulary_of,
)
from relang.lm.index import MAX_ORDER, NgramIndex, index_ngrams, shared_index
from relang.lm.language_model import LanguageModel
from relang.lm.model import NgramModel
from relang.lm.smoothing import SMOOTHINGS, estimate

__all__ = [
    "BOS",
    "EOS",
    "MAX_ORDER",
    "SMOOTHINGS",
    "SPECIALS",
    "UNK",
    "Backoff",
    "Counts",
    "Encoded",
    "Encoder",
    "LanguageModel",
    "NgramIndex",
    "NgramModel",
    "SpooledText",
    "add_counts",
    "compare",
    "concatenate",
    "count_batches",
    "count_corpus",
    "count_ngrams",
    "encode",
    "encode_training",
    "encode_words",
    "estimate",
    "index_ngrams",
    "normalised",
    "shared_index",
    "vocabulary_of",
]
