"""One job over many pieces, in this process or on an executor, with the same result."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from relang._util.parallel import on_one_thread
from relang._util.progress import progress_bar
from relang._util.workers import ExecutorLike, workers_of

__all__ = ["ExecutorLike", "map_shards"]

Result = TypeVar("Result")

#: Seconds between looks for workers that have joined a cluster.
_POLL_SECONDS = 0.25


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
    waiting = iter(pieces)
    running: deque[Any] = deque()
    with workers_of(executor) as workers, progress_bar(label=label, show=progress, total=total, unit="shards") as bar:
        start = workers.starter(partial(on_one_thread, job))
        try:
            while True:
                most = 2 * workers.count() + 1  # Asked anew each time, since workers may join a cluster.
                while len(running) < most and (next_piece := next(waiting, None)) is not None:
                    running.append(start(next_piece, **keywords()))
                if not running:
                    return
                with suppress(TimeoutError):
                    running[0].exception(_POLL_SECONDS)  # Waits for it.
                if running[0].done():
                    yield running.popleft().result()
                    bar.update()
        finally:
            for future in running:
                future.cancel()
