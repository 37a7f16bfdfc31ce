"""Reading and writing text, tokenizers and alphabets."""

from relang.text.alphabets import ALPHABETS, letter_words, spell, word_counts
from relang.text.gutenberg import without_gutenberg
from relang.text.parallel import Parallel
from relang.text.progress import progress_bar
from relang.text.reading import Corpus, batches, describe, files_of, read_blocks, read_lines, rereadable
from relang.text.sharding import ExecutorLike, map_shards, shards
from relang.text.tokenizers import Tokenizer, TokenizerLike, get_tokenizer, normalise_word, split_words
from relang.text.writing import PathLike, write_bytes, write_lines, write_text

__all__ = [
    "ALPHABETS",
    "Corpus",
    "ExecutorLike",
    "Parallel",
    "PathLike",
    "Tokenizer",
    "TokenizerLike",
    "batches",
    "describe",
    "files_of",
    "get_tokenizer",
    "letter_words",
    "map_shards",
    "normalise_word",
    "progress_bar",
    "read_blocks",
    "read_lines",
    "rereadable",
    "shards",
    "spell",
    "split_words",
    "without_gutenberg",
    "word_counts",
    "write_bytes",
    "write_lines",
    "write_text",
]
