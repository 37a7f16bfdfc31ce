"""Borrowing from related languages: a module for interpolation, and a package each for the rest.

Nothing is imported here, so that a user of one does not wait for the others to load.
"""

__all__ = ["interpolation"]
