"""Rewrite one language's text to look like another's, with a dictionary and letter rules.

- Rules: `Transliterator`, `Rule`; the data in ``rule_set``, their file in ``rule_file``.
- Applying them: ``rewriter`` for a line, ``applying`` for a corpus, ``ablation`` for what each rule is worth.
- Learning them: ``learning``.
"""

from relang.adapt.transliteration.applying import converted, transliterate
from relang.adapt.transliteration.rules import Rule
from relang.adapt.transliteration.transliterator import Transliterator

__all__ = ["Rule", "Transliterator", "converted", "transliterate"]
