"""Transliterating a whole corpus, in this process or on an executor."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from uuid import uuid4

from relang._util.outputs import PathLike
from relang._util.sharding import ExecutorLike, map_shards
from relang._util.writing import write_bytes, write_lines, write_text
from relang.adapt.transliteration import Transliterator
from relang.errors import OptionError
from relang.text import Corpus, batches, shards


def transliterate(
    corpus: Corpus,
    transliterator: Transliterator,
    *,
    output: PathLike | None = None,
    encoding: str | None = None,
    executor: ExecutorLike = None,
    progress: bool = True,
) -> list[str] | None:
    """Transliterate a corpus line by line. Blank lines stay, so a side of a parallel corpus stays aligned.

    Parameters
    ----------
    corpus
        Text, sentences, a ``Path``, a glob or a list of paths.
    transliterator
        The rules.
    output
        A file to stream all the lines to, in order. Without it they are returned as a list.
    encoding
        The encoding of the corpus's files. The output is UTF-8.
    executor
        A ``concurrent.futures.Executor`` or a Dask ``Client``. Its workers must be able to write beside ``output``.
    progress
        Whether to show a progress bar.

    Examples
    --------
    >>> transliterate(["La qualità è buona.", ""], Transliterator.builtin("it", "es"))
    ['La cualidad es ...', '']
    """
    if not isinstance(transliterator, Transliterator):
        raise OptionError(f"the second argument must be a Transliterator, not {type(transliterator).__name__}")
    run = partial(map_shards, pieces=shards(corpus, encoding, executor), executor=executor)
    run = partial(run, label="transliterating", progress=progress)
    if output is None:
        return list(chain.from_iterable(run(partial(_as_list, transliterator))))
    if executor is None:
        with write_text(output) as file:
            list(run(lambda lines: file.writelines(f"{line}\n" for line in converted(transliterator, lines))))
        return None
    beside = Path(output).absolute().parent
    with (
        write_bytes(output) as joined,
        tempfile.TemporaryDirectory(prefix=".relang-", dir=beside, ignore_cleanup_errors=True) as folder,
    ):
        for part in run(partial(_as_file, transliterator, Path(folder))):
            with part.open("rb") as finished:
                shutil.copyfileobj(finished, joined)
            part.unlink()
    return None


def converted(transliterator: Transliterator, lines: Iterable[str]) -> Iterator[str]:
    """Stream transliterated lines."""
    return chain.from_iterable(map(transliterator.convert, batches(lines)))


def _as_list(transliterator: Transliterator, lines: Iterable[str]) -> list[str]:
    return list(converted(transliterator, lines))


def _as_file(transliterator: Transliterator, folder: Path, lines: Iterable[str]) -> Path:
    part = folder / uuid4().hex
    write_lines(part, converted(transliterator, lines))
    return part
