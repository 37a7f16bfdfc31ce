"""The one way that a toolkit's program is found and run."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from relang.errors import BackendError

_STDERR_TAIL = 1500


def find_program(name: str, folders: Iterable[Path] = ()) -> Path | None:
    """Look on PATH, then in ``folders``, then in relang's cache folder."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111 (never raises)
    for place in (None, *folders, cache / "relang" / "bin"):
        if found := shutil.which(name, path=place):
            return Path(found).absolute()
    return None


class Run:
    """A program that has ended, and what it wrote."""

    def __init__(self, command: Sequence[str], status: int, folder: Path) -> None:
        self.command, self.status = command, status
        self.stdout = folder / "stdout"
        self.stderr = (folder / "stderr").read_text(encoding="utf-8", errors="replace")

    def failure(self, problem: str) -> BackendError:
        """An error with the command and the end of its stderr."""
        tail = self.stderr[-_STDERR_TAIL:].strip() or "(empty)"
        program = Path(self.command[0]).name
        return BackendError(f"{program} {problem}\ncommand: {shlex.join(self.command)}\nend of stderr: {tail}")


@contextmanager
def workspace() -> Iterator[Path]:
    """A temporary folder that only this user can read, removed however the block ends."""
    try:
        with tempfile.TemporaryDirectory(prefix="relang-") as folder:
            yield Path(folder)
    except OSError as error:
        raise BackendError(f"cannot run a toolkit in {tempfile.gettempdir()} (TMPDIR): {error}") from error


def run(program: Path, arguments: Iterable[object], folder: Path) -> Run:
    """Run a program in a `workspace`, with no shell. It and its children are killed if the wait is interrupted."""
    command = [str(program), *map(str, arguments)]
    with (folder / "stdout").open("wb") as stdout, (folder / "stderr").open("wb") as stderr:
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            env=os.environ | {"LC_ALL": "C"},  # Numbers with a decimal point.
            start_new_session=True,
        )
        try:
            status = process.wait()
        finally:
            _kill(process)
    result = Run(command, status, folder)
    if status:
        raise result.failure(f"was killed by signal {-status}" if status < 0 else f"ended with status {status}")
    return result


def _kill(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
