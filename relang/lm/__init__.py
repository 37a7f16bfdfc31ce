"""N-gram models in arrays.

Text to ids
    `encode` and `encode_training` read a whole corpus as an `Encoded`; an `Encoder` takes batches of lines;
    `SpooledText` reads a training corpus of any size. The module ``words`` has the vocabularies' conventions.
Counts
    `count_ngrams` and `count_batches` give `Counts`, which add. An `NgramIndex` numbers n-grams, and `shared_index`
    puts several sets of them on one.
Models
    `estimate` smooths counts into a `Backoff`, the arrays of an ARPA file. `LanguageModel` and `NgramModel` are what
    users hold, and `compare` sets them side by side.
Files
    The module ``files`` reads and writes ARPA files and relang's binary ones.
"""

from relang.lm.backoff import Backoff, normalised
from relang.lm.comparison import compare
from relang.lm.corpus import SpooledText, encode_training
from relang.lm.counts import Counts, add_counts, count_batches, count_ngrams
from relang.lm.encoding import Encoded, Encoder, concatenate, encode, encode_words
from relang.lm.index import MAX_ORDER, NgramIndex, index_ngrams, shared_index
from relang.lm.language_model import LanguageModel
from relang.lm.model import NgramModel
from relang.lm.smoothing import SMOOTHINGS, estimate
from relang.lm.words import BOS, EOS, SPECIALS, UNK, vocabulary_of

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
