"""Words as classes of consonants, which change slowly and are written in every script."""

import re
from collections.abc import Iterable, Sequence

from relang.phylogeny.letters.ngrams import WordCounts
from relang.phylogeny.letters.samples import add_up

# After Dolgopolsky's sound classes, as far as romanised letters allow: labials, dentals, velars and sibilants each
# become one letter, and vowels go, with the w and y that stand for them in an abjad. Of eight such tables, this one
# gave the best trees of FLORES excerpts, Tatoeba, software messages and the UDHR.
_CLASSES = str.maketrans("bfv" + "d" + "cgq" + "jxz", "ppp" + "t" + "kkk" + "sss", "aeiouwy")
#: The h of a digraph: ch, kh, sh, th.
_DIGRAPH_H = re.compile(r"h(?<=[^aeiou\n]h)")
_REPEATED = re.compile(r"(.)(?=\1)")


def consonant_classes(words: Iterable[str]) -> list[str]:
    """Respell words of the plain alphabet. A run of one class is written once, and a word may become empty.

    Examples
    --------
    >>> consonant_classes(["brother", "brat", "frater", "a"])
    ['prtr', 'prt', 'prtr', '']
    """
    return _REPEATED.sub("", _DIGRAPH_H.sub("", "\n".join(words)).translate(_CLASSES)).split("\n")


def respelled(text: WordCounts, spellings: Sequence[str]) -> WordCounts:
    """The counts of a text's words in their new spellings. If all of those are empty, the text is kept as it is."""
    return add_up(spellings, text.values()) or text
