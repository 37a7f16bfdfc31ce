"""How a language is written: where its words begin and end, and which ways of typing a word are the same word.

- `Orthography`: the rules, which are data and are saved with a model.
- `learn_orthography`: the rules for a text.
- `DEFAULT_ORTHOGRAPHY`: the rules before any text is seen.
- `BASIC_ORTHOGRAPHY`: the rules of ``preset="paper"`` and of models in file format 1.
"""

from relang.text.orthography.learning import DEFAULT_ORTHOGRAPHY, learn_orthography
from relang.text.orthography.patterns import NUMBER, NUMBER_PATTERN, one_of
from relang.text.orthography.rules import BASIC_ORTHOGRAPHY, Orthography, is_word

__all__ = [
    "BASIC_ORTHOGRAPHY",
    "DEFAULT_ORTHOGRAPHY",
    "NUMBER",
    "NUMBER_PATTERN",
    "Orthography",
    "is_word",
    "learn_orthography",
    "one_of",
]
