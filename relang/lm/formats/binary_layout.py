"""What the writer and the reader of relang's binary file share. Its layout is in docs/reference/model-files.md."""

import struct
from collections.abc import Sequence

MAGIC = b"\x89relang\n"
#: The latest format. Format 2 adds a second table, and the metadata that `needs_later_format` names.
FORMAT = 2

#: The magic bytes, the format, and the length and CRC-32 of the header.
START = struct.Struct("<8sIII")
#: The types of the four arrays: the trie's starts and words, the probabilities and the back-off weights.
TYPES = ("<i4", "<i4", "<f4", "<f4")
#: A table, and its first array, start at a multiple of this.
ALIGNMENT = 8


def array_bytes(sizes: Sequence[int]) -> list[int]:
    """The length of each of the four arrays, for a model with these numbers of n-grams."""
    contexts = sum(sizes[:-1])
    return [4 * cells for cells in (contexts + len(sizes) - 1, sum(sizes[1:]), sum(sizes), contexts)]
