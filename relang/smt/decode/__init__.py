"""The beam-search decoder."""

from relang.smt.decode.candidates import best_candidates
from relang.smt.decode.decoder import DEFAULT_WEIGHTS, Decoder, Derivations, SearchLimits, feature_names
from relang.smt.decode.lines import SourceLine

__all__ = [
    "DEFAULT_WEIGHTS",
    "Decoder",
    "Derivations",
    "SearchLimits",
    "SourceLine",
    "best_candidates",
    "feature_names",
]
