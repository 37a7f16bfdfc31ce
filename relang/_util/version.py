"""The version of relang."""

__version__ = "0.3.0"
