"""The formats of a corpus. A reader is a function from an `OpenFile` to blocks of lines, listed in `INPUT_FORMATS`."""

from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import NamedTuple

from relang.files import COMPRESSED_ENDINGS
from relang.text.reading.formats.base import Column, OpenFile
from relang.text.reading.formats.conllu import read_conllu
from relang.text.reading.formats.delimited import read_csv, read_tsv
from relang.text.reading.formats.elan import read_elan
from relang.text.reading.formats.fields import headword, read_hunspell, read_kaldi, read_lexicon, read_wikiextractor
from relang.text.reading.formats.jsonl import read_jsonl
from relang.text.reading.formats.parquet import read_parquet
from relang.text.reading.formats.plain import read_checked_text, read_text
from relang.text.reading.formats.subtitles import read_srt, read_vtt
from relang.text.reading.formats.usfm import passages, read_usfm

__all__ = [
    "FORMAT_OF_ENDING",
    "INPUT_FORMATS",
    "REFUSAL_OF_ENDING",
    "Column",
    "OpenFile",
    "ending_of",
    "headword",
    "passages",
    "read_checked_text",
    "uncompressed",
]


class InputFormat(NamedTuple):
    """A format's reader, the endings that declare it, and whether it takes ``column=``."""

    read: Callable[[OpenFile], Iterable[str]]
    endings: tuple[str, ...] = ()
    has_columns: bool = False


INPUT_FORMATS = {
    "text": InputFormat(read_text, (".txt", ".text")),
    "csv": InputFormat(read_csv, (".csv",), has_columns=True),
    "tsv": InputFormat(read_tsv, (".tsv",), has_columns=True),
    "jsonl": InputFormat(read_jsonl, (".jsonl", ".ndjson"), has_columns=True),
    "parquet": InputFormat(read_parquet, (".parquet",), has_columns=True),
    "srt": InputFormat(read_srt, (".srt",)),
    "vtt": InputFormat(read_vtt, (".vtt",)),
    "elan": InputFormat(read_elan, (".eaf",), has_columns=True),
    "usfm": InputFormat(read_usfm, (".usfm", ".sfm")),
    "conllu": InputFormat(read_conllu, (".conllu",)),
    "kaldi": InputFormat(read_kaldi),
    "wikiextractor": InputFormat(read_wikiextractor),
    "lexicon": InputFormat(read_lexicon),
    "hunspell": InputFormat(read_hunspell),
}
FORMAT_OF_ENDING = {ending: name for name, format in INPUT_FORMATS.items() for ending in format.endings}

_REFUSED = {
    ".docx .doc .odt .pages .pptx .rtf .epub .pdf": "a document: save its text as .txt",
    ".xlsx .xlsm .xls .ods": "a spreadsheet: save it as .csv",
    ".xml .html .htm .xhtml .sgm .sgml .tei .vrt .vert .ttml .dfxp .warc": "markup: save its text alone as .txt",
    ".usx .usfx .osis": "Scripture in XML: export it as USFM",
    ".lift .flextext": "a FieldWorks export: export the words or sentences of the language alone, as .txt or .csv",
    ".textgrid": "a Praat TextGrid: import it into ELAN, and save it as .eaf",
    ".po .pot .tmx .xlf .xliff .properties .strings": "a file of translations: save each language's side as .txt",
    ".json": "JSON: if each line is an object, give relang.read(path, format='jsonl'); otherwise save it as .jsonl",
    ".conll .conllx .conllup .cupt": "an annotated corpus: give format='conllu' if it has CoNLL-U's first two columns",
    ".tar .tgz .txz .tbz2 .zip .7z .rar": "an archive: unpack it, and give the folder",
    ".arrow .feather .sqlite": "a table in a binary format: save it as .parquet or .csv",
    ".arpa .relang .klm": "a language model by its ending, but text is needed here",
}
#: What a file is that relang knows by its ending and does not read, and the way out.
REFUSAL_OF_ENDING = {ending: refusal for endings, refusal in _REFUSED.items() for ending in endings.split()}


def uncompressed(path: PurePath) -> PurePath:
    """A path without the ending of its compression."""
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED_ENDINGS else path


def ending_of(name: str | PurePath) -> str:
    """The ending that tells a file's format, in lower case."""
    return uncompressed(PurePath(name)).suffix.lower()
