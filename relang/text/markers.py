"""The tokens that stand for a sentence boundary or the unknown word, in a model and in text that holds them."""

UNKNOWN_WORD = "<unk>"
SENTENCE_START = "<s>"
SENTENCE_END = "</s>"

#: How each may be typed. Kaldi's recipes write the unknown word in capitals.
MARKERS = {
    UNKNOWN_WORD: UNKNOWN_WORD,
    "<UNK>": UNKNOWN_WORD,
    SENTENCE_START: SENTENCE_START,
    SENTENCE_END: SENTENCE_END,
}
