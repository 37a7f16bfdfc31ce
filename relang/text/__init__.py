"""Reading text, and splitting it into tokens.

- Reading: `read_lines`, `read_text_blocks`, `Parallel`, `chunk_counts`, `read_vocabulary`.
- Tokenizers: `Tokenizer`, `get_tokenizer`, `learn_tokenizer`, `tokenizer_from_data`, `is_word`.
- Orthographies: `Orthography`, `learn_orthography`.
- Words as letters: `letter_words`, `spell`, `word_counts`, `ALPHABETS`.
"""

from relang.text.alphabets import ALPHABETS, letter_words, spell, spell_all, word_counts, words_of_chunks
from relang.text.chunks import chunk_counts
from relang.text.markers import MARKERS, SENTENCE_END, SENTENCE_START, UNKNOWN_WORD
from relang.text.orthography import (
    BASIC_ORTHOGRAPHY,
    DEFAULT_ORTHOGRAPHY,
    NUMBER,
    NUMBER_PATTERN,
    Orthography,
    is_word,
    learn_orthography,
)
from relang.text.reading import (
    Corpus,
    Parallel,
    batches,
    describe,
    files_of,
    read_lines,
    read_text_blocks,
    rereadable,
    shards,
)
from relang.text.tables import read_vocabulary
from relang.text.tokenizers import (
    PRETOKENIZED,
    TOKENIZERS,
    WORD_START,
    OrthographicTokenizer,
    Tokenizer,
    TokenizerLike,
    get_tokenizer,
    gives_subwords,
    in_nfc,
    learn_tokenizer,
    tokenizer_from_data,
    with_true_unit,
)
from relang.text.unicode import as_read, nfc

__all__ = [
    "ALPHABETS",
    "BASIC_ORTHOGRAPHY",
    "DEFAULT_ORTHOGRAPHY",
    "MARKERS",
    "NUMBER",
    "NUMBER_PATTERN",
    "PRETOKENIZED",
    "SENTENCE_END",
    "SENTENCE_START",
    "TOKENIZERS",
    "UNKNOWN_WORD",
    "WORD_START",
    "Corpus",
    "OrthographicTokenizer",
    "Orthography",
    "Parallel",
    "Tokenizer",
    "TokenizerLike",
    "as_read",
    "batches",
    "chunk_counts",
    "describe",
    "files_of",
    "get_tokenizer",
    "gives_subwords",
    "in_nfc",
    "is_word",
    "learn_orthography",
    "learn_tokenizer",
    "letter_words",
    "nfc",
    "read_lines",
    "read_text_blocks",
    "read_vocabulary",
    "rereadable",
    "shards",
    "spell",
    "spell_all",
    "tokenizer_from_data",
    "with_true_unit",
    "word_counts",
    "words_of_chunks",
]
