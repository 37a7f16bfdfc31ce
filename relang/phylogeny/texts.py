"""From a user's texts to the evidence in them: their letters, or the word list in translations."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice

from relang._util.progress import progress_bar
from relang._util.types import Bools
from relang.backends import Trainer
from relang.errors import InputError
from relang.phylogeny.evidence import TreeEvidence
from relang.phylogeny.letter_evidence import compare_letters
from relang.phylogeny.letters import Sample, read_sample, sample_of, without_markup
from relang.phylogeny.parallel_evidence import compare_translations
from relang.phylogeny.settings import Settings
from relang.phylogeny.words import (
    MAX_LINES,
    StemIndex,
    Strata,
    aligned_lines,
    all_lines,
    extract,
    index_stems,
    outline,
    shared_verses,
    stratified,
)
from relang.text import BASIC_ORTHOGRAPHY, Corpus, learn_orthography, read_lines, rereadable, words_of_chunks
from relang.text.reading import Encodings, encodings_by_name, read_verses


def compare_texts(
    corpora: Mapping[str, Corpus], settings: Settings, trainer: Trainer, encoding: Encodings, progress: bool
) -> TreeEvidence:
    """Read the texts and compare them: as translations where they are such, and otherwise by their letters."""
    # Working in the order of the names makes ties, and so the tree, independent of the order of the input.
    names = sorted(corpora)
    encodings = encodings_by_name(encoding, corpora)
    texts = [_Text(name, corpora[name], encodings.get(name)) for name in names]
    may_be_parallel = bool(settings.parallel) and not settings.letters_only and len(texts) > 1
    if may_be_parallel or settings.alphabet != "plain":  # These read each text more than once.
        texts = [text.rereadable() for text in texts]

    found = _find_words(texts, settings, progress) if may_be_parallel else None

    reading = progress_bar(texts, label="reading", show=progress, unit="texts")
    known_samples = found.samples if found else {}
    samples = [known_samples.get(text.name) or text.sample(settings) for text in reading]
    romanised = samples if settings.alphabet == "plain" else [text.romanised() for text in texts]
    letters = compare_letters(names, samples, romanised, settings, trainer, progress)

    translations = compare_translations(found.strata, letters, found.is_aligned) if found else None
    if translations is None and found and settings.parallel is True:
        raise InputError(
            "parallel=True, but too few words could be matched between the texts. That takes about 100 sentences, "
            "aligned by line: pass parallel='auto' to compare these by their letters"
        )
    return translations or letters


@dataclass(frozen=True)
class _Text:
    """One text, whose name is in any error from reading it. For USFM, ``references`` has the verse of each line."""

    name: str
    corpus: Corpus
    encoding: str | None
    references: Sequence[str] | None = None

    def rereadable(self) -> "_Text":
        with self._naming():
            return replace(self, corpus=rereadable(self.corpus, self.encoding))

    def verses(self) -> dict[str, str]:
        """The text of each verse by its reference; none unless the text is in USFM."""
        with self._naming():
            return read_verses(self.corpus, self.encoding) or {}

    def lines(self) -> list[str]:
        """The lines that may translate other texts', without markup."""
        if self.references is not None:
            verses = self.verses()
            lines = [verses.get(reference, "") for reference in self.references]
        else:
            with self._naming():
                lines = list(islice(read_lines(self.corpus, self.encoding, aligned=True), MAX_LINES))
        return without_markup("\n".join(lines)).split("\n") if lines else []

    def sample(self, settings: Settings) -> Sample:
        orthography = BASIC_ORTHOGRAPHY if settings.preset == "paper" else None
        return read_sample(self.corpus, settings.alphabet, self.encoding, self._role, orthography)

    def romanised(self) -> Sample:
        """The text in the plain alphabet. One that cannot be romanised has no words, and so no relatives."""
        try:
            return read_sample(self.corpus, "plain", self.encoding)
        except InputError:
            return Sample({})

    @property
    def _role(self) -> str:
        return f"text {self.name!r}"

    @contextmanager
    def _naming(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise type(error)(f"{self._role}: {error}") from error


@dataclass(frozen=True)
class _FoundWords:
    """The word list in translations. Finding words is slow, so the ``samples`` met on the way are kept."""

    strata: Strata
    is_aligned: Bools
    samples: Mapping[str, Sample]


def _find_words(texts: Sequence[_Text], settings: Settings, progress: bool) -> _FoundWords | None:
    """``None`` if the texts are not translations."""
    texts = _aligned_by_verse(texts)
    checking = progress_bar(texts, label="checking alignment", show=progress, unit="texts")
    outlines = {text.name: outline(text.lines()) for text in checking}
    usable = all_lines(outlines) if settings.parallel is True else aligned_lines(outlines)
    if usable is None:
        return None
    samples = {}

    def index(number: int) -> StemIndex:
        lines = texts[number].lines()
        chunks_by_line = [lines[i].split() if use else [] for i, use in enumerate(usable[number].tolist())]
        chunks = Counter(chain.from_iterable(chunks_by_line))
        words = words_of_chunks(list(chunks), learn_orthography(chunks))
        is_whole = len(lines) < MAX_LINES and usable[number].sum() == sum(bool(line.strip()) for line in lines)
        if is_whole and (sample := sample_of(chunks, words, "plain")).words:
            samples[texts[number].name] = sample
        return index_stems(chunks_by_line, words)

    extracted = extract(index, usable, list(outlines.values()), progress)
    return _FoundWords(stratified(extracted), usable.sum(axis=1) > 0, samples)


def _aligned_by_verse(texts: Sequence[_Text]) -> Sequence[_Text]:
    """Give the texts that are in USFM a line for each verse that two of them have."""
    bibles = set()
    texts_by_verse: Counter[str] = Counter()
    for text in texts:
        if verses := text.verses():
            bibles.add(text.name)
            texts_by_verse.update(verses.keys())
    references = shared_verses(texts_by_verse)
    return [replace(text, references=references) if references and text.name in bibles else text for text in texts]
