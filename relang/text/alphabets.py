"""Words as runs of letters, and the four alphabets of Drellishak (2006), each coarser than the last."""

import re
from collections import Counter
from string import ascii_lowercase
from unicodedata import normalize

import regex
from anyascii import anyascii

from relang.errors import check_choice
from relang.text.gutenberg import without_gutenberg
from relang.text.reading import Corpus, batches, read_lines

ALPHABETS = ("orthography", "plain", "archiphoneme", "cv")

ZERO_WIDTH_SPACE = "\u200b"

_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_NOT_PLAIN = re.compile("[^a-z]")


def _classes(other: str, **members: str) -> dict[int, str]:
    table = dict.fromkeys(ascii_lowercase, other)
    table.update((letter, name) for name, letters in members.items() for letter in letters)
    return str.maketrans(table)


# Each class is written as one of its members: vowel, semi-vowel, liquid, nasal, fricative, other obstruent.
_CLASSES = {
    "archiphoneme": _classes("t", a="aeiouy", j="jw", l="lr", n="mn", s="fhsvxz"),
    "cv": _classes("c", v="aeiouy"),
}


def letter_words(text: str) -> list[str]:
    """The case-folded runs of letters and marks. Soft hyphens and joiners are dropped and split nothing.

    Examples
    --------
    >>> letter_words("L'Eu\\u00adrope, 2006: STRASSE")
    ['l', 'europe', 'strasse']
    """
    if not text.isascii():
        text = _INVISIBLE.sub("", text.replace(ZERO_WIDTH_SPACE, " "))
    # Folding İ leaves a dot above the i, which no text in lower case has.
    return _WORD.findall(normalize("NFC", normalize("NFD", text).casefold().replace("i\u0307", "i")))


def spell(word: str, alphabet: str) -> str:
    """Write a word from `letter_words` in an alphabet. The result is empty if no letter has a romanisation.

    Examples
    --------
    >>> [spell("łódź", alphabet) for alphabet in ALPHABETS]
    ['łódź', 'lodz', 'lats', 'cvcc']
    """
    if check_choice("alphabet", alphabet, ALPHABETS) == "orthography":
        return word
    plain = _NOT_PLAIN.sub("", anyascii(word).lower())
    return plain if alphabet == "plain" else plain.translate(_CLASSES[alphabet])


def word_counts(corpus: Corpus, alphabet: str = "orthography", encoding: str | None = None) -> Counter[str]:
    """How often each word of a corpus occurs, spelled in an alphabet.

    Examples
    --------
    >>> word_counts("Él, el y ella", "plain")
    Counter({'el': 2, 'y': 1, 'ella': 1})
    """
    check_choice("alphabet", alphabet, ALPHABETS)
    chunks: Counter[str] = Counter()
    for batch in batches(without_gutenberg(read_lines(corpus, encoding))):
        chunks.update(" ".join(batch).split())
    words: Counter[str] = Counter()
    for chunk, count in chunks.items():
        for word in letter_words(chunk):
            if spelled := spell(word, alphabet):
                words[spelled] += count
    return words
