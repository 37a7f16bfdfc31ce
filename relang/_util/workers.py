"""One interface to the kinds of executor: how many tasks can run, how one is started, and where its result stays."""

import concurrent.futures
import os
import pickle
import tempfile
import warnings
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

from relang.errors import BackendError, OptionError

#: A ``concurrent.futures.Executor``, a Dask ``Client``, or ``None`` for this process.
ExecutorLike: TypeAlias = Any

#: Seconds between looks for workers that have joined a cluster.
_POLL_SECONDS = 0.25


class Workers:
    """An executor that takes functions and values as they are, such as a pool of threads."""

    #: The errors by which the executor says that its workers died.
    deaths: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def __init__(self, executor: Any) -> None:
        self.executor = executor

    def count(self) -> int:
        """About how many tasks can run at once just now; at least 1."""
        return getattr(self.executor, "_max_workers", None) or os.cpu_count() or 1

    def starter(self, job: Callable[..., Any]) -> Callable[..., Any]:
        """A function that starts ``job`` on some arguments and gives a future. The job may be large, as a model is."""
        return lambda *arguments, **keywords: self.executor.submit(job, *arguments, **keywords)

    def start_step(self, step: Callable[..., Any], inputs: Collection[Any], *, last: bool = False) -> Any:
        """Start ``step`` on the results of earlier steps, given as their finished futures, which are not used again.

        Only the ``last`` step's result is for the caller. The others stay with the workers, if the executor allows it.
        """
        return self.executor.submit(step, *(future.result() for future in inputs))

    def wait(self, futures: Collection[Any]) -> None:
        """Return when one of the futures is done, or sooner if `count` may have changed."""
        concurrent.futures.wait(futures, return_when="FIRST_COMPLETED")

    def check(self, future: Any) -> None:
        """Raise the error of a finished task, if it had one, without fetching its result."""
        if error := future.exception():
            raise error

    def close(self) -> None:
        """Remove what the steps left behind."""


class _ProcessPool(Workers):
    """Processes on this machine. They cannot reach each other, so steps pass on their results in temporary files."""

    _folder: tempfile.TemporaryDirectory[str] | None = None

    def starter(self, job: Callable[..., Any]) -> Callable[..., Any]:
        packed = _pack(job)
        return lambda *arguments, **keywords: self.executor.submit(_call_packed, packed, *arguments, **keywords)

    def start_step(self, step: Callable[..., Any], inputs: Collection[Any], *, last: bool = False) -> Any:
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="relang-", ignore_cleanup_errors=True)
        files = [future.result() for future in inputs]
        return self.executor.submit(_step_on_files, _pack(step), files, None if last else self._folder.name)

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()


class _Dask(Workers):
    """A Dask cluster. Everything is a task or a task's result, so the work of a worker that dies is done again."""

    def __init__(self, executor: Any) -> None:
        from distributed import KilledWorker

        super().__init__(executor)
        self.deaths = (KilledWorker,)

    def count(self) -> int:
        return max(sum(self.executor.nthreads().values()), 1)

    def starter(self, job: Callable[..., Any]) -> Callable[..., Any]:
        shared = self._submit(pickle.loads, _pack(job))  # As a task's result, the job goes to each worker once.
        # As bytes, the arguments are not searched line by line for Dask's own keys.
        return lambda *arguments, **keywords: self._submit(_call_on_packed, shared, pickle.dumps((arguments, keywords)))

    def start_step(self, step: Callable[..., Any], inputs: Collection[Any], *, last: bool = False) -> Any:
        return self._submit(_call_packed, _pack(step), *inputs)

    def wait(self, futures: Collection[Any]) -> None:
        from distributed import wait

        with suppress(TimeoutError):
            wait(list(futures), _POLL_SECONDS, "FIRST_COMPLETED")

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        # Dask suggests scattering large arguments, but scattered data is lost with the worker that holds it.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.executor.submit(function, *arguments, pure=False)


@contextmanager
def workers_of(executor: ExecutorLike) -> Iterator[Workers]:
    """The `Workers` for an ``executor=`` argument. Their death becomes an error that says what to do."""
    if isinstance(executor, Executor):
        workers = _ProcessPool(executor) if isinstance(executor, ProcessPoolExecutor) else Workers(executor)
    elif hasattr(executor, "nthreads"):
        workers = _Dask(executor)
    else:
        raise OptionError(f"executor= takes a concurrent.futures.Executor or a Dask Client, not {executor!r:.60}")
    try:
        yield workers
    except workers.deaths as error:
        raise BackendError(
            "a worker died. Usually memory ran out: use fewer workers, or give each more. A script that starts "
            f"processes also needs `if __name__ == '__main__':` around its work ({error})"
        ) from error
    finally:
        workers.close()


def _pack(function: Callable[..., Any]) -> bytes:
    """A function as bytes. Unlike pickle, cloudpickle can send a lambda, or a function from a notebook."""
    import cloudpickle

    try:
        return cloudpickle.dumps(function)
    except (pickle.PicklingError, TypeError, ValueError, RuntimeError) as error:
        raise OptionError(
            f"the work cannot be sent to another process ({error}). If tokenizer= is a function, let it make such "
            f"objects when it is called, or use a ThreadPoolExecutor"
        ) from error


def _call_packed(function: bytes, /, *arguments: Any, **keywords: Any) -> Any:
    return pickle.loads(function)(*arguments, **keywords)


def _call_on_packed(function: Callable[..., Any], packed: bytes) -> Any:
    arguments, keywords = pickle.loads(packed)
    return function(*arguments, **keywords)


def _step_on_files(step: bytes, files: list[Path], folder: str | None) -> Any:
    """Run a step on the contents of files that earlier steps wrote. Its result goes to a file in ``folder``, if any."""
    result = _call_packed(step, *map(_take, files))
    if folder is None:
        return result
    try:
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
            pickle.dump(result, file, pickle.HIGHEST_PROTOCOL)
    except OSError as error:
        raise BackendError(f"a worker cannot write to {folder} (TMPDIR): {error}") from error
    return Path(file.name)


def _take(path: Path) -> Any:
    with path.open("rb") as file:
        value = pickle.load(file)
    path.unlink()
    return value
