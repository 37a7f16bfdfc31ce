"""Learn a transliterator from text in the two languages.

- `learn_transliterator` reads corpora; `learn_from_words` takes a `WordText` of each language.
- ``learner`` pairs up ``units``, by the ``edit_model``, their ``neighbours`` and a ``pivot`` language, in ``scoring``.
- ``rule_induction`` and ``context_rules`` draw letter rules from the cognates, and ``assembly`` makes the rule set.
"""

from relang.adapt.transliteration.learning.learning import MIN_CONFIDENCE, learn_from_words, learn_transliterator
from relang.adapt.transliteration.learning.word_text import WordText

__all__ = ["MIN_CONFIDENCE", "WordText", "learn_from_words", "learn_transliterator"]
