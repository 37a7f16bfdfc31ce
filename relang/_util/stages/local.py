"""Stages whose results are kept on this machine, in memory and in temporary files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from functools import cached_property
from typing import Any

from relang._util.stages.base import WORKING_SHARE, Handle, Handles, Stages, Task
from relang._util.store import SavedValues, Store, Stored
from relang._util.workers import Workers


class LocalStages(Stages):
    """Any ``concurrent.futures`` executor. Its workers may be on other machines, so values go through this process."""

    handover = 20_000

    def __init__(self, workers: Workers, memory: int | None, progress: bool) -> None:
        super().__init__(workers, memory, progress)
        self._running: dict[Future[Any], int] = {}  # Each task's place in its stage.

    @cached_property
    def store(self) -> Store:
        return Store(int((1 - WORKING_SHARE) * self.memory))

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
        return self.workers.executor.submit(function, *_loaded(arguments, list))

    def _handles(self, result: Any) -> Handles:
        return self.store.keep(result)

    def fetch(self, handles: Sequence[Handle]) -> list[Any]:
        return [handle.load() for handle in handles]

    def close(self) -> None:
        try:
            wait([future for future in self._running if not future.cancel()])  # They may be writing files.
        finally:
            self.store.close()


class ThreadStages(LocalStages):
    """A pool of threads, which load and keep values themselves."""

    def _start(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Future[Any]:
        keep = self.store.keep
        return self.workers.executor.submit(lambda: keep(function(*_loaded(arguments, iter))))

    def _handles(self, result: Any) -> Handles:
        return result


class ProcessStages(LocalStages):
    """A pool of processes, which pass their results on in files."""

    def _start(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Future[Any]:
        return self.workers.executor.submit(_call_and_save, function, arguments, self.store.folder())

    def _handles(self, result: Any) -> Handles:
        return self.store.adopt(result)


def _loaded(arguments: tuple[Any, ...], gather: Callable[[Iterable[Any]], Any]) -> Iterator[Any]:
    for argument in arguments:
        if isinstance(argument, list) and argument and isinstance(argument[0], Stored):
            yield gather(handle.load() for handle in argument)
        else:
            yield argument.load() if isinstance(argument, Stored) else argument


def _call_and_save(function: Callable[..., Any], arguments: tuple[Any, ...], folder: str) -> SavedValues:
    return SavedValues.write(function(*_loaded(arguments, iter)), folder)
