"""A max-heap in two arrays, for kernels. The caller keeps its size."""

from typing import NamedTuple

import numpy as np

from relang._util.jit import kernel
from relang._util.types import Floats, Ints


class Heap(NamedTuple):
    """Items by key. The greatest is at index 0."""

    keys: Floats
    items: Ints

    @classmethod
    def allocate(cls, capacity: int) -> "Heap":
        """An empty heap."""
        return cls(np.empty(capacity), np.empty(capacity, np.int64))


@kernel
def push(heap: Heap, size: int, key: float, item: int) -> int:
    """Add an item, and return the new size."""
    keys, items = heap
    place = size
    while place > 0 and keys[(place - 1) >> 1] < key:
        parent = (place - 1) >> 1
        keys[place] = keys[parent]
        items[place] = items[parent]
        place = parent
    keys[place] = key
    items[place] = item
    return size + 1


@kernel
def replace_top(heap: Heap, size: int, key: float, item: int) -> None:
    """Put an item in place of the greatest."""
    keys, items = heap
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += (child + 1 < size) and keys[child + 1] > keys[child]
        if keys[child] <= key:
            break
        keys[place] = keys[child]
        items[place] = items[child]
        place = child
    keys[place] = key
    items[place] = item


@kernel
def drop_top(heap: Heap, size: int) -> int:
    """Remove the greatest item, and return the new size."""
    replace_top(heap, size - 1, heap.keys[size - 1], heap.items[size - 1])
    return size - 1
