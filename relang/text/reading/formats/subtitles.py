"""Subtitles in SubRip (SRT) and WebVTT (w3.org/TR/webvtt1), with a line for each cue."""

import html
import re
from collections.abc import Iterable, Iterator

from relang.errors import InputError
from relang.text.reading.blocks import blocks_of_sentences
from relang.text.reading.formats.base import OpenFile

# Word processors and machine translation put spaces, dashes and marks of direction into a cue's times and number.
_TIMING = re.compile(r"\W*\d+(: ?\d+){1,2}([,.:] ?\d+)?\s*[-–—]+ ?>\W*\d+: ?\d")
_CUE_NUMBER = re.compile(r"[\s\u200e\u200f]*\d+[\s\u200e\u200f]*")
# {\an8} and \N come from SubStation Alpha, from which many files were converted.
_POSITION = r"\{\\[^{}]*\}|\{/?[biu]\}"
_LINE_BREAK = re.compile(r"<br ?/?>|\\[Nh]")
# SRT has no escapes, so only known tags are markup. Some texts type << and >> for quotation marks.
_SRT_MARKUP = re.compile(rf"(?<!<)</?(?:[biuscvp]|font|span|em|strong)(?:[ .][^<>]*)?>|{_POSITION}", re.IGNORECASE)
# Ruby text repeats the words before it, as they are pronounced.
_VTT_MARKUP = re.compile(rf"<rt\b[^<>]*>[^<]*|(?<!<)<(?!\s)[^<>]*>|{_POSITION}")
_ENTITY = re.compile(r"&#?\w{1,10};")
_WORD_TIME = re.compile(r"<\d+:\d[\d:.]*>")


def read_srt(file: OpenFile) -> Iterator[str]:
    """The text between one timing line and the number of the next."""
    return blocks_of_sentences(_joined(_plain(line, _SRT_MARKUP) for line in cue) for cue in _cues(file))


def read_vtt(file: OpenFile) -> Iterator[str]:
    """The text between a timing line and the next empty line, so without the header, notes and styles."""
    return blocks_of_sentences(_vtt_texts(file))


def _vtt_texts(file: OpenFile) -> Iterator[str]:
    is_rolling = False  # YouTube's automatic captions time each word, and repeat a line as it scrolls up.
    last_line = ""
    for cue in map(_payload, _cues(file)):
        is_rolling = is_rolling or any(map(_WORD_TIME.search, cue))
        lines = [_plain(line, _VTT_MARKUP) for line in cue if line.strip()]
        yield _joined(lines[1:] if is_rolling and lines[:1] == [last_line] else lines)
        last_line = lines[-1] if lines else last_line


def _cues(file: OpenFile) -> Iterator[list[str]]:
    """The lines after each timing line."""
    lines: list[str] = []
    has_begun = False
    for line in file.lines():
        if not _TIMING.match(line):
            lines.append(line)
            continue
        if has_begun:
            yield lines[:-1] if lines and _CUE_NUMBER.fullmatch(lines[-1]) else _without_lone_number(lines)
        lines = []
        has_begun = True
    if has_begun:
        yield _without_lone_number(lines)
    elif (text := _joined(lines)) and not text.startswith("WEBVTT"):
        raise InputError(
            f"{file.name} has no subtitles: no line is like '00:00:01,000 --> 00:00:04,000'. If it is plain text, give "
            f"relang.read(path, format='text')"
        )


def _without_lone_number(lines: list[str]) -> list[str]:
    """A number that a blank line parts from a cue's text is the next cue's, in a file that is double-spaced or cut."""
    filled = [place for place, line in enumerate(lines) if line.strip()]
    is_parted = len(filled) > 1 and filled[-1] > filled[-2] + 1
    return lines[: filled[-1]] if is_parted and _CUE_NUMBER.fullmatch(lines[filled[-1]]) else lines


def _payload(lines: list[str]) -> list[str]:
    """A WebVTT cue ends at an empty line. Spaces count as one too, except at its start, where YouTube puts them."""
    end = next((place for place, line in enumerate(lines) if not (line.strip() if place else line)), len(lines))
    return lines[:end]


def _plain(line: str, markup: re.Pattern[str]) -> str:
    text = markup.sub("", _LINE_BREAK.sub(" ", line))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).strip()


def _joined(lines: Iterable[str]) -> str:
    return " ".join(filter(None, map(str.strip, lines)))
