"""Letters of the Latin, Cyrillic and Greek scripts that look the same, and so get typed for each other."""

import re
from functools import cache

import regex

# Model-written. In each pair of strings, the letters at the same place look alike.
_PAIRS = {
    ("Latin", "Cyrillic"): (
        "aceijopsxyhæëïäöăĕçÿèəwqɛACEIJOPSXYÆËÏÄÖĂĔÇŸÈƏWQBHKMTƐ",
        "асеіјорѕхуһӕёїӓӧӑӗҫӱѐәԝԛԑАСЕІЈОРЅХУӔЁЇӒӦӐӖҪӰЀӘԜԚВНКМТԐ",
    ),
    ("Latin", "Greek"): ("oóvɛɩɣĩABEZHIKMNOPTYXÓƔ", "οόνειγῖΑΒΕΖΗΙΚΜΝΟΡΤΥΧΌΓ"),
}
#: The letters of each script, as ranges of a character class.
LETTERS = {
    "Latin": r"A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u02af\u1e00-\u1eff",
    "Cyrillic": r"\u0400-\u0481\u048a-\u052f",
    "Greek": r"\u0386\u0388-\u03ce\u1f00-\u1fbc\u1fc2-\u1fcc\u1fd0-\u1fdb\u1fe0-\u1fec\u1ff2-\u1ffc",
}
_LATIN = f"[{LETTERS['Latin']}]"
_OTHER = f"[{LETTERS['Cyrillic']}{LETTERS['Greek']}]"
_ACCENTS = r"[\u0300-\u036f]*"
_NOT_LATIN = re.compile(_OTHER)
_MIXED = re.compile(f"{_LATIN}(?={_ACCENTS}{_OTHER})|{_OTHER}(?={_ACCENTS}{_LATIN})")
_WORD_BEFORE = regex.compile(r"(?r)[\p{LC}\p{M}]*")
_WORD_AFTER = regex.compile(r".[\p{LC}\p{M}]*")
# The look-alikes of the one-letter words of the Slavic languages.
_LONE_LATIN = re.compile(r"[aio](?<!\S.)(?!\S)")


def in_one_script(text: str, script: str) -> str:
    """Write each word that mixes two scripts in one of them, if look-alike letters allow it.

    In Cyrillic text, a Latin letter that stands alone and looks like a one-letter word is taken as that word.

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
    if script == "Cyrillic":
        text = _LONE_LATIN.sub(lambda letter: letter[0].translate(_into(script)), text)
    if not _NOT_LATIN.search(text):
        return text
    pieces = []
    done = 0
    while mixed := _MIXED.search(text, done):
        before = _WORD_BEFORE.match(text, done, mixed.start())
        after = _WORD_AFTER.match(text, mixed.start())
        assert before and after  # Neither can fail.
        pieces += [text[done : before.start()], _word_in_one_script(before[0] + after[0], script)]
        done = after.end()
    return "".join(pieces) + text[done:]


def _word_in_one_script(word: str, main: str) -> str:
    for script in sorted(LETTERS, key=main.__ne__):
        if re.search(f"[{LETTERS[script]}]", word) and not _MIXED.search(rewritten := word.translate(_into(script))):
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
