"""Learn a transliterator from text in the two languages."""

from relang.adapt.transliteration.learning.learning import learn, learn_transliterator
from relang.adapt.transliteration.learning.rewriting import rewrite_words

__all__ = ["learn", "learn_transliterator", "rewrite_words"]
