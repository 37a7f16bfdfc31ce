"""The kind of `Stages` for each kind of executor."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

from relang._util.parallel import thread_count
from relang._util.stages.base import Stages
from relang._util.stages.cluster import DaskStages
from relang._util.stages.local import LocalStages, ProcessStages, ThreadStages
from relang._util.workers import DaskWorkers, ExecutorLike, Workers, workers_of


@contextmanager
def stages_on(executor: ExecutorLike, memory: int | None, progress: bool) -> Iterator[Stages]:
    """The `Stages` for an ``executor=`` argument; for ``None``, on threads. Nothing is left however the block ends."""
    with ExitStack() as stack:
        if executor is None:
            executor = stack.enter_context(ThreadPoolExecutor(thread_count()))
        workers = stack.enter_context(workers_of(executor))
        yield stack.enter_context(closing(_kind(workers)(workers, memory, progress)))


def _kind(workers: Workers) -> type[Stages]:
    if isinstance(workers, DaskWorkers):
        return DaskStages
    if isinstance(workers.executor, ProcessPoolExecutor):
        return ProcessStages
    return ThreadStages if isinstance(workers.executor, ThreadPoolExecutor) else LocalStages
