"""Learn from a text what depends on its language."""

from collections.abc import Mapping
from dataclasses import replace

from relang.text.orthography.rules import ZERO_WIDTH_SPACE, Orthography

_LETTER_APOSTROPHES = "ʼʻˈꞌꞋʹʽ"
_APOSTROPHES = "'’‘`´′׳" + _LETTER_APOSTROPHES

#: The rules before any text is seen.
DEFAULT_ORTHOGRAPHY = Orthography(
    variants=(("’", "'"), ("‐", "-"), ("‑", "-"), ("ţ", "ț"), ("Ţ", "Ț"), ("ș", "ş"), ("Ș", "Ş")),
    apostrophes=_APOSTROPHES,
    initial_apostrophes=_LETTER_APOSTROPHES,
    final_apostrophes=_LETTER_APOSTROPHES,
    word_links="-‐‑.@՛՜՞",
    letter_links=":·",
    word_spaces=ZERO_WIDTH_SPACE + "፡",
    ignored="\N{ARABIC TATWEEL}",
)


def learn_orthography(chunk_counts: Mapping[str, int]) -> Orthography:
    """The orthography of a text, from the counts of what white space separates in it."""
    text = "\n".join(chunk_counts)
    dotless = text.count("ı") + text.count("İ")
    return replace(DEFAULT_ORTHOGRAPHY, dotless_i=dotless > 0.1 * (text.count("i") + text.count("I")))
