"""A model at work: one beam search, and on it decoding speech, suggesting words and restoring diacritics."""

from relang.tasks.completing import whole_words
from relang.tasks.decoding import CtcDecoder
from relang.tasks.logits import read_logits
from relang.tasks.restoring import restore
from relang.tasks.suggesting import suggest

__all__ = ["CtcDecoder", "read_logits", "restore", "suggest", "whole_words"]
