"""Compression, chosen by a file name's ending."""

import bz2
import gzip
import lzma
import sys
import zlib
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, Any, Literal

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

COMPRESSED_ENDINGS = (".gz", ".bz2", ".xz", ".zst")

#: What a file that is missing, damaged or cut short raises while it is read.
READ_ERRORS = (OSError, EOFError, lzma.LZMAError, zlib.error, zstd.ZstdError)


def through_codec(raw: IO[bytes], path: Path, mode: Literal["rb", "wb"]) -> AbstractContextManager[Any]:
    """Wrap an open file in the codec that ``path`` names. Leaving the context leaves ``raw`` open."""
    match path.suffix.lower():
        case ".gz":
            # No name and no time in the header: the same content gives the same bytes.
            return gzip.GzipFile("", mode, compresslevel=6, fileobj=raw, mtime=0)
        case ".bz2":
            return bz2.BZ2File(raw, mode)
        case ".xz":
            return lzma.LZMAFile(raw, mode)
        case ".zst":
            # Files from ``zstd --long=31``, as large dumps often are, need a window above the default limit.
            window: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}
            checksum: dict[int, int] = {zstd.CompressionParameter.checksum_flag: 1}
            return zstd.ZstdFile(raw, mode, options=window if mode == "rb" else checksum)
    return nullcontext(raw)
