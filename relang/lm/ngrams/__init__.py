"""N-grams in arrays: counts, smoothing, back-off and pruning.

- An `NgramIndex` numbers a set of n-grams. `union_index` and `shared_index` put several sets on one.
- `count_ngrams` gives `Counts`, and `estimate` smooths them into a `Backoff`, the arrays of an ARPA file.
- `Backoff` has the back-off recurrence. `Scorer` and `Automaton` are its forms for compiled code.
- The modules ``parts`` and ``pruning`` have the steps of training in parts, and of making a model smaller.

The other names serve the file formats, which build tries, and the backends and factored models, which need discounts.
"""

from relang.lm.ngrams import parts, pruning
from relang.lm.ngrams.automaton import Automaton, advance
from relang.lm.ngrams.backoff import NEVER, Backoff, normalised, one_level_down
from relang.lm.ngrams.closure import with_ngrams, with_suffixes
from relang.lm.ngrams.counts import Counts, count_batches, count_ngrams
from relang.lm.ngrams.discounts import (
    FALLBACK_DISCOUNTS,
    NO_MASS,
    Discounts,
    katz_totals,
)
from relang.lm.ngrams.expected_counts import ExpectedCounts
from relang.lm.ngrams.index import (
    MAX_NGRAMS,
    MAX_ORDER,
    NgramIndex,
    check_ngram_count,
    consecutive_ngrams,
    fill_level,
    resized,
    shared_index,
    starts_of,
    union_index,
)
from relang.lm.ngrams.lookup import Scorer, Trie, find_rows
from relang.lm.ngrams.smoothing import SMOOTHINGS, continuation_counts, estimate, least_count, smooth_unigrams
from relang.lm.ngrams.windows import sorting_order

__all__ = [
    "FALLBACK_DISCOUNTS",
    "MAX_NGRAMS",
    "MAX_ORDER",
    "NEVER",
    "NO_MASS",
    "SMOOTHINGS",
    "Automaton",
    "Backoff",
    "Counts",
    "Discounts",
    "ExpectedCounts",
    "NgramIndex",
    "Scorer",
    "Trie",
    "advance",
    "check_ngram_count",
    "consecutive_ngrams",
    "continuation_counts",
    "count_batches",
    "count_ngrams",
    "estimate",
    "fill_level",
    "find_rows",
    "katz_totals",
    "least_count",
    "normalised",
    "one_level_down",
    "parts",
    "pruning",
    "resized",
    "shared_index",
    "smooth_unigrams",
    "sorting_order",
    "starts_of",
    "union_index",
    "with_ngrams",
    "with_suffixes",
]
