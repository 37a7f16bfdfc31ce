"""Borrowing from related languages: interpolation here, and a package each for the rest."""

from relang.adapt.interpolation import interpolate

__all__ = ["interpolate"]
