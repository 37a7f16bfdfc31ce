"""Timing and memory for the benchmarks."""

import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass
class Measurement:
    """Seconds of wall time and of CPU time (child processes included), and the process's peak memory so far."""

    wall: float = 0.0
    cpu: float = 0.0
    peak_mb: float = 0.0


def cpu_seconds() -> float:
    """The CPU time so far of this process and of its children that have ended."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def peak_mb(usage: resource.struct_rusage | None = None) -> float:
    """The most memory that a process has held; by default, this one."""
    usage = usage or resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


@contextmanager
def measure(label: str) -> Iterator[Measurement]:
    """Time a block and print a line about it. The measurement is filled in when the block ends."""
    result, wall, cpu = Measurement(), time.perf_counter(), cpu_seconds()
    yield result
    result.wall, result.cpu, result.peak_mb = time.perf_counter() - wall, cpu_seconds() - cpu, peak_mb()
    print(f"{label}: {result.wall:.2f} s wall, {result.cpu:.2f} s CPU, peak {result.peak_mb:,.0f} MB", flush=True)
