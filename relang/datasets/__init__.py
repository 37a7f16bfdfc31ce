"""Bundled texts: the Universal Declaration of Human Rights in 428 translations (see ``CREDITS.txt``)."""

from relang.datasets.declaration import udhr, udhr_languages

__all__ = ["udhr", "udhr_languages"]
