"""The beam-search decoder."""
