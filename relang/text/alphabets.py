"""Words as runs of letters, and the four alphabets of Drellishak (2006), each coarser than the last."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from string import ascii_lowercase

from anyascii import anyascii

from relang.errors import check_choice
from relang.text.chunks import chunk_counts
from relang.text.orthography import DEFAULT_ORTHOGRAPHY, Orthography, learn_orthography
from relang.text.reading import Corpus, batches
from relang.text.unicode import nfc_lines

ALPHABETS = ("orthography", "plain", "archiphoneme", "cv")

_BATCH_CHARACTERS = 200_000
_MARKER = re.compile("</?s>|<unk>|<UNK>|<num>")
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


def letter_words(text: str, orthography: Orthography = DEFAULT_ORTHOGRAPHY) -> list[str]:
    """The case-folded words of a text, without digits or punctuation. Soft hyphens and joiners split nothing.

    Examples
    --------
    >>> letter_words("L’Eu\\u00adrope, 2006: STRASSE")
    ["l'europe", 'strasse']
    """
    return _words_by_line(text, orthography).split()


def words_of_chunks(chunks: Sequence[str], orthography: Orthography) -> list[list[str]]:
    """The `letter_words` of each of many chunks."""
    return list(map(str.split, _words_by_line("\n".join(chunks), orthography).split("\n"))) if chunks else []


def _words_by_line(text: str, rules: Orthography) -> str:
    """``text`` with only its words, spaces between them, and its line ends."""
    text = rules.clean(text)
    if not rules.basic and "<" in text:
        text = _MARKER.sub(" ", text)
    text = nfc_lines(rules.respell_letters(text, rules.casefold).replace("\u200c", "").replace("\u200d", ""))
    words = " ".join(rules.patterns.letter_word.findall(text))
    return rules.respell_apostrophes(words if rules.script != "Cyrillic" else rules.respell_letters(words))


def spell(word: str, alphabet: str) -> str:
    """Write a word from `letter_words` in an alphabet. The result is empty if no letter has a romanisation.

    Examples
    --------
    >>> [spell("łódź", alphabet) for alphabet in ALPHABETS]
    ['łódź', 'lodz', 'lats', 'cvcc']
    """
    return spell_all([word], alphabet)[0]


def spell_all(words: Sequence[str], alphabet: str) -> list[str]:
    """`spell` for many words, which is much faster than a call for each."""
    if check_choice("alphabet", alphabet, ALPHABETS) == "orthography":
        return list(words)
    table = {ord(letter): _spell_letter(letter, alphabet) for letter in set("".join(words))}
    plain = alphabet == "plain"  # Most words of most texts are plain already.
    return [
        word if plain and word.isascii() and word.isalpha() and word.islower() else word.translate(table)
        for word in words
    ]


@lru_cache(1 << 16)
def _spell_letter(letter: str, alphabet: str) -> str:
    plain = _NOT_PLAIN.sub("", anyascii(letter).lower())
    return plain if alphabet == "plain" else plain.translate(_CLASSES[alphabet])


def word_counts(
    corpus: Corpus,
    alphabet: str = "orthography",
    encoding: str | None = None,
    *,
    orthography: Orthography | None = None,
) -> Counter[str]:
    """How often each word of a corpus occurs, spelled in an alphabet.

    Parameters
    ----------
    corpus
        The text.
    alphabet
        One of ``ALPHABETS``.
    encoding
        The encoding of the files. The default is UTF-8.
    orthography
        The rules that find the words. By default they are learned from the corpus.

    Returns
    -------
    collections.Counter
        The count of each of the `letter_words`.

    Raises
    ------
    InputError
        If the corpus cannot be read.

    See Also
    --------
    letter_words : The words of one line.

    Examples
    --------
    >>> word_counts("Él, el y ella", "plain")
    Counter({'el': 2, 'y': 1, 'ella': 1})
    """
    check_choice("alphabet", alphabet, ALPHABETS)
    chunks = chunk_counts(corpus, encoding)
    orthography = orthography or learn_orthography(chunks)
    words: Counter[str] = Counter()
    for batch in batches(chunks, _BATCH_CHARACTERS):
        found = words_of_chunks(batch, orthography)
        counts = (chunks[chunk] for chunk, own in zip(batch, found, strict=True) for _ in own)
        for word, count in zip(spell_all(list(chain.from_iterable(found)), alphabet), counts, strict=True):
            words[word] += count
    del words[""]
    return words
