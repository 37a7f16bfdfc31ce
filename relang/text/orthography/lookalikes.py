"""Letters of the Latin, Cyrillic and Greek scripts that look the same, and so get typed for each other."""

from functools import cache

import regex

SCRIPTS = ("Latin", "Cyrillic", "Greek")

# Model-written. In each pair of strings, the letters at the same place look alike.
_PAIRS = {
    ("Latin", "Cyrillic"): (
        "aceijopsxyhæëïäöăĕçÿèəwqACEIJOPSXYÆËÏÄÖĂĔÇŸÈƏWQBHKMT",
        "асеіјорѕхуһӕёїӓӧӑӗҫӱѐәԝԛАСЕІЈОРЅХУӔЁЇӒӦӐӖҪӰЀӘԜԚВНКМТ",
    ),
    ("Latin", "Greek"): ("oóvɛɩɣABEZHIKMNOPTYXÓ", "οόνειγΑΒΕΖΗΙΚΜΝΟΡΤΥΧΌ"),
}
_LETTER = {script: regex.compile(rf"\p{{{script}}}") for script in SCRIPTS}
_OTHER = r"[\p{Cyrillic}\p{Greek}]"
_NOT_LATIN = regex.compile(_OTHER)
_MIXED = regex.compile(rf"\p{{Latin}}\p{{M}}*+{_OTHER}|{_OTHER}\p{{M}}*+\p{{Latin}}")
_RUN = regex.compile(r"[\p{L}\p{M}]+")


def in_one_script(text: str, script: str) -> str:
    """Write each word that mixes two scripts in one of them, if look-alike letters allow it.

    Parameters
    ----------
    text
        Any text.
    script
        The text's main script, which is tried first.

    Examples
    --------
    >>> in_one_script("м\\N{LATIN SMALL LETTER O}ре, SMS-ка", "Latin") == "море, SMS-ка"
    True
    """
    if not _NOT_LATIN.search(text) or not _MIXED.search(text):
        return text
    return _RUN.sub(lambda run: _word_in_one_script(run[0], script) if _MIXED.search(run[0]) else run[0], text)


def _word_in_one_script(word: str, main: str) -> str:
    for script in sorted(SCRIPTS, key=main.__ne__):
        if _LETTER[script].search(word) and not _MIXED.search(rewritten := word.translate(_into(script))):
            return rewritten
    return word


@cache
def _into(script: str) -> dict[int, int]:
    table: dict[int, int] = {}
    for scripts, letters in _PAIRS.items():
        if script in scripts:
            side = scripts.index(script)
            table |= str.maketrans(letters[1 - side], letters[side])
    return table
