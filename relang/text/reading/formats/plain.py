"""Plain text, and the check that refuses what clearly is something else. It never changes how a file is read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from relang.errors import InputError
from relang.text.reading.formats.base import OpenFile


class _Sign(NamedTuple):
    """A pattern that shows what a file is, if more than ``share`` of its first lines begin with it."""

    pattern: str
    share: float
    finding: str


#: The check looks at so many lines that are not blank, and at so many characters of each.
_SAMPLE_LINES = 200
_SAMPLE_WIDTH = 500
#: In fewer lines than this, only the start of a file is a sign.
_MIN_LINES = 3
_NEARLY_ALL = 0.9

_EXPORT = "save its text without the markup"
_DROP = "give format='kaldi' to drop it"
#: How a file's first line begins.
_STARTS = {
    r"<\?xml\s|<!DOCTYPE\s|<html[\s>]|<!--": f"it is XML or HTML: {_EXPORT}, or give format='elan' if it is ELAN's",
    r'<doc id="': "it is WikiExtractor's output: give format='wikiextractor'",
    r"version https://git-lfs": "it only points to a file in Git LFS: run `git lfs pull`",
    r"WEBVTT\b": "it holds subtitles: give format='vtt'",
    r"\[Script Info]": "it holds SubStation subtitles: save them as .srt",
    r"\\id [A-Z\d]{3}\b": "it is USFM: give format='usfm'",
    r"\\data\\$": "it is a language model",
    r"\{\\rtf": f"it is RTF: {_EXPORT}",
    r"@UTF8$|@Begin$": f"it is a CHAT transcript: {_EXPORT}",
    r'File type = "ooTextFile': f"it is a Praat TextGrid: {_EXPORT}",
    r'\{\s*"[^"]*"\s*:\s*["\d[{tfn]': "it is JSON: give format='jsonl' if it has an object on each line",
    r'\[\s*\{\s*"': "it is JSON: save it with an object on each line, as .jsonl",
    r"(?=.*[,;])(\w*[,;])*(sentence|text)([,;]\w+)*$": "it has a table's header: give format='csv'",
}
# 3. (b) [4] 2.1 § 5, or a bullet: a word processor puts a tab after the label of an item in a list.
_LIST_LABEL = r"([(\[]?\w{1,4}[.)\]]|\d+(\.\d+)+\.?|§ ?\d+\.?|[\Wo])"
# __label__gl, __gl__, <2gl>, [gl], >>gl<< or a speaker's "ANA:". Not <s>, nor [4].
_LABEL = r"(__\w+|<(?!unk)\w\w+>|\[[^\W\d]\w+]:?|>>\w+<<|[^\W\d][\w-]*:)"
_SUBTITLES = "it holds subtitles: save them as .srt"
_JSON = "it is JSON: save it with an object on each line, as .jsonl"
_SIGNS = [
    _Sign(r"[\d:]+:\d\d[,.]\d+ --> ", 0.1, "it holds subtitles: give format='srt'"),
    _Sign(r"\d+:\d\d:\d\d\.\d+,\d+:\d\d|\{\d+}\{\d+}|\[\d+:\d\d\.\d+]", 0.1, _SUBTITLES),
    _Sign(r"\d+(:\d\d){1,2}$", 0.3, "it has times between its lines: remove them"),
    _Sign(r"\d+(\t[^\t]+){9}$", 0.5, "it is CoNLL-U: give format='conllu'"),
    _Sign(r"(\S+ ){1,3}(O|[BI]-[A-Z]+)$", _NEARLY_ALL, "each line is a word with its tags: join them into sentences"),
    _Sign(r"\\[a-z_]{1,8}\d?( |$)", 0.5, "its lines begin with markers: give format='usfm', or export one field"),
    _Sign(r'msg(id|str) "', 0.2, "it is a gettext catalogue: save the translations alone"),
    _Sign(r'"[^"]*": (".*",?$|[\d[{])', 0.4, _JSON),
    _Sign(r"""\{['"]|\["|".*",$""", _NEARLY_ALL, _JSON),
    _Sign(
        rf"(?!{_LIST_LABEL}\t[^\t]*$)[^\t]+\t",
        _NEARLY_ALL,
        "it is a table, with tabs between its columns: give format='tsv' and column=, a name or a position from 0",
    ),
    # An id, a number or a file's name, and then a separator with no space after it. Or quoted cells.
    _Sign(
        r'[\w./-]*(\d|_|\.\w\w)[\w./-]*(\||[,;][^\s\d])|"[^"]*"[,;]"|\|.*\|.*\|$',
        _NEARLY_ALL,
        "it is a table: give format='csv' and column=, a name or a position from 0",
    ),
    _Sign(r".* \|\|\| ", _NEARLY_ALL, "it has fields with ||| between them: save each as a file"),
    _Sign(rf"{_LABEL}\s", _NEARLY_ALL, f"a label comes before each sentence: {_DROP}"),
    _Sign(r"Speaker \w+:|[!-~]+ ?= ?\w", _NEARLY_ALL, "a label comes before each sentence: remove it"),
    _Sign(r"\[?\d+:\d\d:\d\d\S*\s|\[\d+:\d\d\S*\s", _NEARLY_ALL, f"a time comes before each sentence: {_DROP}"),
    _Sign(
        r"\[?\d+([/.-]\d+){2},? \d+:\d|(\S+ ){0,3}\d+\.\d+ \d+\.\d+ ",  # As in a chat, or in NIST's STM.
        _NEARLY_ALL,
        "a time comes before each sentence: remove it",
    ),
    _Sign(
        r"(\d ?)?[^\W\d]+\.? \d+:\d+\s|\w[A-Z]{2}\.\d+\.\d+\s",
        _NEARLY_ALL,
        "a book and a verse come before each sentence: remove them",
    ),
    _Sign(r".* \([A-Za-z][\w-]*[\d_-]\d\)$", _NEARLY_ALL, "an id comes after each sentence: remove it"),
    _Sign(r"(\S+[/_][A-Z]{2,}\S* ){2}", 0.5, f"its words have tags: {_EXPORT}"),
    # Markers such as <s>, </s> and <unk> are no markup.
    _Sign(
        r".*?(</(?!s>)[A-Za-z][\w:-]*>|<[A-Za-z][\w:-]* [\w:-]+=|<(br ?/?|p|li|div)>|\[/[a-z]+]|\[\[[^][]+]])",
        0.5,
        f"it has tags: {_EXPORT}",
    ),
]
_ID = re.compile(
    r"""
    (?! \d+[a-z]{1,2}\W?$ | [A-Za-z]+\.[1-9][\d.]*$ | [@#] )   # Not 21st or Art.12, which number prose; nor @name.
    (?= .*[A-Za-z] )
    (?= .*\d\d | .*-\d | [a-z]+\d$ | .*\d\.\w | .*\w_\w | .*/.*/ | .*\.(wav|mp3|flac)$ )
    [!-~]+                                                  # spk1-utt0042, utt1, ana_story, clips/a.wav
    | \d+([_-]\d+){2,} | \d+_\d+ | \d{6,}                   # 103-1240-0000
    """,
    re.VERBOSE,
)
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}_[A-Z]\w+")  # glg_Latn, gl_ES


def read_text(file: OpenFile) -> Iterable[str]:
    """The lines as they are."""
    return file.blocks


def read_checked_text(file: OpenFile) -> Iterator[str]:
    """The lines of a file whose format nobody declared, unless they are clearly not plain text."""
    blocks = iter(file.blocks)
    first = next(blocks, "")
    lines = [line.strip()[:_SAMPLE_WIDTH] for line in first.split("\n", 2 * _SAMPLE_LINES)[:-1] if line.strip()]
    if finding := _finding(lines[:_SAMPLE_LINES]):
        raise InputError(
            f"{file.name} is not plain text, since {finding}. To read it as it is, give "
            f"relang.read(path, format='text')"
        )
    yield first
    yield from blocks


def _finding(lines: Sequence[str]) -> str | None:
    for pattern, finding in _STARTS.items():
        if lines and re.match(pattern, lines[0]):
            return finding
    lines = [line for line in lines if not line.startswith("# ")]  # Comments may stand above a table, or in it.
    if len(lines) < _MIN_LINES:
        return None
    for sign in _SIGNS:
        if sum(map(bool, map(re.compile(sign.pattern).match, lines))) > sign.share * len(lines):
            return sign.finding
    return f"an id comes before each sentence: {_DROP}" if _begin_with_ids(lines) else None


def _begin_with_ids(lines: Sequence[str]) -> bool:
    """Whether the first words look like ids and the others do not, as they would in a text with tone numbers."""
    rows = [line.removeprefix("( ").split() for line in lines]  # Festival's prompts are in brackets.
    if not are_ids([row[0] for row in rows]) and not all(_LANGUAGE_TAG.fullmatch(row[0]) for row in rows):
        return False
    others = [word for row in rows for word in row[1:]]
    return 3 * sum(map(bool, map(_ID.fullmatch, others))) < len(others)


def are_ids(texts: Sequence[str]) -> bool:
    """Whether nearly all of some texts look like ``spk1-utt0042``, and they are not all one word such as COVID-19."""
    is_one_word = len(texts) > 1 and len(set(texts)) == 1
    ids = sum(bool(_ID.fullmatch(text[:_SAMPLE_WIDTH])) for text in texts)
    return not is_one_word and ids > _NEARLY_ALL * len(texts)
