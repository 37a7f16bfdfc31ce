"""Borrowing from related languages: interpolation, selection, transliteration."""

from relang.adapt.interpolation import Mixture

__all__ = ["Mixture"]
