"""Stages on a Dask cluster."""

import asyncio
import ctypes
import operator
import os
import platform
import secrets
import time
import weakref
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from relang._util.stages.base import WORKING_SHARE, Handle, Handles, Stages, Task
from relang._util.workers import Workers
from relang.errors import BackendError

#: The share of a worker's memory limit that its tasks may take: Dask keeps results in 60%, and pauses at 80%.
_TASKS_SHARE = 0.2
#: A worker that is below this share of its limit can keep freed memory, and still never be paused for it.
_ROOMY_SHARE = 0.3
#: Dask pauses a worker that is short of memory until it has spilled some results. That takes seconds if it can.
_STUCK_SECONDS = 60.0
#: How long a worker may take to hear that results are no longer wanted.
_RELEASE_SECONDS = 5.0

#: The numbers of two options of glibc's ``mallopt``, and the least and the most that glibc itself gives the second.
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3
_LEAST_MMAP_THRESHOLD = 1 << 17
_MOST_MMAP_THRESHOLD = 1 << 25


class DaskStages(Stages):
    """Each value is the result of a Dask task of its own, which Dask places, sends, spills and makes again if lost."""

    handover = 500_000

    def __init__(self, workers: Workers, memory: int | None, progress: bool) -> None:
        super().__init__(workers, memory, progress)
        self._client = workers.executor
        self._futures: weakref.WeakSet[Any] = weakref.WeakSet()
        self._key_prefix = f"relang-{secrets.token_hex(8)}"

    def task_memory(self) -> int:
        def of_worker(worker: dict[str, Any]) -> float:
            room = _TASKS_SHARE * (worker["memory_limit"] or self.memory)
            if self.given_memory is not None:
                room = min(room, WORKING_SHARE * self.given_memory)
            return room / worker["nthreads"]

        return int(min(map(of_worker, self._known_workers()), default=super().task_memory()))

    def _known_workers(self) -> list[dict[str, Any]]:
        return list(self._client.scheduler_info(n_workers=-1)["workers"].values())

    def _run(self, function: Callable[..., Any], tasks: Iterable[Task], done: Callable[[], Any]) -> list[Handles]:
        # All tasks are handed over at once, so that an adaptive cluster sees how much there is to do.
        arguments, value_counts = zip(*tasks, strict=True)
        lists = self._map(partial(_call_on_worker, function), arguments)
        places = [(whole, place) for whole, count in zip(lists, value_counts, strict=True) for place in range(count)]
        values = iter(self._map(operator.getitem, places))
        del arguments, lists, places  # Dask can then free each input as soon as it has been used.
        results = [{place: next(values) for place in range(count)} for count in value_counts]
        for handles in results:
            self._futures.update(handles.values())
        for handles in results:
            self._wait_for(handles[0])
            done()
        return results

    def _map(self, function: Callable[..., Any], calls: Sequence[tuple[Any, ...]]) -> list[Any]:
        return self._client.map(function, *map(list, zip(*calls, strict=True)), pure=False, key=self._key_prefix)

    def _wait_for(self, future: Any) -> None:
        """Raise a task's error, if it has one. Dask itself would wait for ever for workers that cannot spill."""
        last_at_work = time.monotonic()
        while future.status != "finished":
            with suppress(TimeoutError):
                future.exception(_STUCK_SECONDS / 20)  # Waits for it.
            if future.status in ("error", "cancelled"):
                future.result()
            if future.done() or {worker["status"] for worker in self._known_workers()} != {"paused"}:
                last_at_work = time.monotonic()
            elif time.monotonic() - last_at_work > _STUCK_SECONDS:
                raise BackendError(
                    "every worker is out of memory and cannot move results to its disk, which may be full. "
                    "Give the workers a local_directory with more room, or a higher memory_limit"
                )

    def fetch(self, handles: Sequence[Handle]) -> list[Any]:
        from distributed import LocalCluster

        for handle in handles:
            self._wait_for(handle)
        # Straight from the workers is much faster, but other clusters may let only the scheduler reach them.
        direct = True if isinstance(self._client.cluster, LocalCluster) else None
        return self._client.gather(list(handles), direct=direct)

    def close(self) -> None:
        if self._client.status == "running":
            # Not `Client.cancel`, which can cut the client off if tasks that depend on these have been released.
            for future in list(self._futures):
                future.release()
            self._client.run(_tidy_up, self._key_prefix, on_error="ignore")


def _call_on_worker(function: Callable[..., Any], *arguments: Any) -> Any:
    from distributed import get_worker

    worker = get_worker()
    limit = worker.memory_manager.memory_limit
    _keep_freed_memory(worker, keep=not limit or worker.monitor.get_process_memory() < _ROOMY_SHARE * limit)
    return function(*arguments)


async def _tidy_up(key_prefix: str, dask_worker: Any) -> None:
    """Leave a worker as it was found. Dask removes the files that it spills to, unless it fails to fill them."""
    deadline = time.monotonic() + _RELEASE_SECONDS
    while any(str(key).startswith(key_prefix) for key in dask_worker.data):
        if time.monotonic() > deadline:
            break
        await asyncio.sleep(0.01)
    else:
        for path in Path(dask_worker.local_directory).glob(f"*/{key_prefix}*"):
            path.unlink(missing_ok=True)
    _keep_freed_memory(dask_worker, keep=False)


def _keep_freed_memory(worker: Any, *, keep: bool) -> None:
    """Let a worker reuse the memory of freed arrays, as other processes do; or go back to Dask's setting.

    A nanny starts its worker with a variable that makes glibc map fresh pages for every array, so that its size stays
    close to what it holds. Clearing those pages takes a third of the time of training.
    """
    trim_threshold = os.environ.get("MALLOC_TRIM_THRESHOLD_", "")
    has_dasks_setting = worker.nanny and trim_threshold.isdecimal() and "MALLOC_MMAP_THRESHOLD_" not in os.environ
    if not has_dasks_setting or platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_MMAP_THRESHOLD, _MOST_MMAP_THRESHOLD if keep else _LEAST_MMAP_THRESHOLD)
    libc.mallopt(_M_TRIM_THRESHOLD, 2 * _MOST_MMAP_THRESHOLD if keep else int(trim_threshold))
    if not keep:
        libc.malloc_trim(0)
