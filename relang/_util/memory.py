"""How much memory a job may take."""

import re
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import NamedTuple

from relang.errors import OptionError

_UNITS = {"": 1, "k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}
_SIZE = re.compile(r"(\d+(?:\.\d*)?|\.\d+) *(?:([kmgt])i?)?b?")
#: Less than this is taken for a slip, such as 500 for "500M".
_LEAST = 2**20


class _ControlGroupFiles(NamedTuple):
    """Where Linux keeps the memory of a container or a batch job. ``totals`` starts some rows of ``memory.stat``."""

    top: str
    limit: str
    usage: str
    totals: str


#: By the name of the controller, in versions 2 and 1 of control groups.
_CONTROL_GROUPS = {
    "": _ControlGroupFiles("sys/fs/cgroup", "memory.max", "memory.current", ""),
    "memory": _ControlGroupFiles("sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}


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
    free = [psutil.virtual_memory().available, *_room_in_control_groups(root)]
    if hasattr(process, "rlimit"):
        address_space, _ = process.rlimit(psutil.RLIMIT_AS)  # As set by `ulimit -v`.
        if address_space != psutil.RLIM_INFINITY:
            free.append(address_space - process.memory_info().vms)
    return max(min(free) // 2, 32 * _LEAST)


def _room_in_control_groups(root: Path) -> list[int]:
    """What is free in this process's control group and in those above it, where they have a limit."""
    rooms = []
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controller, group = line.split(":", 2)
            if files := _CONTROL_GROUPS.get(controller):
                own = Path(group.lstrip("/"))
                for folder in (own, *own.parents):
                    with suppress(OSError, ValueError):  # There is no such file, or it says "max".
                        rooms.append(_room(root / files.top / folder, files))
    return rooms


def _room(folder: Path, files: _ControlGroupFiles) -> int:
    """The limit, less what all of the group's processes use. Cached files give way to them, so those count as free."""
    room = int((folder / files.limit).read_text())
    with suppress(OSError):  # Some sandboxes give only the limit.
        room -= int((folder / files.usage).read_text())
        rows = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
        room += sum(int(rows.get(files.totals + cache, 0)) for cache in ("active_file", "inactive_file"))
    return room
