"""What the letter models need to know of a text: its words, which of them are names, and its script."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress

import numpy as np

from relang.errors import InputError
from relang.text import Corpus, batches, chunk_counts, spell
from relang.text.alphabets import words_of_chunks
from relang.text.orthography import Orthography, learn_orthography

#: Scripts that leave most vowels unwritten.
ABJADS = frozenset({"Arabic", "Hebrew", "Syriac", "Samaritan", "Phoenician"})

#: If more of a text's words than this look like names, it is typed in capitals or is a list, and none is taken for one.
#: German, which capitalises its nouns, has about 0.3.
_MAX_NAME_SHARE = 0.6
_BATCH_CHARACTERS = 200_000
#: The first words of Unicode's character names that are not the name of a script.
_SCRIPTS = {"CJK": "Han", "IDEOGRAPHIC": "Han", "HIRAGANA": "Han", "KATAKANA": "Han", "KATAKANA-HIRAGANA": "Han"}
_SCRIPTS |= dict.fromkeys(["MODIFIER", "COMBINING", "APOSTROPHE", "FEMININE", "MASCULINE", "MICRO", ""], "")


@dataclass(frozen=True)
class Sample:
    """A text as a bag of words.

    Attributes
    ----------
    words
        The count of each word, spelled in an alphabet.
    names
        The words that are only ever capitalised, or are written in another script than the text.
    script
        The script of most of the text's letters.
    """

    words: Mapping[str, int]
    names: frozenset[str] = frozenset()
    script: str = "Latin"

    def without_names(self) -> Mapping[str, int]:
        """The counts of the other words."""
        ordinary = {word: count for word, count in self.words.items() if word not in self.names}
        return ordinary if sum(ordinary.values()) >= (1 - _MAX_NAME_SHARE) * sum(self.words.values()) else self.words

    def resampled(self, random: np.random.Generator) -> "Sample":
        """A bootstrap sample: as many words as the text has, drawn from it with replacement."""
        words = sorted(self.words)
        counts = np.array([self.words[word] for word in words])
        drawn = random.multinomial(counts.sum(), counts / counts.sum())
        return replace(self, words={word: count for word, count in zip(words, drawn.tolist(), strict=True) if count})


def read_sample(
    corpus: Corpus,
    alphabet: str,
    encoding: str | None = None,
    role: str = "the text",
    orthography: Orthography | None = None,
) -> Sample:
    """Read one text, by its own orthography unless one is given. Every error names its ``role``."""
    try:
        chunks = chunk_counts(corpus, encoding)
    except InputError as error:
        raise type(error)(f"{role}: {error}") from error
    written, lower_case = _written_words(chunks, orthography or learn_orthography(chunks))
    script = main_script(written)
    spellings = spell_all(written, alphabet)
    words = add_up(spellings, written.values())
    foreign = {initial for initial in {word[0] for word in written} if script_of(initial) not in (script, "")}
    ordinary = {
        spelling
        for word, spelling in zip(written, spellings, strict=True)
        if (word in lower_case or not word.islower()) and word[0] not in foreign
    }
    if not words:
        raise InputError(f"{role} has no letters" + " that can be romanised" * (alphabet != "orthography"))
    return Sample(words, frozenset(words.keys() - ordinary), script)


def _written_words(chunks: Mapping[str, int], orthography: Orthography) -> tuple[dict[str, int], set[str]]:
    """The count of each case-folded word, and the words that occur in a chunk without capitals."""
    counts: dict[str, int] = {}
    lower_case: set[str] = set()
    for batch in batches(chunks, _BATCH_CHARACTERS):
        found = words_of_chunks(batch, orthography)
        lower_case.update(*compress(found, map(str.islower, batch)))
        for chunk, words in zip(batch, found, strict=True):
            for word in words:
                counts[word] = counts.get(word, 0) + chunks[chunk]
    return counts, lower_case


def spell_all(words: Collection[str], alphabet: str) -> list[str]:
    """`spell` for many words."""
    lines = "\n".join(words)
    table = {ord(letter): spell(letter, alphabet) for letter in set(lines)} | {ord("\n"): "\n"}
    return lines.translate(table).split("\n") if words else []


def add_up(words: Iterable[str], counts: Iterable[int]) -> dict[str, int]:
    """The sum of the counts of each word but the empty one."""
    sums: dict[str, int] = {}
    for word, count in zip(words, counts, strict=True):
        sums[word] = sums.get(word, 0) + count
    sums.pop("", None)
    return sums


def main_script(words: Mapping[str, int]) -> str:
    """The script of most of the letters of some words. A word counts for the script of its first letter."""
    by_initial: dict[str, int] = {}
    for word, count in words.items():
        by_initial[word[0]] = by_initial.get(word[0], 0) + count * len(word)
    letters: Counter[str] = Counter()
    for initial, count in by_initial.items():
        letters[script_of(initial)] += count
    return max(sorted(letters.keys() - {""}), key=letters.__getitem__, default="")


@cache
def script_of(letter: str) -> str:
    """The script that a letter's Unicode name gives, or ``""`` for none. Japanese kana count as Han.

    Examples
    --------
    >>> [script_of(letter) for letter in "ñжの'"]
    ['Latin', 'Cyrillic', 'Han', '']
    """
    name = unicodedata.name(letter, "").removeprefix("FULLWIDTH ").removeprefix("HALFWIDTH ").partition(" ")[0]
    return _SCRIPTS.get(name, name.title())
