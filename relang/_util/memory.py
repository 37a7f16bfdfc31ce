"""How much memory a job may take."""

import re
from contextlib import suppress
from numbers import Real
from pathlib import Path

from relang.errors import OptionError

_UNITS = {"": 1, "k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}
_SIZE = re.compile(r"(\d+(?:\.\d*)?|\.\d+) *(?:([kmgt])i?)?b?")
#: Less than this is taken for a slip, such as 500 for "500M".
_LEAST = 2**20
#: Where Linux keeps the memory limit of a container or a batch job, in versions 2 and 1 of its control groups.
_CONTROL_GROUPS = {"": ("sys/fs/cgroup", "memory.max"), "memory": ("sys/fs/cgroup/memory", "memory.limit_in_bytes")}


def parse_memory(memory: object) -> int:
    """The bytes that ``memory=`` stands for.

    Examples
    --------
    >>> parse_memory("1.5G"), parse_memory("500 MB"), parse_memory(2**20)
    (1610612736, 524288000, 1048576)
    """
    size = 0.0
    if isinstance(memory, str) and (match := _SIZE.fullmatch(memory.strip().lower())):
        size = float(match[1]) * _UNITS[match[2] or ""]
    elif isinstance(memory, Real):
        size = float(memory)
    if not _LEAST <= size < float("inf"):
        raise OptionError(f"memory= takes a size from 1M up, such as '500M' or '4G', or its bytes, not {memory!r}")
    return int(size)


def spare_memory(root: Path = Path("/")) -> int:
    """Half of the bytes that this process could still take. The rest is for its words and for other programs."""
    import psutil

    process = psutil.Process()
    used = process.memory_info()
    free = [psutil.virtual_memory().available, *(limit - used.rss for limit in _control_group_limits(root))]
    if hasattr(process, "rlimit"):
        address_space, _ = process.rlimit(psutil.RLIMIT_AS)  # As set by `ulimit -v`.
        if address_space != psutil.RLIM_INFINITY:
            free.append(address_space - used.vms)
    return max(min(free) // 2, 32 * _LEAST)


def _control_group_limits(root: Path) -> list[int]:
    """The limits of this process's control group and of those above it."""
    limits = []
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controller, group = line.split(":", 2)
            if controller in _CONTROL_GROUPS:
                top, name = _CONTROL_GROUPS[controller]
                own = Path(group.lstrip("/"))
                for folder in (own, *own.parents):
                    with suppress(OSError, ValueError):  # There is no such file, or it says "max".
                        limits.append(int((root / top / folder / name).read_text()))
    return limits
