"""The words in a cell of a word list, and their sounds: in IPA, or in ASJP's code."""

import re
from collections.abc import Iterable

from relang.phylogeny.words.sounds import segments_of
from relang.text.tables import MISSING

TRANSCRIPTIONS = ("ipa", "asjp")

_NO_WORD = re.compile(
    r"\W*(no[ -]+(entry|data|word|form|equivalent|term|record|info(rmation)?|response|answer)"
    r"|(form )?not (found|attested|available|known|recorded|elicited|given|applicable|used)"
    r"|missing|unknown|unattested|lacking|absent|xxx+|n[./][ad]|(?<=#)(REF|NAME|VALUE))\W*",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"[(（]([^()（）]|\([^()]*\))*+([)）]|$)"
    r"|(^[=←] | [<>=←–—] | <(?=[A-Z])| cf\. )[^,;]*"  # an etymology, a comment, or a reference to another word
    r"| (sg|pl|du|n|v|adj|m|f|tr|intr)\.(?!\w)"  # a label of grammar
    r"|(?<=[^\s,;/~]) ?(\[[^][]*]|\{[^{}]*\}|<[^<>]*>)(?!\w)"  # [sic], or a spelling, after a word
    r"|(?<=[^\s,;/~]) (['`][^']*'|[‘‚][^‘’]*[‘’]|\"[^\"]*\"|[“„][^“”]*[“”]|«[^«»]*»)(?!\w)"  # a gloss
)
# A spelling may follow a transcription that is between slashes or in brackets.
_TRANSCRIPTION_FIRST = re.compile(r"(/[^/]+/|\[[^][]+]) +[^\W\d][^,;/[]*")
_BETWEEN_SYNONYMS = re.compile(r"[,;/~]| \| | or ")

#: Each symbol of ASJPcode that differs from IPA, and then its sound (Brown, Holman, Wichmann and Velupillai 2008).
_ASJP_TO_IPA = '3ə Eɛ 8θ 4n̪ 5ɲ 7ʔ !ǃ cts Ctʃ jdʒ Sʃ Zʒ Tc Nŋ Gɢ Xχ Lʎ yj *\u0303 "ʼ'
_ASJP_SOUNDS = {pair[0]: pair[1:] for pair in _ASJP_TO_IPA.split()}
_ASJP_SYMBOL = r'[A-Za-z34578!][*"]*'
# ~ makes one sound of the two symbols before it, and $ of three.
_ASJP_SEGMENT = re.compile(rf'(?:{_ASJP_SYMBOL}){{3}}\$[*"]*|(?:{_ASJP_SYMBOL}){{2}}~[*"]*|{_ASJP_SYMBOL}')
_ONLY_ASJP = re.compile(r"[34578][a-z]|[a-z][34578ESZNCX]")
_NEVER_ASJP = re.compile(r"[^ -~]|[01269]")
#: ASJP's lists have one of those signs in about every other word. A few may be slips, or numbers of homonyms.
_MIN_ASJP_SHARE = 0.1
ASJP_LOAN = "%"


def is_missing(cell: str) -> bool:
    """Whether a cell is blank, has only punctuation, or says that there is no word."""
    return not cell.strip(" -–—?.") or cell in MISSING or _NO_WORD.fullmatch(cell) is not None


def words_of(cell: str, transcription: str) -> list[tuple[str, list[str]]]:
    """Each synonym in a cell, without remarks, and its segments.

    Examples
    --------
    >>> words_of("/dɒɡ/, [haʊn] (archaic, poetic)", "ipa")
    [('dɒɡ', ['d', 'ɒ', 'ɡ']), ('haʊn', ['h', 'a', 'ʊ', 'n'])]
    >>> words_of("akw~a, 7E*", "asjp")
    [('akw~a', ['a', 'kw', 'a']), ('7E*', ['ʔ', 'ɛ̃'])]
    """
    if is_missing(cell):
        return []
    if transcription == "asjp":
        forms = [form.strip() for form in cell.split(",")]
        return [(form, _asjp_segments(form)) for form in forms if not is_missing(form.lstrip(ASJP_LOAN))]
    if transcribed := _TRANSCRIPTION_FIRST.fullmatch(cell):
        cell = transcribed[1]
    forms = [form.strip(" []{}") for form in _BETWEEN_SYNONYMS.split(_REMARK.sub("", cell))]
    return [(form, segments_of(form)) for form in forms if not is_missing(form)]


def _asjp_segments(form: str) -> list[str]:
    segments = (re.sub("[~$]", "", segment) for segment in _ASJP_SEGMENT.findall(form))
    return ["".join(_ASJP_SOUNDS.get(symbol, symbol) for symbol in segment) for segment in segments]


def looks_like_asjp(cells: Iterable[str]) -> bool:
    """Whether many forms have ASJP's digits or capitals, and hardly any a sign that it lacks."""
    forms = [cell for cell in cells if not is_missing(cell)]
    with_signs = sum(map(bool, map(_ONLY_ASJP.search, forms)))
    without = sum(map(bool, map(_NEVER_ASJP.search, forms)))
    return with_signs > _MIN_ASJP_SHARE * len(forms) and without < _MIN_ASJP_SHARE * with_signs
