"""Borrowing from related languages: interpolation, selection, transliteration."""
