"""The results of tasks on this machine: in memory while there is room, and otherwise in temporary files."""

import os
import pickle
import tempfile
import threading
import weakref
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from relang.errors import OutputError


class Stored:
    """A value that a task gave. Its memory or its file is freed when nothing refers to it any more."""

    def load(self) -> Any:
        raise NotImplementedError


class _InMemory(Stored):
    def __init__(self, value: Any) -> None:
        self._value = value

    def load(self) -> Any:
        return self._value


class _File:
    """A path that a finalizer can be tied to."""

    def __init__(self, path: str) -> None:
        self.path = path


class _InFile(Stored):
    def __init__(self, file: _File, offset: int) -> None:
        self._file = file
        self._offset = offset

    def load(self) -> Any:
        with temporary_files(), open(self._file.path, "rb") as file:  # noqa: PTH123 (there are very many calls)
            file.seek(self._offset)
            return pickle.load(file)


class SavedValues:
    """One task's values, pickled one after another into a new file in a private folder. Each can be read alone."""

    def __init__(self, file: _File, offsets: Sequence[int]) -> None:
        self.file = file
        self._offsets = offsets

    @classmethod
    def write(cls, values: Sequence[Any], folder: str) -> "SavedValues":
        offsets = array("q")
        with temporary_files(), tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
            for value in values:
                offsets.append(file.tell())
                pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        return cls(_File(file.name), offsets)

    def pop(self, place: int) -> Stored:
        return _InFile(self.file, self._offsets[place])


class Store:
    """Keeps values in up to ``room`` bytes of memory, and the rest on disk until `close`. Threads may share it.

    Once a value has not fitted, all later ones go to disk. Filling the gaps would fragment the heap for little gain.
    """

    def __init__(self, room: int) -> None:
        self._room = room
        self._has_overflowed = False
        self._lock = threading.RLock()
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    def folder(self) -> str:
        """Its private folder, which is made when it is first needed."""
        with self._lock, temporary_files():
            self._folder = self._folder or tempfile.TemporaryDirectory(prefix="relang-", ignore_cleanup_errors=True)
            return self._folder.name

    def expect(self, size: int) -> None:
        """Say how many bytes are to come. If they will not fit, none are kept: a heap seldom shrinks again."""
        self._has_overflowed |= size > self._room

    def keep(self, values: Sequence[Any]) -> dict[int, Stored] | SavedValues:
        """Keep one task's values, to be taken out by their places."""
        sizes = list(map(_size, values))
        with self._lock:
            self._room -= sum(sizes)
            self._has_overflowed |= self._room < 0
        if self._has_overflowed:
            return self.adopt(SavedValues.write(values, self.folder()))
        kept: dict[int, Stored] = dict(enumerate(map(_InMemory, values)))
        for stored, size in zip(kept.values(), sizes, strict=True):
            weakref.finalize(stored, self._give_back, size)
        return kept

    def adopt(self, saved: SavedValues) -> SavedValues:
        """Remove the file of these values when none of them is referred to any more."""
        weakref.finalize(saved.file, _remove, saved.file.path)
        return saved

    def _give_back(self, size: int) -> None:
        with self._lock:
            self._room += size

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()


@contextmanager
def temporary_files() -> Iterator[None]:
    """Turn a failure of temporary files, such as a full disk, into an error that says what to do."""
    try:
        yield
    except OSError as error:
        raise OutputError(
            f"cannot use a temporary file: {error.strerror or error}. Set TMPDIR to a folder with more room"
        ) from error


def _remove(path: str) -> None:
    with suppress(OSError):
        os.remove(path)  # noqa: PTH107


def _size(value: Any) -> int:
    """About the bytes of an array, a tuple of them, or a list of words."""
    if isinstance(value, tuple):
        return sum(map(_size, value))
    return 64 * len(value) if isinstance(value, list) else 500 + getattr(value, "nbytes", 0)
