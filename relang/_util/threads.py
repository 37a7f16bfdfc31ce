"""Arithmetic whose result does not depend on the machine's number of cores."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def one_blas_thread(*, in_scipy: bool = True) -> Iterator[None]:
    """Run matrix products on one thread. With more, sums are rounded differently, and a long fit ends elsewhere.

    Work that multiplies only with NumPy can do without ``in_scipy``, and so without a slow import.
    """
    from threadpoolctl import threadpool_limits

    if in_scipy:
        import scipy.linalg  # noqa: F401 (SciPy has its own BLAS, which is limited only if it is loaded)
    with threadpool_limits(1, user_api="blas"):
        yield
