"""One job over many pieces, in this process or on an executor, with the same results in the same order."""

import os
import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from typing import Any, TypeAlias, TypeVar

from relang._util.progress import progress_bar
from relang.errors import OptionError

#: A ``concurrent.futures.Executor``, a Dask ``Client``, or ``None`` for this process.
ExecutorLike: TypeAlias = Any

Result = TypeVar("Result")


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
    submit, workers = _submitter(job, executor)
    running: deque[Any] = deque()
    try:
        total = len(pieces) if isinstance(pieces, list) else None
        with progress_bar(label=label, show=progress, total=total, unit="shards") as bar:
            for piece in pieces:
                running.append(submit(piece, keywords()))
                if len(running) > 2 * workers:
                    yield running.popleft().result()
                    bar.update()
            while running:
                yield running.popleft().result()
                bar.update()
    finally:
        for future in running:
            future.cancel()


def _submitter(job: Callable[..., Any], executor: ExecutorLike) -> tuple[Callable[[Any, dict[str, Any]], Any], int]:
    """A function that starts ``job`` on a piece, and about how many pieces can run at once."""
    if isinstance(executor, Executor):
        workers = getattr(executor, "_max_workers", None) or os.cpu_count() or 1
        return lambda piece, keywords: executor.submit(job, piece, **keywords), workers
    if not hasattr(executor, "nthreads"):
        raise OptionError(f"executor= takes a concurrent.futures.Executor or a Dask Client, not {executor!r:.60}")
    import cloudpickle  # Comes with Dask.

    def send(function: Callable[..., Any], *arguments: Any) -> Any:
        # Dask suggests scattering large arguments, but scattered data is lost with the worker that holds it.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return executor.submit(function, *arguments, pure=False)

    # As a task's result, the job goes to each worker once, and is made again if they all die.
    shared = send(pickle.loads, cloudpickle.dumps(job))
    # As bytes, a piece is not searched line by line for Dask's own keys.
    return lambda *task: send(_run, shared, pickle.dumps(task)), max(sum(executor.nthreads().values()), 1)


def _run(job: Callable[..., Result], task: bytes) -> Result:
    piece, keywords = pickle.loads(task)
    return job(piece, **keywords)
