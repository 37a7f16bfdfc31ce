"""One job over many pieces, in this process or on an executor, with the same result."""

import math
import operator
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from relang._util.parallel import on_one_thread
from relang._util.progress import progress_bar
from relang._util.workers import ExecutorLike, Workers, workers_of

__all__ = ["ExecutorLike", "map_shards", "sum_shards"]

Piece = TypeVar("Piece")
Result = TypeVar("Result")

#: A group of pieces is at most this many times as large as the sum that it is added to.
_GROUP_GROWTH = 4


def map_shards(
    job: Callable[..., Result],
    pieces: Iterable[Iterable[str]],
    executor: ExecutorLike,
    *,
    label: str,
    progress: bool,
    keywords: Callable[[], dict[str, Any]] = dict,
) -> Iterator[Result]:
    """``job(piece)`` for each piece, in order. Only a few pieces are under way at once, so memory stays flat.

    ``keywords`` gives the job's further arguments as each piece starts, so they can depend on the results so far.
    """
    if executor is None:
        for piece in pieces:
            with progress_bar(piece, label=label, show=progress, unit="lines") as rows:
                yield job(rows, **keywords())
        return
    total = len(pieces) if isinstance(pieces, list) else None
    waiting, running = iter(pieces), deque[Any]()
    with workers_of(executor) as workers, progress_bar(label=label, show=progress, total=total, unit="shards") as bar:
        start = workers.starter(partial(on_one_thread, job))
        try:
            while True:
                most = 2 * workers.count() + 1  # Asked anew each time, since workers may join a cluster.
                while len(running) < most and (next_piece := next(waiting, None)) is not None:
                    running.append(start(next_piece, **keywords()))
                if not running:
                    return
                workers.wait([running[0]])
                if running[0].done():
                    yield running.popleft().result()
                    bar.update()
        finally:
            for future in running:
                future.cancel()


def sum_shards(
    job: Callable[[Sequence[Piece]], Any],
    finish: Callable[[Any], Result],
    pieces: Sequence[Piece],
    executor: ExecutorLike,
    *,
    label: str,
    progress: bool,
) -> Result:
    """``finish(job(pieces))``, for a job whose results for groups of pieces add up with ``+``, in any order.

    Each worker keeps one running sum, to which it adds group after group. Then the workers add their sums in pairs,
    and one of them calls ``finish``. So memory follows the size of a sum and not the number of pieces, and the caller
    gets only what ``finish`` returns.
    """
    with (
        workers_of(executor) as workers,
        progress_bar(label=label, show=progress, total=len(pieces), unit="shards") as bar,
    ):
        sums = _Sums(workers)
        try:
            given = 0
            while given < len(pieces) or sums.running or len(sums.idle) > 1:
                count = workers.count()  # Asked anew each time, since workers may join a cluster.
                while given < len(pieces) and (sums.idle or len(sums.running) < count):
                    held = sums.idle[-1].pieces if sums.idle else 0
                    size = _group_size(held, len(pieces) - given, len(pieces), count)
                    add_group = partial(on_one_thread, _add_group, job, pieces[given : given + size])
                    sums.start(add_group, inputs=1, new_pieces=size)
                    given += size
                while len(sums.idle) > 1:
                    sums.start(operator.add, inputs=2)
                bar.update(sums.wait())
            sums.start(finish, inputs=1, last=True)
            return sums.running[0].future.result()
        finally:
            for step in sums.running:
                step.future.cancel()


def _group_size(held: int, left: int, total: int, workers: int) -> int:
    """How many of the pieces that are ``left`` to add to a sum that has ``held`` of them.

    Each addition takes time in step with the whole sum, so groups are few. They start small, which leaves work for
    workers that join late, and grow until the sum has its even share. After that they help out slower workers.
    """
    to_even_share = math.ceil(total / workers) - held
    return min(max(_GROUP_GROWTH * held, 1), max(to_even_share, math.ceil(left / (2 * workers))), left)


class _Step(NamedTuple):
    """A task that gives a sum, with the number of pieces in that sum and the number that this task reads."""

    future: Any
    pieces: int
    new_pieces: int


class _Sums:
    """The sums that are being made, and those that wait to be added to. Dask frees one when its future is dropped."""

    def __init__(self, workers: Workers) -> None:
        self.workers = workers
        self.running: list[_Step] = []
        self.idle: list[_Step] = []

    def start(self, function: Callable[..., Any], *, inputs: int, new_pieces: int = 0, last: bool = False) -> None:
        """Start a function on up to ``inputs`` of the idle sums."""
        used, self.idle = self.idle[-inputs:], self.idle[:-inputs]
        future = self.workers.start_step(function, [step.future for step in used], last=last)
        self.running.append(_Step(future, sum(step.pieces for step in used) + new_pieces, new_pieces))

    def wait(self) -> int:
        """Wait a while, and give the number of pieces that were finished."""
        self.workers.wait([step.future for step in self.running])
        finished = [step for step in self.running if step.future.done()]
        for step in finished:
            self.workers.check(step.future)
            self.running.remove(step)
        self.idle += finished
        return sum(step.new_pieces for step in finished)


def _add_group(job: Callable[[Any], Any], group: Any, *earlier: Any) -> Any:
    return earlier[0] + job(group) if earlier else job(group)
