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
_STARTS = {
    r"<\?xml\s|<!DOCTYPE\s|<html[\s>]": f"it is XML or HTML: {_EXPORT}, or give format='elan' if it is ELAN's",
    r'<doc id="': "it is WikiExtractor's output: give format='wikiextractor'",
    r"WEBVTT\b": "it holds subtitles: give format='vtt'",
    r"\\id [A-Z\d]{3}\b": "it is USFM: give format='usfm'",
    r"\\data\\$": "it is a language model",
    r"\{\\rtf": f"it is RTF: {_EXPORT}",
    r'File type = "ooTextFile': f"it is a Praat TextGrid: {_EXPORT}",
    r'\{\s*"[^"]*"\s*:.*\}$': "it is JSON Lines: give format='jsonl'",
}
_SIGNS = [
    _Sign(r"\d+:\d\d:\d\d[,.]\d+ --> ", 0.1, "it holds subtitles: give format='srt'"),
    _Sign(r"\d+(\t[^\t]+){9}$", 0.5, "it is CoNLL-U: give format='conllu'"),
    _Sign(r"\\[a-z_]{1,8}\d?( |$)", 0.5, "its lines begin with markers: give format='usfm', or export one field"),
    _Sign(r'msg(id|str) "', 0.2, "it is a gettext catalogue: save the translations alone"),
    _Sign(r'\s*"[^"]*": ', 0.5, "it is JSON: save it with an object on each line, as .jsonl"),
    # A number with a stop or a bracket, or a bullet, before a tab is an item of a list in a word processor.
    _Sign(
        r"(?!\(?\w{1,4}[.)]\t|\W\t)[^\t]+\t",
        _NEARLY_ALL,
        "it is a table, with tabs between its columns: give format='tsv' and column=, a name or a position from 0",
    ),
    _Sign(r"[\w./-]*\d[\w./-]*\|", _NEARLY_ALL, "it is a table, with | between columns: give format='csv', column=1"),
    _Sign(r"__label__\S+\s", _NEARLY_ALL, "a label comes before each sentence: give format='kaldi' to drop it"),
    _Sign(r"[A-Z\d][A-Z]{2} \d+:\d+\s", _NEARLY_ALL, "a book and a verse come before each sentence: remove them"),
    # Markers such as <s>, </s> and <unk> are no markup.
    _Sign(r".*?(</(?!s>)[A-Za-z][\w:-]*>|<[A-Za-z][\w:-]* [\w:-]+=|<br ?/?>)", 0.5, f"it has tags: {_EXPORT}"),
]
# Not 12, 3.4, 1:5, 12a or 21st, which number the lines of prose.
_ID = re.compile(
    r"(?!\d+[a-z]{1,2}\W?$)(?=.*[A-Za-z])(?=.*\d\d|.*[_-]\d|[a-z]+\d$)[!-~]+"  # spk1-utt0042, a_1, utt1
    r"|\d+([_-]\d+){2,}|\d+_\d+|\d{6,}"  # 103-1240-0000
)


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
    if len(lines) < _MIN_LINES:
        return None
    for sign in _SIGNS:
        if sum(map(bool, map(re.compile(sign.pattern).match, lines))) > sign.share * len(lines):
            return sign.finding
    return "an id comes before each sentence: give format='kaldi' to drop it" if _begin_with_ids(lines) else None


def _begin_with_ids(lines: Sequence[str]) -> bool:
    """Whether the first words look like ids and the others do not, as they would in a text with tone numbers."""
    rows = [line.removeprefix("( ").split() for line in lines]  # Festival's prompts are in brackets.
    if not are_ids([row[0] for row in rows]):
        return False
    others = [word for row in rows for word in row[1:]]
    return 3 * sum(map(bool, map(_ID.fullmatch, others))) < len(others)


def are_ids(texts: Sequence[str]) -> bool:
    """Whether nearly all of some texts look like ``spk1-utt0042``."""
    return sum(map(bool, map(_ID.fullmatch, texts))) > _NEARLY_ALL * len(texts)
