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
    r"<\?xml\s|<!DOCTYPE\s|<html[\s>]": f"it is XML or HTML: {_EXPORT}, or give format='elan' if it is ELAN's",
    r'<doc id="': "it is WikiExtractor's output: give format='wikiextractor'",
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
_SIGNS = [
    _Sign(r"\d+:\d\d:\d\d[,.]\d+ --> ", 0.1, "it holds subtitles: give format='srt'"),
    _Sign(r"\d+:\d\d:\d\d\.\d+,\d+:\d\d", 0.1, "it holds SubViewer subtitles: save them as .srt"),
    _Sign(r"\d+(\t[^\t]+){9}$", 0.5, "it is CoNLL-U: give format='conllu'"),
    _Sign(r"\\[a-z_]{1,8}\d?( |$)", 0.5, "its lines begin with markers: give format='usfm', or export one field"),
    _Sign(r'msg(id|str) "', 0.2, "it is a gettext catalogue: save the translations alone"),
    _Sign(r'"[^"]*": ["\d[{]', 0.4, "it is JSON: save it with an object on each line, as .jsonl"),
    # A number with a stop or a bracket, or a bullet, before a tab is an item of a list in a word processor.
    _Sign(
        r"(?!\(?\w{1,4}[.)]\t|\W\t)[^\t]+\t",
        _NEARLY_ALL,
        "it is a table, with tabs between its columns: give format='tsv' and column=, a name or a position from 0",
    ),
    _Sign(r"[\w./-]*\d[\w./-]*\|", _NEARLY_ALL, "it is a table, with | between columns: give format='csv', column=1"),
    _Sign(r".* \|\|\| ", _NEARLY_ALL, "it has fields with ||| between them: save each as a file"),
    _Sign(r"(__label__\S+|<2\w+>|>>\w+<<|[A-Z][\w-]*:)\s", _NEARLY_ALL, f"a label comes before each sentence: {_DROP}"),
    _Sign(r"\[?\d+:\d\d:\d\d\S*\s|\[\d+:\d\d\S*\s", _NEARLY_ALL, f"a time comes before each sentence: {_DROP}"),
    _Sign(r"[A-Z\d][A-Z]{2} \d+:\d+\s", _NEARLY_ALL, "a book and a verse come before each sentence: remove them"),
    _Sign(r".* \([A-Za-z][\w-]*\d\)$", _NEARLY_ALL, "an id comes after each sentence: remove it"),
    _Sign(r"(\S+[/_][A-Z]{2,}\S* ){2}", 0.5, f"its words have tags: {_EXPORT}"),
    # Markers such as <s>, </s> and <unk> are no markup.
    _Sign(r".*?(</(?!s>)[A-Za-z][\w:-]*>|<[A-Za-z][\w:-]* [\w:-]+=|<br ?/?>)", 0.5, f"it has tags: {_EXPORT}"),
]
_ID = re.compile(
    r"""
    (?! \d+[a-z]{1,2}\W?$ | [A-Za-z]+\.[\d.]+$ )                     # Not 12a, 21st or Art.12, which number prose.
    (?= .*[A-Za-z] ) (?= .*\d\d | .*[_-]\d | [a-z]+\d$ | .*\d\.\w ) [!-~]+   # spk1-utt0042, a_1, utt1, a1.wav
    | \d+([_-]\d+){2,} | \d+_\d+ | \d{6,}                            # 103-1240-0000
    """,
    re.VERBOSE,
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
    return f"an id comes before each sentence: {_DROP}" if _begin_with_ids(lines) else None


def _begin_with_ids(lines: Sequence[str]) -> bool:
    """Whether the first words look like ids and the others do not, as they would in a text with tone numbers."""
    rows = [line.removeprefix("( ").split() for line in lines]  # Festival's prompts are in brackets.
    if not are_ids([row[0] for row in rows]):
        return False
    others = [word for row in rows for word in row[1:]]
    return 3 * sum(map(bool, map(_ID.fullmatch, others))) < len(others)


def are_ids(texts: Sequence[str]) -> bool:
    """Whether nearly all of some texts look like ``spk1-utt0042``, and they are not all one word such as COVID-19."""
    is_one_word = len(texts) > 1 and len(set(texts)) == 1
    return not is_one_word and sum(bool(_ID.fullmatch(text[:_SAMPLE_WIDTH])) for text in texts) > _NEARLY_ALL * len(
        texts
    )
