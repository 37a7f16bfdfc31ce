"""Progress bars for long work."""

import warnings
from collections.abc import Iterable
from typing import Any


def progress_bar(
    iterable: Iterable[Any] | None = None, *, label: str, show: bool, total: int | None = None, unit: str = "it"
) -> Any:
    """A ``tqdm.auto`` bar that appears only once the work has taken a second, and goes when it is done."""
    with warnings.catch_warnings():  # A notebook without widgets gets a text bar, which needs no warning.
        warnings.filterwarnings("ignore", "IProgress not found")
        from tqdm.auto import tqdm

    many = total > 9999 if total else unit == "lines"
    return tqdm(iterable, label, total, leave=False, disable=not show, unit=f" {unit}", unit_scale=many, delay=1)
