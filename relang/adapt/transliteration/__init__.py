"""Rewrite one language's text to look like another's, with a dictionary and letter rules."""

from relang.adapt.transliteration._rules import Rule
from relang.adapt.transliteration._transliterator import Transliterator

__all__ = ["Rule", "Transliterator"]
