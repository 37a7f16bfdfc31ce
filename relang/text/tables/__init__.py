"""Tables and lists of words."""

from relang.text.tables.vocabulary import read_vocabulary

__all__ = ["read_vocabulary"]
