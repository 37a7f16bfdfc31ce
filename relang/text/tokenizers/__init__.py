"""Tokenizers: what turns a line into the tokens that a model counts, and tokens back into text.

- `Tokenizer`: what every tokenizer can do. Each built-in one has a file here and a line in ``registry.py``.
- `get_tokenizer`: the tokenizer for a ``tokenizer=`` argument.
- `learn_tokenizer`: the same, having learned from a corpus.
- `tokenizer_from_data`: the tokenizer that was saved in a file.
"""

from relang.text.tokenizers.base import TOKENIZERS, Tokenizer
from relang.text.tokenizers.function import WORD_START, gives_subwords, in_nfc, with_true_unit
from relang.text.tokenizers.orthographic import OrthographicTokenizer
from relang.text.tokenizers.registry import (
    PRETOKENIZED,
    TokenizerLike,
    get_tokenizer,
    learn_tokenizer,
    tokenizer_from_data,
)

__all__ = [
    "PRETOKENIZED",
    "TOKENIZERS",
    "WORD_START",
    "OrthographicTokenizer",
    "Tokenizer",
    "TokenizerLike",
    "get_tokenizer",
    "gives_subwords",
    "in_nfc",
    "learn_tokenizer",
    "tokenizer_from_data",
    "with_true_unit",
]
