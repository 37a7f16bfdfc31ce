"""Transliterating a whole corpus, in this process or on an executor."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from uuid import uuid4

from relang._util.sharding import ExecutorLike, map_shards
from relang.adapt.transliteration.transliterator import Transliterator
from relang.errors import OptionError
from relang.files import PathLike, descriptor_of, format_of, write_bytes, write_lines, write_text
from relang.text import Corpus, batches, shards
from relang.text.reading import file_corpora, reads_files

_FORMATS = ("text", "tsv", "csv")


@reads_files(output_formats=_FORMATS)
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
        A file to stream all the lines to, in order. Without it they are returned as a list. It may end in ``.tsv`` or
        ``.csv`` if the input does: then every cell is rewritten, and separators and quotes stay.
    encoding
        The encoding of the corpus's files. The output is UTF-8.
    executor
        A ``concurrent.futures.Executor`` or a Dask ``Client``. Its workers must be able to write beside a file
        that is the ``output``.
    progress
        Whether to show a progress bar.

    Returns
    -------
    list of str or None
        The lines, unless they went to ``output``.

    Raises
    ------
    OutputError
        Before any work, if ``output`` is one of the inputs or cannot be written.
    OptionError
        If the ending of ``output`` names another format.

    See Also
    --------
    relang.Transliterator : The rules, and calling them on one sentence.
    relang.learn_transliterator : Learn the rules from text.

    Examples
    --------
    >>> transliterate(["La qualità è buona.", ""], Transliterator.builtin("it", "es"))
    ['La cualidad es ...', '']
    """
    if not isinstance(transliterator, Transliterator):
        raise OptionError(f"the second argument must be a Transliterator, not {type(transliterator).__name__}")
    if output is not None:
        corpus = _as_output_needs(corpus, Path(output))
    pieces = shards(corpus, encoding, executor)
    run = partial(map_shards, pieces=pieces, executor=executor, label="transliterating", progress=progress)
    if output is None:
        return list(chain.from_iterable(run(partial(_as_list, transliterator))))
    if executor is None:
        with write_text(output) as file:
            list(run(lambda lines: file.writelines(f"{line}\n" for line in converted(transliterator, lines))))
        return None
    if descriptor_of(Path(output)) is not None or (Path(output).exists() and not Path(output).is_file()):
        # There is no folder beside a pipe or a device, so the workers send their lines back.
        write_lines(output, chain.from_iterable(run(partial(_as_list, transliterator))))
        return None
    beside = Path(output).resolve().parent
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


def _as_output_needs(corpus: Corpus, output: Path) -> Corpus:
    """The corpus, with whole rows as its lines if the output is a table. Only such a table can be written as one."""
    table = format_of(output, _FORMATS)
    if table == "text":
        return corpus
    files = file_corpora(corpus)
    if not files or any(replace(file, format=None).file_format() != table or file.column is not None for file in files):
        format_of(output, ["text"])  # Raises the error for a wrong ending.
    return [replace(file, format="text") for file in files]


def _as_list(transliterator: Transliterator, lines: Iterable[str]) -> list[str]:
    return list(converted(transliterator, lines))


def _as_file(transliterator: Transliterator, folder: Path, lines: Iterable[str]) -> Path:
    part = folder / uuid4().hex
    write_lines(part, converted(transliterator, lines))
    return part
