"""Text as bytes in compiled code: splitting it into fields at white space, and numbering the distinct fields."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relang._util.intrinsics import load_eight, prefetch, sign_mask
from relang._util.jit import kernel
from relang._util.types import Bytes, Ints

#: The bytes of a field that its slot in the hash table holds. That many are read, so as many follow the last field.
_IN_SLOT = _PADDING = 24
#: How many fields before its turn a field's slot is fetched.
_AHEAD = 16
#: A table of fewer slots grows fourfold when it is full, and a larger one twofold.
_SMALL = 1 << 18
#: Odd multipliers with well-spread bits, those of xorshift* and of PCG.
_MIX = 0x2545F4914F6CDD1D
_FINAL_MIX = 0x5851F42D4C957F2D
_NEWLINE = ord("\n")


class Fields(NamedTuple):
    """The fields of some lines.

    Attributes
    ----------
    data
        The bytes, padded.
    spans
        A row for each field: where it starts and ends in ``data``.
    line_starts
        The first field of each line, then the number of fields.
    """

    data: Bytes
    spans: Ints
    line_starts: Ints

    def text(self, field: int) -> str:
        return self.data[slice(*self.spans[field])].tobytes().decode(errors="replace")


def lines_as_fields(lines: Sequence[str]) -> Fields:
    """Each of some strings as a field. None may hold LF."""
    data = _padded("\n".join(lines).encode(errors="surrogatepass"))
    ends = np.flatnonzero(data[:-_PADDING] == _NEWLINE)
    if len(ends) != max(len(lines), 1):
        raise ValueError("a field holds a line end")
    spans = np.column_stack([np.append(0, ends[:-1] + 1), ends])
    return Fields(data, spans[: len(lines)], np.arange(len(lines) + 1))


def _padded(lines: bytes | memoryview) -> Bytes:
    """Lines with LF after the last, and then the padding."""
    data = np.empty(len(lines) + 1 + _PADDING, np.uint8)
    data[: len(lines)] = np.frombuffer(lines, np.uint8)
    data[len(lines) :] = _NEWLINE
    return data


def space_table(spaces: bytes) -> Bytes:
    """The table that makes `split_fields` split at these bytes and at line ends."""
    table = np.zeros(256, np.uint8)
    table[[*spaces, _NEWLINE]] = 1
    return table


def split_fields(lines: bytes | memoryview, spaces: Bytes) -> Fields:
    """Split lines, which have LF between them, at the bytes of a `space_table`."""
    data = _padded(lines)
    size = len(lines) + 1
    # Room for the worst case costs nothing, since memory is not taken until it is written to.
    edges = np.empty(size + 1, np.int64)
    line_starts = np.empty(size + 1, np.int64)
    field_count, line_count = _split(data[:size], spaces, edges, line_starts)
    return Fields(data, edges[: 2 * field_count].reshape(-1, 2), line_starts[: line_count + 1].copy())


@kernel
def _split(data: Bytes, spaces: Bytes, edges: Ints, line_starts: Ints) -> tuple[int, int]:
    # Every byte writes both outputs, and only advances them where it should: a branch would be mispredicted.
    edge_count = 0
    line_count = 0
    was_space = 1
    line_starts[0] = 0
    for i in range(len(data)):
        is_space = spaces[data[i]]
        edges[np.uint64(edge_count)] = i
        edge_count += is_space ^ was_space
        line_starts[np.uint64(line_count + 1)] = edge_count >> 1
        line_count += data[i] == _NEWLINE
        was_space = is_space
    return edge_count >> 1, line_count


class FieldTable:
    """A hash table that gives each distinct field the next number. Several threads may `find` in it at once."""

    def __init__(self) -> None:
        self._count = 0
        self._seed = secrets.randbits(63)  # So that no text can be made to collide. The numbers do not depend on it.
        # The distinct fields, each followed by LF, and where each starts.
        self._store: Bytes = np.empty(_PADDING, np.uint8)
        self._starts: Ints = np.zeros(1, np.int64)
        self._allocate(1 << 10)

    def __len__(self) -> int:
        return self._count

    def add(self, data: Bytes, spans: Ints) -> Ints:
        """The number of each field. A new field gets a new number."""
        used = self._starts[self._count]
        if len(self._store) < used + len(data):
            store = np.empty(2 * used + len(data), np.uint8)
            store[:used] = self._store[:used]
            self._store = store
        numbers = np.empty(len(spans), np.int32)
        done = 0
        while (done := done + self._number(data, spans[done:], numbers[done:], True)) < len(spans):
            self._allocate((4 if len(self._slots) < _SMALL else 2) * len(self._slots))
        return numbers

    def find(self, data: Bytes, spans: Ints) -> Ints:
        """The number of each field; -1 for one that was never added."""
        numbers = np.empty(len(spans), np.int32)
        self._number(data, spans, numbers, False)
        return numbers

    def texts(self, first: int = 0) -> list[str]:
        """The fields from a number on, decoded from UTF-8."""
        stored = self._store[self._starts[first] : self._starts[self._count]]
        return str(stored.data, "utf-8", "surrogatepass").split("\n")[:-1]

    def _number(self, data: Bytes, spans: Ints, numbers: Ints, add: bool) -> int:
        table = (self._slots, self._store, self._starts, self._count, self._seed)
        done, self._count = _number(data, spans, numbers, add, *table)
        return done

    def _allocate(self, slots: int) -> None:
        """Start a table that is full when half its slots are, and add the stored fields to it again."""
        spans = np.column_stack([self._starts[: self._count], self._starts[1 : self._count + 1] - 1])
        cells = np.zeros(4 * slots + 4, np.int64)
        first = -cells.ctypes.data // 8 % 4  # So that no slot lies across two cache lines.
        self._slots = cells[first : first + 4 * slots].reshape(-1, 4)
        self._starts = np.zeros(slots // 2 + 1, np.int64)
        if self._count:
            self._count = 0
            self._number(self._store, spans, np.empty(len(spans), np.int32), True)


@kernel
def _part(data: Bytes, start: int, length: int, at: int | np.int64) -> int:
    """Eight bytes of a field from offset ``at``, as an integer; fewer, or none, where the field ends."""
    left = length - at
    unwanted = (8 - left) & sign_mask(left - 8) & 7
    return (load_eight(data, start + at) << (8 * unwanted)) & sign_mask(-left)


@kernel
def _number(
    data: Bytes, spans: Ints, numbers: Ints, add: bool, slots: Ints, store: Bytes, starts: Ints, count: int, seed: int
) -> tuple[int, int]:
    """Number fields until the table is full. Returns how many were numbered, and the table's new count.

    A slot is four integers: a field's length plus one beside its number, then its first 24 bytes. So few fields need
    a look at the store.
    """
    mask = len(slots) - 1
    for ahead in range(len(spans) + _AHEAD):
        if ahead < len(spans):  # The field's slot waits in ``numbers`` while it comes from memory.
            start = spans[ahead, 0]
            length = spans[ahead, 1] - spans[ahead, 0]
            state = seed + length
            at = np.int64(0)
            while at < _IN_SLOT or at < length:
                state = (state ^ _part(data, start, length, at)) * _MIX
                state ^= (state >> 32) & 0xFFFFFFFF
                at += 8
            numbers[ahead] = ((state * _FINAL_MIX) >> 32) & mask
            prefetch(slots, 4 * numbers[ahead])
        field = ahead - _AHEAD
        if field < 0:
            continue
        start = spans[field, 0]
        length = spans[field, 1] - spans[field, 0]
        first = _part(data, start, length, np.int64(0))  # With bare constants, numba would compile a version for each.
        second = _part(data, start, length, np.int64(8))
        third = _part(data, start, length, np.int64(16))
        slot = np.int64(numbers[field])
        number = -1
        while slots[slot, 0]:
            entry = slots[slot]
            other_length = (entry[0] >> 32) ^ (length + 1)
            differs = other_length | (entry[1] ^ first) | (entry[2] ^ second) | (entry[3] ^ third)  # One branch.
            if not differs:
                number = entry[0] & 0xFFFFFFFF
                at = np.int64(_IN_SLOT)
                while at < length and _part(data, start, length, at) == _part(store, starts[number], length, at):
                    at += 8
                if at >= length:
                    break
            slot = (slot + 1) & mask
            number = -1
        if number < 0 and add:
            if count == len(starts) - 1:
                return field, count
            number = count
            count += 1
            slots[slot, 0] = ((length + 1) << 32) | number
            slots[slot, 1] = first
            slots[slot, 2] = second
            slots[slot, 3] = third
            for byte in range(length):
                store[starts[number] + byte] = data[start + byte]
            store[starts[number] + length] = _NEWLINE
            starts[count] = starts[number] + length + 1
        numbers[field] = number
    return len(spans), count
