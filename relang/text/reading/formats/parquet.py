"""One column of a Parquet file."""

from collections.abc import Iterator

from relang.errors import BackendError, InputError
from relang.text.reading.blocks import blocks_of_list
from relang.text.reading.formats.base import OpenFile, find_column, no_column

_BATCH_ROWS = 2048
#: Without a buffer, pyarrow reads a whole row group's column at once.
_BUFFER_BYTES = 1 << 20


def read_parquet(file: OpenFile) -> Iterator[str]:
    """A line for each row. A field of a column is written with a full stop: ``translation.gl``."""
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError as error:
        raise BackendError(f"reading {file.name} needs pyarrow: pip install 'relang-lm[parquet]'") from error

    try:
        table = pyarrow.parquet.ParquetFile(file.stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        names = [column.path for column in table.schema]
        place = find_column(names, file.column)
        if place is None:
            raise no_column(file, names)
        for batch in table.iter_batches(_BATCH_ROWS, columns=[names[place]], use_threads=False):
            column = batch.column(0)
            while pyarrow.types.is_struct(column.type):
                column = column.flatten()[0]
            texts = ["" if text is None else text for text in column.to_pylist()]
            if wrong := [text for text in texts if not isinstance(text, str)]:
                raise InputError(f"{file.name}: {names[place]!r} holds {wrong[0]!r:.40}, not text: give column=")
            yield from blocks_of_list(texts)
    except pyarrow.ArrowException as error:
        raise InputError(f"{file.name} is not a whole Parquet file: {error}") from error
