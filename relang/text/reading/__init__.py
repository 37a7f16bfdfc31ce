"""From files and other corpora to lines of text."""

from relang.text.reading.corpus import Corpus, batches, describe, files_of, read_lines, read_text_blocks, rereadable
from relang.text.reading.decoding import MAX_LINE_LENGTH, decode, too_long, undecodable, unreadable
from relang.text.reading.named import MAX_TEXTS, Encodings, Texts, encodings_by_name, name_of, named_corpora
from relang.text.reading.parallel import Parallel
from relang.text.reading.sharding import FileShard, TrainingShard, joined, runs, shards, training_shards
from relang.text.reading.sources import reads_files, sources_of

__all__ = [
    "MAX_LINE_LENGTH",
    "MAX_TEXTS",
    "Corpus",
    "Encodings",
    "FileShard",
    "Parallel",
    "Texts",
    "TrainingShard",
    "batches",
    "decode",
    "describe",
    "encodings_by_name",
    "files_of",
    "joined",
    "name_of",
    "named_corpora",
    "read_lines",
    "read_text_blocks",
    "reads_files",
    "rereadable",
    "runs",
    "shards",
    "sources_of",
    "too_long",
    "training_shards",
    "undecodable",
    "unreadable",
]
