"""Word alignment of a parallel text."""

from relang._util.ragged import Ragged
from relang.alignment import align_both_ways
from relang.smt.align.symmetrisation import Links, grow_diag_final_and


def align(source: Ragged, target: Ragged, *, held_out: int = 0, progress: bool = False) -> Links:
    """Align in both directions, and symmetrise. Nothing is learned from the last ``held_out`` pairs."""
    return grow_diag_final_and(*align_both_ways(source, target, held_out=held_out, progress=progress))
