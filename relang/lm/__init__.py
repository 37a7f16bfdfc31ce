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

from relang.lm.capitals import CAPITALS_SAMPLE, usual_capitals
from relang.lm.distribution import FEW_WORDS
from relang.lm.evaluation import compare
from relang.lm.hybrid import HybridModel
from relang.lm.language_model import LanguageModel, as_model
from relang.lm.loading import read_language_model
from relang.lm.mixing import fit_weights, likeliest_weights, mix
from relang.lm.mixture import Mixture, weights_setting
from relang.lm.model import NgramModel, SingleModel
from relang.lm.ngrams import (
    MAX_ORDER,
    SMOOTHINGS,
    Backoff,
    Counts,
    NgramIndex,
    count_batches,
    count_ngrams,
    estimate,
    index_ngrams,
    normalised,
    shared_index,
)
from relang.lm.queries import likeliest
from relang.lm.scoring import OOV_CHOICES, line_index, perplexity
from relang.lm.spelling import Speller
from relang.lm.tokens import (
    BOS,
    EOS,
    SPECIALS,
    UNK,
    Encoded,
    Encoder,
    SpooledText,
    concatenate,
    encode,
    encode_training,
    encode_words,
    vocabulary_of,
)
from relang.lm.vocabularies import Projection, unknown_shares, word_list

__all__ = [
    "BOS",
    "CAPITALS_SAMPLE",
    "EOS",
    "FEW_WORDS",
    "MAX_ORDER",
    "OOV_CHOICES",
    "SMOOTHINGS",
    "SPECIALS",
    "UNK",
    "Backoff",
    "Counts",
    "Encoded",
    "Encoder",
    "HybridModel",
    "LanguageModel",
    "Mixture",
    "NgramIndex",
    "NgramModel",
    "Projection",
    "SingleModel",
    "Speller",
    "SpooledText",
    "as_model",
    "compare",
    "concatenate",
    "count_batches",
    "count_ngrams",
    "encode",
    "encode_training",
    "encode_words",
    "estimate",
    "fit_weights",
    "index_ngrams",
    "likeliest",
    "likeliest_weights",
    "line_index",
    "mix",
    "normalised",
    "perplexity",
    "read_language_model",
    "shared_index",
    "unknown_shares",
    "usual_capitals",
    "vocabulary_of",
    "weights_setting",
    "word_list",
]
