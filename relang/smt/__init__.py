"""Phrase-based translation into a low-resource language, helped by its relatives. Needs the extra ``smt``."""

from importlib.util import find_spec

from relang.errors import BackendError

if _missing := [name for name in ("numba", "sacrebleu") if find_spec(name) is None]:
    raise BackendError(
        f"relang.smt needs {' and '.join(_missing)}. Install relang with its extra 'smt': in its source folder, "
        'run pip install ".[smt]"'
    )

from relang.smt.comparison import compare
from relang.smt.system import System, load
from relang.smt.training import train

__all__ = ["System", "compare", "load", "train"]
