"""Different characters that are typed for the same letter. The tables are model-written."""

import re

import regex

_ZWJ = "\u200d"

#: What is the same in every language.
COMMON_VARIANTS = {
    "’": "'",
    "\N{HYPHEN}": "-",
    "\N{NON-BREAKING HYPHEN}": "-",
    "\N{HEBREW PUNCTUATION MAQAF}": "-",
    "\N{HYPHENATION POINT}": "·",
    # Latin
    "ŀl": "l·l",
    "ĿL": "L·L",
    "i\N{COMBINING DOT ABOVE}": "i",
    "\N{LATIN SMALL LETTER LONG S}": "s",
    "\N{LATIN SMALL LETTER TURNED E}": "\N{LATIN SMALL LETTER SCHWA}",
    "\N{LATIN CAPITAL LETTER REVERSED E}": "\N{LATIN CAPITAL LETTER SCHWA}",
    "\N{LATIN LETTER SMALL CAPITAL OPEN O}": "\N{LATIN SMALL LETTER OPEN O}",
    "\N{COMBINING LOW LINE}": "\N{COMBINING MACRON BELOW}",
    **{f"{letter}\u0329": f"{letter}\u0323" for letter in "eéèoóòsEÉÈOÓÒS"},  # Yoruba's line or dot below.
    # Ligatures of Armenian, Yiddish, Persian and Lao
    "և": "եւ",
    "\u05f0": "\u05d5\u05d5",
    "\u05f1": "\u05d5\u05d9",
    "\u05f2": "\u05d9\u05d9",
    "\u06c0": "\u0647\u0654",
    "ຫນ": "ໜ",
    "ຫມ": "ໝ",
    # Thai and Lao vowels, typed in two strokes
    "\u0e4d\u0e32": "\u0e33",
    "\u0e40\u0e40": "\u0e41",
    "\u0ecd\u0eb2": "\u0eb3",
    "\u0ec0\u0ec0": "\u0ec1",
    # Older spellings with a joiner: Malayalam's chillus, Bengali's khanda ta and Marathi's eyelash ra
    **{f"{consonant}\u0d4d{_ZWJ}": chillu for consonant, chillu in zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True)},
    f"\u09a4\u09cd{_ZWJ}": "\u09ce",
    f"\u0930\u094d{_ZWJ}": "\u0931\u094d",
}

_COMMA_BELOW = "șȘțȚ"
_CEDILLA = "şŞţŢ"
_ARABIC_KAF, _ARABIC_YEH, _ALEF_MAKSURA, _PERSIAN_KAF, _PERSIAN_YEH = "\u0643\u064a\u0649\u06a9\u06cc"
_PALOCHKA = "\u04cf\u04c0"
_CYRILLIC_I = "\u0456\u0406"
#: The three capitals look the same.
_BARRED_D = {"ð": "\u00d0", "đ": "\u0110", "ɖ": "\u0189"}

#: A letter is the language's own, and not from a foreign name, if it is this frequent beside a related letter.
#: The bundled and FLORES texts that have such a letter are far above this, and the others far below.
_OWN_LETTER = 0.05

_ARABIC = re.compile("[\u0621-\u064a]")
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_CAPITAL_I_INSIDE = regex.compile(r"[I\u0406](?<=[\u0430-\u044f].)")


def learn_variants(text: str, *, dotless_i: bool) -> dict[str, str]:
    """The variants for a language, from its distinct words.

    Which form of a letter is written follows from the language's other letters, and not from how often each form was
    typed. So a text gives the same tokens whichever form it has.
    """
    variants = COMMON_VARIANTS | _cedillas(text, dotless_i) | _barred_d(text)
    if _ARABIC.search(text):
        variants |= _arabic(text)
    if _CYRILLIC.search(text):
        variants |= _palochka(text)
    return variants


def _count(text: str, letters: str) -> int:
    return sum(map(text.count, letters))


def _cedillas(text: str, dotless_i: bool) -> dict[str, str]:
    """Romanian, known by its ă and ț, has a comma below s and t. Turkish, Kurdish and the rest have a cedilla."""
    romanian = not dotless_i and _count(text, "ăĂţŢțȚ") > _OWN_LETTER * _count(text, "şŞșȘ")
    return dict(zip(*((_CEDILLA, _COMMA_BELOW) if romanian else (_COMMA_BELOW, _CEDILLA)), strict=True))


def _barred_d(text: str) -> dict[str, str]:
    counts = {small: text.count(small) for small in _BARRED_D}
    own = [small for small, count in counts.items() if count > _OWN_LETTER * max(counts.values())]
    if len(own) != 1 or counts[own[0]] <= _OWN_LETTER * text.count("d"):
        return {}
    return {typed: own[0] for typed in _BARRED_D if typed != own[0]} | {
        capital: _BARRED_D[own[0]] for small, capital in _BARRED_D.items() if small != own[0]
    }


def _arabic(text: str) -> dict[str, str]:
    """Arabic and Persian keyboards have different characters for kaf and yeh."""
    kafs = _count(text, _ARABIC_KAF + _PERSIAN_KAF)
    arabic = text.count("\N{ARABIC LETTER TEH MARBUTA}")
    persian = _count(text, "\u067e\u0686\u0698\u06af")
    if arabic + persian <= _OWN_LETTER * kafs:  # Too short to tell, so the keyboard has to.
        arabic = text.count(_ARABIC_YEH)
        persian = text.count(_PERSIAN_YEH)
    if arabic >= persian:
        return {_PERSIAN_KAF: _ARABIC_KAF, _PERSIAN_YEH: _ARABIC_YEH}
    if _count(text, "\u06c7\u06ad") > _OWN_LETTER * kafs:  # Uyghur and Kazakh have two yehs, and the Arabic kaf.
        return {_PERSIAN_KAF: _ARABIC_KAF}
    if _count(text, "\u06d0\u06cd\u069a\u0693\u06aa") > _OWN_LETTER * kafs:  # So do Pashto and Sindhi, with the other.
        return {_ARABIC_KAF: _PERSIAN_KAF}
    return {_ARABIC_KAF: _PERSIAN_KAF, _ARABIC_YEH: _PERSIAN_YEH, _ALEF_MAKSURA: _PERSIAN_YEH}


def _palochka(text: str) -> dict[str, str]:
    """The languages of the Caucasus have a letter that is often typed as a capital I, even inside a word."""
    palochkas = _count(text, _PALOCHKA) + len(_CAPITAL_I_INSIDE.findall(text))
    own = palochkas > max(text.count(_CYRILLIC_I[0]), _OWN_LETTER * text.count("\u0430"))
    return dict(zip(_CYRILLIC_I, _PALOCHKA, strict=True)) if own else {}
