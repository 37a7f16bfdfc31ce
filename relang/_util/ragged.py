"""Many short runs of integers, such as sentences or phrases, held in three arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from relang._util.arrays import offsets, ranges
from relang._util.jit import kernel
from relang._util.types import Bools, Floats, Ints


@dataclass(frozen=True)
class Ragged:
    """Run ``i`` is ``values[starts[i]:starts[i] + lengths[i]]``. Runs may overlap, so a phrase is never copied."""

    values: Ints
    starts: Ints
    lengths: Ints

    @classmethod
    def end_to_end(cls, values: Ints, lengths: Ints) -> "Ragged":
        """The runs of these lengths that follow one another in ``values``."""
        return cls(values, offsets(lengths)[:-1], lengths)

    @classmethod
    def of(cls, runs: Sequence[Sequence[int]]) -> "Ragged":
        """The runs given as lists."""
        lengths = np.fromiter(map(len, runs), np.int32, len(runs))
        return cls.end_to_end(np.fromiter(chain.from_iterable(runs), np.int32), lengths)

    @classmethod
    def matching(cls, keys: Ints, values: Ints, wanted: Ints) -> "Ragged":
        """For each wanted key, the ``values`` that have it, given their sorted ``keys``."""
        starts = np.searchsorted(keys, wanted)
        return cls(values, starts, np.searchsorted(keys, wanted, side="right") - starts)

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[Ints]:
        for start, length in zip(self.starts.tolist(), self.lengths.tolist(), strict=True):
            yield self.values[start : start + length]

    def __getitem__(self, rows: Ints | Bools | slice) -> "Ragged":
        return Ragged(self.values, self.starts[rows], self.lengths[rows])

    @property
    def bounds(self) -> Ints:
        """Where each run starts, and the last ends, once they are laid end to end."""
        return offsets(self.lengths)

    def owners(self) -> Ints:
        """For each value of the runs laid end to end, the number of its run."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def flat(self) -> Ints:
        """The runs laid end to end."""
        return self.values[ranges(self.starts, self.lengths)]

    def sums(self, amounts: Floats | Ints | Bools) -> Floats:
        """The total over each run of ``amounts``, which has an entry for each of ``values``."""
        running = np.concatenate([[0.0], np.cumsum(amounts, dtype=np.float64)])
        return running[self.starts + self.lengths] - running[self.starts]

    def expand(self, parts: "Ragged") -> "Ragged":
        """These runs with each value ``v`` replaced by the whole run ``v`` of ``parts``."""
        chosen = parts[self.flat()]
        return Ragged.end_to_end(chosen.flat(), np.diff(chosen.bounds[self.bounds]))

    def hashes(self) -> Ints:
        """A 64-bit number that stands for each run's content."""
        hashes = np.empty(len(self), np.int64)
        values = self.values.astype(np.int32, copy=False)
        starts = self.starts.astype(np.int64, copy=False)
        _hash_runs(values, np.ascontiguousarray(starts), self.lengths.astype(np.int32), hashes)
        return hashes


@kernel
def mix(state: int, value: int) -> int:
    """Fold ``value`` into a 64-bit hash."""
    state = (state + value + 1) * 0x2545F4914F6CDD1D
    state = (state ^ ((state >> 32) & 0xFFFFFFFF)) * 0x5851F42D4C957F2D
    return state ^ ((state >> 32) & 0xFFFFFFFF)


@kernel
def _hash_runs(values: Ints, starts: Ints, lengths: Ints, hashes: Ints) -> None:
    for run in range(len(starts)):
        state = 0
        for position in range(starts[run], starts[run] + lengths[run]):
            state = mix(state, values[position])
        hashes[run] = state
