"""N-grams in arrays: counts, smoothing, back-off and pruning."""

from relang.lm.ngrams.automaton import Automaton, advance, advance_phrase
from relang.lm.ngrams.backoff import NEVER, Backoff, normalised, one_level_down
from relang.lm.ngrams.closure import with_ngrams, with_suffixes
from relang.lm.ngrams.compact_counts import CompactCounts
from relang.lm.ngrams.counts import BATCH_TOKENS, Counts, add_counts, count_batches, count_ngrams
from relang.lm.ngrams.index import MAX_NGRAMS, MAX_ORDER, NgramIndex, index_ngrams, shared_index, union_index
from relang.lm.ngrams.lookup import Scorer, Trie
from relang.lm.ngrams.reshaping import (
    add_to_unknown,
    cuts_ngrams,
    estimate_unigrams,
    estimate_with_unknown,
    resized,
    with_lower_orders,
    without_rare_ngrams,
)
from relang.lm.ngrams.smoothing import (
    FALLBACK_DISCOUNTS,
    NO_MASS,
    SMOOTHINGS,
    continuation_counts,
    estimate,
    formula_discounts,
    good_turing_discounts,
    katz_totals,
    kneser_ney_discounts,
    kneser_ney_taken,
    least_count,
)

__all__ = [
    "BATCH_TOKENS",
    "FALLBACK_DISCOUNTS",
    "MAX_NGRAMS",
    "MAX_ORDER",
    "NEVER",
    "NO_MASS",
    "SMOOTHINGS",
    "Automaton",
    "Backoff",
    "CompactCounts",
    "Counts",
    "NgramIndex",
    "Scorer",
    "Trie",
    "add_counts",
    "add_to_unknown",
    "advance",
    "advance_phrase",
    "continuation_counts",
    "count_batches",
    "count_ngrams",
    "cuts_ngrams",
    "estimate",
    "estimate_unigrams",
    "estimate_with_unknown",
    "formula_discounts",
    "good_turing_discounts",
    "index_ngrams",
    "katz_totals",
    "kneser_ney_discounts",
    "kneser_ney_taken",
    "least_count",
    "normalised",
    "one_level_down",
    "resized",
    "shared_index",
    "union_index",
    "with_lower_orders",
    "with_ngrams",
    "with_suffixes",
    "without_rare_ngrams",
]
