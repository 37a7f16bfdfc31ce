"""Reading text, tokenizers and alphabets."""

from relang.text.alphabets import ALPHABETS, letter_words, spell, word_counts
from relang.text.gutenberg import without_gutenberg
from relang.text.parallel import Parallel
from relang.text.reading import Corpus, batches, describe, files_of, read_blocks, read_lines, rereadable
from relang.text.sharding import shards
from relang.text.tokenizers import Tokenizer, TokenizerLike, get_tokenizer, normalise_word, split_words

__all__ = [
    "ALPHABETS",
    "Corpus",
    "Parallel",
    "Tokenizer",
    "TokenizerLike",
    "batches",
    "describe",
    "files_of",
    "get_tokenizer",
    "letter_words",
    "normalise_word",
    "read_blocks",
    "read_lines",
    "rereadable",
    "shards",
    "spell",
    "split_words",
    "without_gutenberg",
    "word_counts",
]
