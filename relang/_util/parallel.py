"""Threads for work that releases the GIL: compiled kernels, sorting and checksums."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from itertools import chain, islice
from typing import Any, TypeVar

Item = TypeVar("Item")
Output = TypeVar("Output")

#: Each thread holds a piece of work in memory, and a single thread reads the input for all of them.
_MAX_THREADS = 4
_most_threads = ContextVar("most_threads", default=_MAX_THREADS)


def on_one_thread(function: Callable[..., Output], /, *arguments: Any, **keywords: Any) -> Output:
    """Call a function and let it start no threads. For an executor's task, since other tasks use the other cores."""
    token = _most_threads.set(1)
    try:
        return function(*arguments, **keywords)
    finally:
        _most_threads.reset(token)


def thread_count() -> int:
    """How many threads to use: one for each core, or ``NUMBA_NUM_THREADS``."""
    import numba  # Here, so that a command without kernels need not load it.

    return min(numba.config.NUMBA_NUM_THREADS, _most_threads.get())  # type: ignore[attr-defined]


def thread_map(function: Callable[[Item], Output], items: Iterable[Item], *, in_turn: bool = False) -> Iterator[Output]:
    """Like ``map``, on `thread_count` threads. Only a few items are read ahead.

    With ``in_turn``, one thread makes all the calls, in order, while the caller's produces the next items.
    """
    items = iter(items)
    head = list(islice(items, 2))
    threads = thread_count()
    if len(head) < 2 or threads == 1:
        yield from map(function, chain(head, items))
        return
    yield from pool_map(function, chain(head, items), 1 if in_turn else threads)


def pool_map(function: Callable[[Item], Output], items: Iterable[Item], threads: int) -> Iterator[Output]:
    """Like ``map``, on a pool of this many threads.

    Only a few calls are under way at once, so that memory stays flat and Ctrl-C is not kept waiting.
    """
    running: deque[Future[Output]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def in_pieces(function: Callable[[slice], object], length: int, size: int) -> None:
    """Call a function on consecutive slices of ``range(length)``, on several threads if there are several."""
    if length <= size:
        function(slice(0, length))
    else:
        pieces = (slice(start, min(start + size, length)) for start in range(0, length, size))
        deque(thread_map(function, pieces), maxlen=0)
