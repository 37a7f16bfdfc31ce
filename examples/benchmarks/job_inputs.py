"""The inputs of every_job.py, at any size. Each file is made once, in a working folder."""

import csv
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from html import escape
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from task_measures import spoken
from tasks import QUIET, Recordings, english

import relang
from relang.datasets import udhr, udhr_languages
from relang.files import write_lines
from relang.text import read_lines

#: The Europarl file behind each text.
TEXTS = {
    "pt": "extra.pt",
    "other pt": "train.en-pt.pt",
    "it": "extra.it",
    "es": "train.en-es.es",
    "en": "train.en-es.en",
    "test es": "test.en-es.es",
    "test en": "test.en-es.en",
}


def _as_srt(lines: list[str]) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        yield f"{number}\n00:00:01,000 --> 00:00:02,000\n{line}\n"


def _as_usfm(lines: list[str]) -> Iterator[str]:
    yield "\\id LUK\n\\c 1\n\\p"
    for number, line in enumerate(lines, 1):
        yield f"\\v {number} {line}"


def _as_conllu(lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield f"# text = {line}"
        yield from (f"{number}\t{word}" + 8 * "\t_" for number, word in enumerate(line.split(), 1))
        yield ""


def _as_elan(lines: list[str]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?><ANNOTATION_DOCUMENT><TIER TIER_ID="text">'
    for number, line in enumerate(lines):
        value = f"<ANNOTATION_VALUE>{escape(line)}</ANNOTATION_VALUE>"
        yield f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{number}">{value}</ALIGNABLE_ANNOTATION></ANNOTATION>'
    yield "</TIER></ANNOTATION_DOCUMENT>"


#: For each ending, what puts lines into that format. reading.py has the formats of tables.
WRAPPERS = {"txt": iter, "srt": _as_srt, "usfm": _as_usfm, "conllu": _as_conllu, "eaf": _as_elan}


@dataclass(frozen=True)
class Inputs:
    data: Path
    work: Path

    def _file(self, name: str, write: Callable[[Path], object]) -> Path:
        path = self.work / name.replace(" ", "-")
        if not path.exists():
            write(path)
        return path

    def lines(self, count: int, name: str = "pt") -> list[str]:
        return list(read_lines(self.text(count, name)))

    def text(self, count: int, name: str = "pt") -> Path:
        lines = islice(read_lines(self.data / "europarl" / f"{TEXTS[name]}.xz"), count)
        return self._file(f"{name}-{count}.txt", lambda path: write_lines(path, lines))

    def table(self, count: int) -> Path:
        def write(path: Path) -> None:
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("id", "text"), *enumerate(self.lines(count))])

        return self._file(f"pt-{count}.csv", write)

    def wrapped(self, count: int, ending: str) -> Path:
        """Portuguese in one of the ``WRAPPERS``."""
        wrap = WRAPPERS[ending]
        return self._file(f"wrapped-{count}.{ending}", lambda path: write_lines(path, wrap(self.lines(count))))

    def pool(self, count: int) -> Path:
        """Italian and Portuguese, with Spanish as every twentieth line."""

        def write(path: Path) -> None:
            lines = self.lines(count // 2, "it") + self.lines(count // 2)
            lines[::20] = self.lines(1000 + len(lines[::20]), "es")[1000:]
            write_lines(path, lines)

        return self._file(f"pool-{count}.txt", write)

    def model(self, count: int, tokenizer: str = "words", name: str = "pt", ending: str = "relang") -> Path:
        """A model of the default order, or with ``"both"`` the mixture of words and characters."""

        def write(path: Path) -> None:
            if tokenizer == "both":
                parts = [relang.load(self.model(count, unit, name)) for unit in ("words", "characters")]
                relang.interpolate(parts, weights=[0.5, 0.5]).save(path)
            else:
                relang.train(self.text(count, name), tokenizer=tokenizer, output=path, **QUIET)

        return self._file(f"{name}-{count}-{tokenizer}.{ending}", write)

    def speech_model(self) -> Path:
        return self._file("speech.relang", lambda path: english(self.data, 5000).save(path))

    def recordings(self, count: int) -> Recordings:
        every = Recordings.real(self.data, "test")
        return Recordings(every.labels, every.logits[:count], every.texts[:count])

    def logits(self, count: int) -> Path:
        return self._file(f"logits-{count}.npz", lambda path: np.savez(path, *self.recordings(count).logits))

    def typed(self, count: int, change: Callable[[str], str]) -> Path:
        """Portuguese that no model has seen, as a typist would change it."""
        lines = map(change, spoken(self.lines(count, "other pt")))
        return self._file(f"{change.__name__}-{count}.txt", lambda path: write_lines(path, lines))

    def languages(self, count: int) -> Path:
        """A folder with the Declaration in some languages of the Latin script."""

        def write(folder: Path) -> None:
            folder.mkdir()
            codes = udhr_languages("world").query("script == 'Latin'").index[:count]
            for code, text in udhr(list(codes)).items():
                write_lines(folder / f"{code}.txt", [text])

        return self._file(f"languages-{count}", write)

    def translations(self, count: int) -> Path:
        """A folder with the same 300 sentences in some languages of the Latin script."""

        def write(folder: Path) -> None:
            folder.mkdir()
            for path in sorted((self.data / "flores").glob("*_Latn.txt.xz"))[:count]:
                write_lines(folder / path.stem, islice(read_lines(path), 300))

        return self._file(f"translations-{count}", write)

    def word_list(self, count: int) -> Path:
        """Some Sino-Tibetan languages, with their cognate sets."""

        def write(path: Path) -> None:
            table = relang.Wordlist(self.data / "wordlists" / "sagartst").table
            relang.Wordlist(table[table["language"].isin(table["language"].unique()[:count])]).save(path)

        return self._file(f"word-list-{count}.csv", write)

    def _result(self, name: str, make: Callable[[], relang.Result]) -> Any:
        """A new copy of a result that is made once."""
        path = self._file(f"{name}.pickle", lambda path: path.write_bytes(pickle.dumps(make())))
        return pickle.loads(path.read_bytes())

    def tree(self, count: int) -> relang.Clustering:
        return self._result(f"tree-{count}", partial(relang.cluster, self.languages(count), **QUIET))

    def selection(self, count: int) -> relang.Selection:
        texts = {"pool": self.pool(count), "dev": self.text(200, "test es")}
        return self._result(f"selection-{count}", partial(relang.select, self.text(1000, "es"), **texts, **QUIET))

    def borrowing(self, count: int) -> relang.Borrowing:
        borrow = partial(relang.borrow, self.text(100, "es"), related={"pt": self.text(count)}, **QUIET)
        return self._result(f"borrowing-{count}", borrow)

    def pairs(self, count: int, split: str = "") -> relang.Parallel:
        return relang.Parallel(*(self.text(count, f"{split} {code}".strip()) for code in ("en", "es")))

    def system(self, count: int = 3000) -> Path:
        return self._file(f"system-{count}.zip", lambda path: relang.smt.train(self.pairs(count), **QUIET).save(path))
