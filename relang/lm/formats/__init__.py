"""Model files: ARPA, ``.relang`` and KenLM's binary format.

`write_model` and `read_tables` take a whole model. `write_ngrams` takes one in blocks, so that it need never be in
memory. The other names serve the backends, which exchange ARPA files with toolkits.
"""

from relang.lm.formats.arpa_lines import FLOOR
from relang.lm.formats.arpa_reader import parse_arpa
from relang.lm.formats.arpa_writer import ArpaLines, arpa_blocks
from relang.lm.formats.blocks import NgramBlock
from relang.lm.formats.files import read_model, read_tables, unread_model, write_model, write_ngrams, write_tables
from relang.lm.formats.kenlm_metadata import split_metadata
from relang.lm.formats.kenlm_writer import MAX_KENLM_ORDER, check_kenlm_output
from relang.lm.formats.metadata import Metadata
from relang.lm.formats.written_words import read_words

__all__ = [
    "FLOOR",
    "MAX_KENLM_ORDER",
    "ArpaLines",
    "Metadata",
    "NgramBlock",
    "arpa_blocks",
    "check_kenlm_output",
    "parse_arpa",
    "read_model",
    "read_tables",
    "read_words",
    "split_metadata",
    "unread_model",
    "write_model",
    "write_ngrams",
    "write_tables",
]
