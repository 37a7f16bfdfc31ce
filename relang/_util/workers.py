"""One interface to the kinds of executor: how many tasks can run, and how a value gets to them."""

import os
import pickle
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeAlias

from relang.errors import BackendError, OptionError

#: A ``concurrent.futures.Executor``, a Dask ``Client``, or ``None`` for this process.
ExecutorLike: TypeAlias = Any


class Workers:
    """An executor that takes functions and values as they are, such as a pool of threads."""

    #: The errors by which the executor says that its workers died.
    deaths: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def __init__(self, executor: Any) -> None:
        self.executor = executor

    def count(self) -> int:
        """About how many tasks can run at once just now; at least 1."""
        return getattr(self.executor, "_max_workers", None) or os.cpu_count() or 1

    def share(self, value: Any) -> Any:
        """An argument that tasks receive as ``value``, which may be large, as a model is, or hold a lambda."""
        return value

    def starter(self, job: Callable[..., Any]) -> Callable[..., Any]:
        """A function that starts ``job`` on some arguments, and gives a future."""
        shared = self.share(job)
        return lambda *arguments, **keywords: self.executor.submit(_call, shared, arguments, keywords)


class ProcessWorkers(Workers):
    """A pool of processes on this machine."""

    def share(self, value: Any) -> Any:
        return _Packed(value)


class DaskWorkers(Workers):
    """A Dask cluster. Everything is a task or a task's result, so the work of a worker that dies is done again."""

    def __init__(self, executor: Any) -> None:
        from distributed import KilledWorker

        super().__init__(executor)
        self.deaths = (KilledWorker,)

    def count(self) -> int:
        return max(sum(self.executor.nthreads().values()), 1)

    def share(self, value: Any) -> Any:
        # As a task's result, the value goes to each worker once. As bytes, it is not searched for Dask's own keys.
        return self._submit(pickle.loads, _Packed(value).data)

    def starter(self, job: Callable[..., Any]) -> Callable[..., Any]:
        shared = self.share(job)
        return lambda *arguments, **keywords: self._submit(_call_pickled, shared, pickle.dumps((arguments, keywords)))

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        # Dask suggests scattering large arguments, but scattered data is lost with the worker that holds it.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.executor.submit(function, *arguments, pure=False)


@contextmanager
def workers_of(executor: ExecutorLike) -> Iterator[Workers]:
    """The `Workers` for an ``executor=`` argument. Their death becomes an error that says what to do."""
    if isinstance(executor, Executor):
        workers = ProcessWorkers(executor) if isinstance(executor, ProcessPoolExecutor) else Workers(executor)
    elif hasattr(executor, "nthreads"):
        workers = DaskWorkers(executor)
    else:
        raise OptionError(f"executor= takes a concurrent.futures.Executor or a Dask Client, not {executor!r:.60}")
    try:
        yield workers
    except workers.deaths as error:
        raise BackendError(
            "a worker died. Usually memory ran out: use fewer workers, or give each more. A script that starts "
            f"processes also needs `if __name__ == '__main__':` around its work ({error})"
        ) from error


class _Packed:
    """Unpickles as the value that it was given, which may hold a lambda or a function from a notebook."""

    def __init__(self, value: Any) -> None:
        import cloudpickle

        try:
            self.data = cloudpickle.dumps(value)
        except (pickle.PicklingError, TypeError, ValueError, RuntimeError) as error:
            raise OptionError(
                f"the work cannot be sent to another process ({error}). If tokenizer= is a function, let it make such "
                f"objects when it is called, or use a ThreadPoolExecutor"
            ) from error

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (self.data,)


def _call(function: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    return function(*arguments, **keywords)


def _call_pickled(function: Callable[..., Any], call: bytes) -> Any:
    return _call(function, *pickle.loads(call))
