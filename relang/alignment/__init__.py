"""Word alignment by IBM Model 1 and an HMM, for translation and for learning a transliterator from parallel text."""

from relang.alignment.hmm import MAX_LENGTH
from relang.alignment.training import align_both_ways, stems

__all__ = ["MAX_LENGTH", "align_both_ways", "stems"]
