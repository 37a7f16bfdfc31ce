"""A model at work: one beam search, and on it decoding speech, suggesting words and restoring diacritics."""
