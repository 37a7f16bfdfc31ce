"""Rewrite one language's text to look like another's, with a dictionary and letter rules."""

from relang.adapt.transliteration.rules import LETTERS, LetterRules, Rule, clean_rule, is_word
from relang.adapt.transliteration.transliterator import Transliterator

__all__ = ["LETTERS", "LetterRules", "Rule", "Transliterator", "clean_rule", "is_word"]
