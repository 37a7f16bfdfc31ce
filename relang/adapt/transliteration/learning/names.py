"""Which words of a text are names, and whether the target language spells them as the related one does."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import islice

from relang.adapt.transliteration.rewriter import with_name_positions
from relang.text import DEFAULT_ORTHOGRAPHY, Orthography

#: So many lines are enough to see each common name inside a sentence.
_MAX_LINES = 50_000
#: A name has a capital this many times as often as not.
_CAPITAL_RATIO = 4
#: With a larger share of capitals inside sentences, they do not mark names: German gives one to every noun.
_MAX_CAPITALS = 0.25
#: The custom of a script counts as so many names, and is overruled by so many times its evidence.
_CUSTOM_NAMES = 4
_AGAINST_CUSTOM = 4


def find_names(lines: Iterable[str], orthography: Orthography = DEFAULT_ORTHOGRAPHY) -> frozenset[str]:
    """The words, as they are looked up, that nearly always have a capital where they do not start a sentence.

    Examples
    --------
    >>> find_names(["Hoxe vin a Ana na praza da vila, e logo fun á casa."])
    frozenset({'ana'})
    """
    chunks: Counter[str] = Counter()
    chunks.update(chunk for line in islice(lines, _MAX_LINES) for chunk, inside in with_name_positions(line) if inside)
    capitals: Counter[str] = Counter()
    small: Counter[str] = Counter()
    for chunk, count in chunks.items():
        if word := chunk if chunk.isalpha() else "".join(orthography.patterns.typed_word.findall(chunk)[:1]):
            if word == word.lower():
                small[word] += count
            else:
                capitals[orthography.lower(word)] += count
    if capitals.total() > _MAX_CAPITALS * chunks.total():
        return frozenset()
    names = (word for word, count in capitals.items() if count > _CAPITAL_RATIO * small[word] and len(word) > 1)
    return frozenset(orthography.lookup_form("\n".join(names)).split())


def keeps_names(names: Collection[str], respell: Callable[[str], str], target_words: Collection[str]) -> bool:
    """Whether the target language writes the related text's names as they are, and not as letter rules spell them.

    By custom, names keep their spelling within the Latin script and are transcribed in the others. The names that the
    target text has can overrule that.
    """
    changed = [(name, spelled) for name in names if (spelled := respell(name)) != name]
    kept, respelled = (sum(pair[side] in target_words for pair in changed) for side in (0, 1))
    if main_script(names) != main_script(target_words):
        return False
    if main_script(names) == "LATIN":
        return respelled < _AGAINST_CUSTOM * (kept + _CUSTOM_NAMES)
    return kept > _AGAINST_CUSTOM * (respelled + _CUSTOM_NAMES)


def script_of(letter: str) -> str:
    """The first word of a letter's Unicode name, such as ``LATIN``."""
    return unicodedata.name(letter, "").partition(" ")[0]


def main_script(words: Iterable[str]) -> str:
    """The script of most of the letters."""
    scripts: Counter[str] = Counter()
    for letter, count in sorted(Counter("".join(words)).items()):
        scripts[script_of(letter)] += count
    return max(scripts, key=scripts.__getitem__, default="")
