"""Subtitles in SubRip (SRT) and WebVTT (w3.org/TR/webvtt1), with a line for each cue."""

import html
import re
from collections.abc import Iterable, Iterator

from relang.errors import InputError
from relang.text.reading.blocks import blocks_of_sentences
from relang.text.reading.formats.base import OpenFile

_TIMING = re.compile(r"\s*\d+(:\d+){1,2}([,.:]\d+)?\s*-+>\s*\d+:\d")
# SRT has no escapes, so only its few tags are markup. {\an8} is a position, from SubStation Alpha.
_SRT_MARKUP = re.compile(r"</?(?:[biu]|font|br)\b[^<>]*>|\{\\[^{}]*\}|\{/?[biu]\}", re.IGNORECASE)
# Ruby text repeats the words before it, as they are pronounced.
_VTT_MARKUP = re.compile(r"<rt\b[^<>]*>[^<]*|<(?!\s)[^<>]*>")
_WORD_TIME = re.compile(r"<\d+:\d[\d:.]*>")


def read_srt(file: OpenFile) -> Iterator[str]:
    """The text between one timing line and the number of the next."""
    return blocks_of_sentences(_joined(_SRT_MARKUP.sub("", line) for line in cue) for cue in _cues(file, is_vtt=False))


def read_vtt(file: OpenFile) -> Iterator[str]:
    """The text between a timing line and the next empty line, so without the header, notes and styles."""
    return blocks_of_sentences(_vtt_texts(file))


def _vtt_texts(file: OpenFile) -> Iterator[str]:
    is_rolling = False  # YouTube's automatic captions time each word, and repeat a line as it scrolls up.
    last_line = ""
    for cue in _cues(file, is_vtt=True):
        is_rolling = is_rolling or any(map(_WORD_TIME.search, cue))
        lines = [_joined([html.unescape(_VTT_MARKUP.sub("", line))]) for line in cue if line.strip()]
        yield _joined(lines[1:] if is_rolling and lines[:1] == [last_line] else lines)
        last_line = lines[-1] if lines else last_line


def _cues(file: OpenFile, *, is_vtt: bool) -> Iterator[list[str]]:
    """The lines of each cue's text."""
    lines: list[str] = []
    has_begun = False
    for line in file.lines():
        if not _TIMING.match(line):
            lines.append(line)
            continue
        while lines and not lines[-1].strip():
            lines.pop()
        if lines and lines[-1].strip().isdecimal():  # The number of the cue that begins here.
            lines.pop()
        if has_begun:
            yield _payload(lines) if is_vtt else lines
        lines = []
        has_begun = True
    if has_begun:
        yield _payload(lines) if is_vtt else lines
    elif (text := _joined(lines)) and not text.startswith("WEBVTT"):
        raise InputError(
            f"{file.name} has no subtitles: no line is like '00:00:01,000 --> 00:00:04,000'. If it is plain text, give "
            f"relang.read(path, format='text')"
        )


def _payload(lines: list[str]) -> list[str]:
    """A WebVTT cue ends at an empty line. Spaces count as one too, except at its start, where YouTube puts them."""
    end = next((place for place, line in enumerate(lines) if not (line.strip() if place else line)), len(lines))
    return lines[:end]


def _joined(lines: Iterable[str]) -> str:
    return " ".join(filter(None, map(str.strip, lines)))
