"""The one way that another program is found and run: with an argument list and no shell, and never left running."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from relang.errors import BackendError

#: How many characters from the end of a program's stderr go into an error message.
_STDERR_TAIL = 1500
#: The statuses of a program that got SIGKILL, by itself and under a shell script. Linux sends it when memory runs out.
_KILLED = (-9, 128 + 9)


def find_program(name: str, folders: Iterable[Path] = ()) -> Path | None:
    """Look on PATH, then in ``folders``, then in relang's cache folder."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111 (never raises)
    for place in (None, *folders, cache / "relang" / "bin"):
        if found := shutil.which(name, path=place):
            return Path(found).absolute()
    return None


def missing_interpreter(script: Path) -> str | None:
    """The interpreter that a script's ``#!`` line names, if it is not installed."""
    try:
        with script.open("rb") as file:
            line = os.fsdecode(file.readline(1000))
    except OSError:  # Running it will say why.
        return None
    command = line[2:].split() if line.startswith("#!") else []
    if command and Path(command[0]).name == "env":
        command = [word for word in command[1:] if not word.startswith("-") and "=" not in word]
    return command[0] if command and not shutil.which(command[0]) else None


@contextmanager
def workspace() -> Iterator[Path]:
    """A temporary folder that only this user can read, removed however the block ends."""
    with _temporary_files(), tempfile.TemporaryDirectory(prefix="relang-") as folder:
        yield Path(folder)


class Run:
    """A program that has been started. Call `feed`, read ``stdout`` as far as it is wanted, then call `finish`."""

    def __init__(self, command: list[str], process: subprocess.Popen[bytes], stderr_file: IO[bytes]) -> None:
        self.command = command
        self._process = process
        self._stderr_file = stderr_file
        self.stdout = cast(IO[bytes], process.stdout)
        #: What it wrote to stderr, and what was left unread of stdout. `finish` sets them.
        self.stderr = self.output = ""

    def feed(self, blocks: Iterable[bytes]) -> None:
        """Write all of the program's input. It must read to the end before it writes much to stdout."""
        stdin = cast(IO[bytes], self._process.stdin)
        with suppress(BrokenPipeError):  # It has ended already, and `finish` says how.
            stdin.writelines(blocks)
            stdin.close()

    def finish(self) -> None:
        """Wait for the program, and raise an error unless it ended well."""
        self.output = self.stdout.read().decode(errors="replace")
        status = self._process.wait()
        self._stderr_file.seek(0)
        self.stderr = self._stderr_file.read().decode(errors="replace")
        if status in _KILLED:
            raise self.failure(
                "was killed by signal 9, which usually means that memory ran out: free some, or use less text or a "
                "lower order"
            )
        if status:
            raise self.failure(f"was killed by signal {-status}" if status < 0 else f"ended with status {status}")

    def failure(self, problem: str) -> BackendError:
        """An error with the command and the end of its stderr."""
        tail = self.stderr[-_STDERR_TAIL:].strip() or "(empty)"
        program = Path(self.command[0]).name
        return BackendError(f"{program} {problem}\ncommand: {shlex.join(self.command)}\nend of stderr: {tail}")


@contextmanager
def started(program: Path, arguments: Iterable[object], folder: Path | None = None) -> Iterator[Run]:
    """Start a program in a folder. It and its children are killed when the block ends, however that happens."""
    command = [str(program), *map(str, arguments)]
    with _temporary_files(), tempfile.TemporaryFile() as stderr:
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                env=os.environ | {"LC_ALL": "C"},  # Numbers with a decimal point.
                process_group=0 if os.name == "posix" else None,  # Its children then form a group that can be killed.
            )
        except OSError as error:
            interpreter = missing_interpreter(program)
            cause = f"it needs {interpreter}, which is not installed" if interpreter else error.strerror
            raise BackendError(f"cannot run {program}: {cause}") from error
        try:
            yield Run(command, process, stderr)
        finally:
            _kill(process)


def run(program: Path, arguments: Iterable[object], folder: Path | None = None) -> Run:
    """Run a program to its end, with nothing on its standard input."""
    with started(program, arguments, folder) as running:
        running.feed([])
        running.finish()
    return running


@contextmanager
def _temporary_files() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BackendError(f"cannot use temporary files in {tempfile.gettempdir()} (TMPDIR): {error}") from error


def _kill(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    with suppress(BrokenPipeError), process:  # Closes the pipes, and waits.
        pass
    process.wait()
