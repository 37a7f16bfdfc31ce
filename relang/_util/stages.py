"""Work in stages, whose tasks take each other's results, which together may be far larger than memory.

A task returns a list of values. The caller gets a *handle* for each, which it can `fetch` or give to later tasks, alone
or in a list. A value is freed when its handle is dropped.
"""

import operator
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from relang._util.memory import spare_memory
from relang._util.parallel import on_one_thread, thread_count
from relang._util.progress import progress_bar
from relang._util.store import SavedValues, Store, Stored
from relang._util.workers import DaskWorkers, ExecutorLike, ProcessWorkers, Workers, workers_of

Handle: TypeAlias = Any
#: The handles of one task's values. ``pop(place)`` takes out the one for a place in its list.
Handles: TypeAlias = Any

#: The share of the memory that is for the tasks at work. The rest keeps results off the disk.
_WORKING_SHARE = 0.75
#: The share of a Dask worker's memory limit that its tasks may take: Dask keeps results in 60%, and pauses at 80%.
_DASK_WORKING_SHARE = 0.2


class Task(NamedTuple):
    """The arguments of one call, and how many values it returns."""

    arguments: tuple[Any, ...]
    values: int


class Stages(ABC):
    """Runs tasks on some ``workers``, and keeps their results. ``memory`` is the bytes that the job may take."""

    #: About how many nanoseconds it costs to hand over one value, whatever its size.
    handover: int

    def __init__(self, workers: Workers, memory: int | None, progress: bool) -> None:
        self.workers = workers
        self.memory = spare_memory() if memory is None else memory
        self.memory_was_given = memory is not None
        self._progress = progress

    def task_memory(self) -> int:
        """The bytes that one task may take while every worker is busy."""
        return int(_WORKING_SHARE * self.memory / self.workers.count())

    def run(
        self, label: str, function: Callable[..., Sequence[Any]], tasks: Iterable[Task], total: int
    ) -> list[Handles]:
        """Run ``total`` tasks to their end. Each gets values for its handles, and an iterable for a list of them."""
        with progress_bar(label=label, show=self._progress, total=total, unit="parts") as bar:
            return self._run(partial(on_one_thread, function), tasks, bar.update)

    @abstractmethod
    def _run(self, function: Callable[..., Any], tasks: Iterable[Task], done: Callable[[], Any]) -> list[Handles]: ...

    @abstractmethod
    def fetch(self, handles: Sequence[Handle]) -> list[Any]:
        """The values of some handles."""

    @abstractmethod
    def close(self) -> None:
        """End the tasks, and remove their results."""


class LocalStages(Stages):
    """Any ``concurrent.futures`` executor, with the results in this machine's memory and temporary files."""

    handover = 20_000

    def __init__(self, workers: Workers, memory: int | None, progress: bool) -> None:
        super().__init__(workers, memory, progress)
        self.store = Store(int((1 - _WORKING_SHARE) * self.memory))
        self._running: dict[Future[Any], int] = {}  # Each task's place in its stage.

    def _run(self, function: Callable[..., Any], tasks: Iterable[Task], done: Callable[[], Any]) -> list[Handles]:
        results: list[Handles] = []

        def finish_some() -> None:
            for future in wait(self._running, return_when="FIRST_COMPLETED").done:
                results[self._running.pop(future)] = self._handles(future.result())
                done()

        for task in tasks:
            while len(self._running) >= self.workers.count():
                finish_some()
            self._running[self._start(function, task.arguments)] = len(results)
            results.append(None)
        while self._running:
            finish_some()
        return results

    def _start(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Future[Any]:
        executor = self.workers.executor
        if isinstance(self.workers, ProcessWorkers):  # Processes pass their results on in files.
            return executor.submit(_call_and_save, function, arguments, self.store.folder())
        if isinstance(executor, ThreadPoolExecutor):
            return executor.submit(lambda: self.store.keep(function(*_loaded(arguments, iter))))
        return executor.submit(function, *_loaded(arguments, list))  # Its workers may be on other machines.

    def _handles(self, result: Any) -> Handles:
        if isinstance(self.workers, ProcessWorkers):
            return self.store.adopt(result)
        return result if isinstance(self.workers.executor, ThreadPoolExecutor) else self.store.keep(result)

    def fetch(self, handles: Sequence[Handle]) -> list[Any]:
        return [handle.load() for handle in handles]

    def close(self) -> None:
        try:
            wait([future for future in self._running if not future.cancel()])  # They may be writing files.
        finally:
            self.store.close()


def _loaded(arguments: tuple[Any, ...], gather: Callable[[Iterable[Any]], Any]) -> Iterator[Any]:
    for argument in arguments:
        if isinstance(argument, list) and argument and isinstance(argument[0], Stored):
            yield gather(handle.load() for handle in argument)
        else:
            yield argument.load() if isinstance(argument, Stored) else argument


def _call_and_save(function: Callable[..., Any], arguments: tuple[Any, ...], folder: str) -> SavedValues:
    return SavedValues.write(function(*_loaded(arguments, iter)), folder)


class _DaskStages(Stages):
    """Each value is the result of a Dask task of its own, which Dask places, sends, spills and makes again if lost."""

    handover = 500_000

    def __init__(self, workers: Workers, memory: int | None, progress: bool) -> None:
        super().__init__(workers, memory, progress)
        self._client = workers.executor
        self._futures: weakref.WeakSet[Any] = weakref.WeakSet()

    def task_memory(self) -> int:
        def of_worker(worker: dict[str, Any]) -> float:
            own = _DASK_WORKING_SHARE * (worker["memory_limit"] or self.memory)
            return (min(own, _WORKING_SHARE * self.memory) if self.memory_was_given else own) / worker["nthreads"]

        known = self._client.scheduler_info()["workers"].values()
        return int(min(map(of_worker, known), default=super().task_memory()))

    def _run(self, function: Callable[..., Any], tasks: Iterable[Task], done: Callable[[], Any]) -> list[Handles]:
        # All tasks are handed over at once, so that an adaptive cluster sees how much there is to do.
        arguments, value_counts = zip(*tasks, strict=True)
        lists = self._client.map(function, *map(list, zip(*arguments, strict=True)), pure=False, key="relang")
        pairs = [(whole, place) for whole, count in zip(lists, value_counts, strict=True) for place in range(count)]
        values = iter(self._client.map(operator.getitem, *map(list, zip(*pairs, strict=True)), pure=False))
        del arguments, lists, pairs  # Dask can then free each input as soon as it has been used.
        results = [{place: next(values) for place in range(count)} for count in value_counts]
        for handles in results:
            self._futures.update(handles.values())
        for handles in results:
            if error := handles[0].exception():
                raise error
            done()
        return results

    def fetch(self, handles: Sequence[Handle]) -> list[Any]:
        from distributed import LocalCluster

        # Straight from the workers is much faster, but other clusters may let only the scheduler reach them.
        direct = True if isinstance(self._client.cluster, LocalCluster) else None
        return self._client.gather(list(handles), direct=direct)

    def close(self) -> None:
        if self._client.status == "running":
            self._client.cancel(list(self._futures))


@contextmanager
def stages_on(executor: ExecutorLike, memory: int | None, progress: bool) -> Iterator[Stages]:
    """The `Stages` for an ``executor=`` argument; for ``None``, on threads. Nothing is left however the block ends."""
    with ExitStack() as stack:
        if executor is None:
            executor = stack.enter_context(ThreadPoolExecutor(thread_count()))
        workers = stack.enter_context(workers_of(executor))
        kind = _DaskStages if isinstance(workers, DaskWorkers) else LocalStages
        yield stack.enter_context(closing(kind(workers, memory, progress)))
