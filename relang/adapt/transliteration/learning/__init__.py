"""Learn a transliterator from text in the two languages.

- `learn_transliterator` reads corpora; `learn` takes encoded texts, and `find_names` what their capitals say.
- ``learner`` pairs up ``units``, by the ``edit_model``, their ``neighbours`` and a ``pivot`` language, in ``scoring``.
- ``rule_induction`` and ``context_rules`` draw letter rules from the cognates, and ``assembly`` makes the rule set.
"""

from relang.adapt.transliteration.learning.learning import MIN_CONFIDENCE, learn, learn_transliterator
from relang.adapt.transliteration.learning.names import find_names

__all__ = ["MIN_CONFIDENCE", "find_names", "learn", "learn_transliterator"]
