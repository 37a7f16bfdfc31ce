"""From files and other corpora to lines of text.

- `read` declares a file's format; `read_lines` and `read_text_blocks` read any corpus; `file_lines` reads other files.
- The steps: `folders` lists files, `decoding` turns bytes into `blocks`, `formats` takes the text out of them, with
  `rows` for tables, and `boilerplate` blanks what is no part of it.
- Several corpora: `named_corpora` and `Parallel`. For workers: `file_corpora` and `shards`.
- `reads_files` tells a result which files it was made from.
"""

from relang.text.reading import rows
from relang.text.reading.blocks import MAX_LINE_LENGTH, batches, too_long
from relang.text.reading.corpus import (
    Corpus,
    as_file_corpus,
    describe,
    file_corpora,
    file_lines,
    files_of,
    read_lines,
    read_text_blocks,
    read_verses,
    rereadable,
)
from relang.text.reading.decoding import decode, undecodable, unreadable
from relang.text.reading.file_corpus import FileCorpus, read
from relang.text.reading.formats import INPUT_FORMATS, headword
from relang.text.reading.named import MAX_TEXTS, Encodings, Texts, encodings_by_name, name_of, named_corpora
from relang.text.reading.parallel import Parallel
from relang.text.reading.sharding import runs, shards, training_shards
from relang.text.reading.sources import file_listing, reads_files, sources_of

__all__ = [
    "INPUT_FORMATS",
    "MAX_LINE_LENGTH",
    "MAX_TEXTS",
    "Corpus",
    "Encodings",
    "FileCorpus",
    "Parallel",
    "Texts",
    "as_file_corpus",
    "batches",
    "decode",
    "describe",
    "encodings_by_name",
    "file_corpora",
    "file_lines",
    "file_listing",
    "files_of",
    "headword",
    "name_of",
    "named_corpora",
    "read",
    "read_lines",
    "read_text_blocks",
    "read_verses",
    "reads_files",
    "rereadable",
    "rows",
    "runs",
    "shards",
    "sources_of",
    "too_long",
    "training_shards",
    "undecodable",
    "unreadable",
]
