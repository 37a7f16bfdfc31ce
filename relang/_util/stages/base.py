"""What every kind of `Stages` does."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeAlias

from relang._util.memory import spare_memory
from relang._util.parallel import on_one_thread
from relang._util.progress import progress_bar
from relang._util.workers import Workers

Handle: TypeAlias = Any
#: The handles of one task's values. ``pop(place)`` takes out the one for a place in its list.
Handles: TypeAlias = Any

#: The share of the memory that is for the tasks at work. The rest keeps results off the disk.
WORKING_SHARE = 0.75


class Task(NamedTuple):
    """The arguments of one call, and how many values it returns."""

    arguments: tuple[Any, ...]
    values: int


class Stages(ABC):
    """Runs tasks on some ``workers``, and keeps their results."""

    #: About how many nanoseconds it costs to hand over one value, whatever its size.
    handover: int

    def __init__(self, workers: Workers, memory: int | None, progress: bool) -> None:
        self.workers = workers
        self.given_memory = memory
        self._progress = progress

    @cached_property
    def memory(self) -> int:
        """The bytes that the job may take. The default is found at first use, so what was read before is counted."""
        return self.given_memory or spare_memory()

    def task_memory(self) -> int:
        """The bytes that one task may take while every worker is busy."""
        return int(WORKING_SHARE * self.memory / self.workers.count())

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
