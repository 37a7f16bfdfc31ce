"""Phrase extraction, scoring and tables."""

from relang.smt.phrases.extraction import DISCONTINUOUS, MONOTONE, SWAP
from relang.smt.phrases.moses import read_tables, write_tables
from relang.smt.phrases.scoring import COMBINATIONS, build_table
from relang.smt.phrases.table import MAX_PHRASE_LENGTH, ORIENTATIONS, RELATED_SCORES, SCORES, PhraseTable

__all__ = [
    "COMBINATIONS",
    "DISCONTINUOUS",
    "MAX_PHRASE_LENGTH",
    "MONOTONE",
    "ORIENTATIONS",
    "RELATED_SCORES",
    "SCORES",
    "SWAP",
    "PhraseTable",
    "build_table",
    "read_tables",
    "write_tables",
]
