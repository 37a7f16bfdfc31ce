"""Progress bars for long work."""

import sys
import warnings
from collections.abc import Iterable
from typing import Any


def progress_bar(
    iterable: Iterable[Any] | None = None, *, label: str, show: bool, total: int | None = None, unit: str = "it"
) -> Any:
    """A ``tqdm`` bar that appears only once the work has taken a second, and goes when it is done."""
    if "IPython" in sys.modules:
        with warnings.catch_warnings():  # A notebook without widgets gets a text bar, which needs no warning.
            warnings.filterwarnings("ignore", "IProgress not found")
            from tqdm.auto import tqdm
    else:
        from tqdm import tqdm  # tqdm.auto would give the same, after importing asyncio.

    many = total > 9999 if total else unit == "lines"
    return tqdm(iterable, label, total, leave=False, disable=not show, unit=f" {unit}", unit_scale=many, delay=1)
