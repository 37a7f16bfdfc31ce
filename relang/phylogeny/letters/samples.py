"""What the letter models need to know of a text: its words, which of them are names, and its script."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, compress

import numpy as np

from relang.errors import InputError
from relang.phylogeny.letters.markup import without_markup
from relang.text import Corpus, read_text_blocks, spell_all, words_of_chunks
from relang.text.orthography import DEFAULT_ORTHOGRAPHY, Orthography, learn_orthography

#: Scripts that leave most vowels unwritten.
ABJADS = frozenset({"Arabic", "Hebrew", "Syriac", "Samaritan", "Phoenician"})

#: If more of a text's words than this look like names, it is typed in capitals or is a list, and none is taken for one.
#: German, which capitalises its nouns, has about 0.3.
_MAX_NAME_SHARE = 0.6
_BATCH_CHUNKS = 20_000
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
    """Read one text, by its own orthography unless one is given. Every error names its ``role``.

    Markup and addresses are left out, except under the basic orthography, which is the paper's.
    """
    keeps_markup = orthography is not None and orthography.basic
    chunks: Counter[str] = Counter()
    try:
        for block in read_text_blocks(corpus, encoding, strip_gutenberg=True):
            chunks.update((block if keeps_markup else without_markup(block)).split())
    except InputError as error:
        raise type(error)(f"{role}: {error}") from error
    orthography = orthography or learn_orthography(chunks)
    distinct = list(chunks)
    batches = (distinct[start : start + _BATCH_CHUNKS] for start in range(0, len(distinct), _BATCH_CHUNKS))
    found = chain.from_iterable(words_of_chunks(batch, orthography) for batch in batches)
    sample = sample_of(chunks, found, alphabet)
    if not sample.words:
        letters = "letters" if alphabet == "orthography" else "letters that can be romanised"
        raise InputError(f"{role} has no {letters}")
    return sample


def line_samples(lines: Sequence[str]) -> list[Sample]:
    """Each line as a sample of words as written, perhaps of none. No line depends on the others."""
    chunks = [Counter(without_markup(line).split()) for line in lines]
    distinct = list(set().union(*chunks))
    words_of = dict(zip(distinct, words_of_chunks(distinct, DEFAULT_ORTHOGRAPHY), strict=True))
    return [sample_of(own, map(words_of.__getitem__, own), "orthography") for own in chunks]


def sample_of(chunks: Mapping[str, int], words_by_chunk: Iterable[list[str]], alphabet: str) -> Sample:
    """The sample of a text, from the counts of its whitespace-separated chunks and the words of each chunk."""
    written: dict[str, int] = {}
    uncapitalised = set()
    for (chunk, count), words in zip(chunks.items(), words_by_chunk, strict=True):
        is_lower_case = chunk.islower()
        for word in words:
            written[word] = written.get(word, 0) + count
            if is_lower_case or not word.islower():  # The second is a word in a script without capitals.
                uncapitalised.add(word)
    script = main_script(written)
    spellings = spell_all(list(written), alphabet)
    ordinary = compress(spellings, [word in uncapitalised and script_of(word[0]) in (script, "") for word in written])
    counts = add_up(spellings, written.values())
    return Sample(counts, frozenset(counts).difference(ordinary), script)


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
