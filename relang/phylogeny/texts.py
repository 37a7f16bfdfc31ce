"""The word counts of each text."""

from collections import Counter

from relang._util.progress import progress_bar
from relang.errors import InputError
from relang.text import Corpus, word_counts
from relang.text.named import Encodings, Texts, encodings_by_name, named_corpora


def read_texts(texts: Texts, alphabet: str, encoding: Encodings, progress: bool) -> dict[str, Counter[str]]:
    """The words of each text, spelled in an alphabet."""
    corpora = named_corpora(texts)
    encodings = encodings_by_name(encoding, corpora)
    return {
        name: read_text(corpus, alphabet, encodings.get(name), f"text {name!r}")
        for name, corpus in progress_bar(corpora.items(), label="reading", show=progress, unit="texts")
    }


def read_text(corpus: Corpus, alphabet: str, encoding: str | None, role: str) -> Counter[str]:
    """The words of one text. Every error names its ``role``."""
    try:
        words = word_counts(corpus, alphabet, encoding)
    except InputError as error:
        raise type(error)(f"{role}: {error}") from error
    if not words:
        raise InputError(f"{role} has no letters" + " that can be romanised" * (alphabet != "orthography"))
    return words
