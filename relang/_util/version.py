"""The version of relang."""

__version__ = "0.2.0"
