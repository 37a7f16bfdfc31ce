"""Learn a transliterator from text in the two languages."""

from relang.adapt.learning._learn import learn, learn_transliterator
from relang.adapt.learning._rewriting import rewrite_words

__all__ = ["learn", "learn_transliterator", "rewrite_words"]
