"""Model files: ARPA, ``.relang`` and KenLM's binary format."""

from relang.lm.formats.arpa_ngrams import FLOOR
from relang.lm.formats.arpa_reader import parse_arpa
from relang.lm.formats.arpa_writer import arpa_blocks
from relang.lm.formats.files import read_model, write_model
from relang.lm.formats.kenlm_writer import MAX_KENLM_ORDER, check_kenlm_output, split_metadata, write_kenlm
from relang.lm.formats.metadata import Metadata

__all__ = [
    "FLOOR",
    "MAX_KENLM_ORDER",
    "Metadata",
    "arpa_blocks",
    "check_kenlm_output",
    "parse_arpa",
    "read_model",
    "split_metadata",
    "write_kenlm",
    "write_model",
]
