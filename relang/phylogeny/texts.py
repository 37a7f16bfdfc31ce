"""From a user's texts to the evidence in them: their letters, or the word list in translations."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING

from relang._util.progress import progress_bar
from relang._util.types import Bools
from relang.backends import Trainer
from relang.errors import InputError
from relang.phylogeny.evidence import Evidence, LetterEvidence
from relang.phylogeny.letters.markup import without_markup
from relang.phylogeny.letters.samples import Sample, read_sample, sample_of
from relang.phylogeny.settings import Settings
from relang.phylogeny.words.aligned import MAX_LINES, aligned_lines, all_lines, outline
from relang.text import BASIC_ORTHOGRAPHY, Corpus, learn_orthography, read_lines, rereadable, words_of_chunks
from relang.text.reading import Encodings, encodings_by_name

if TYPE_CHECKING:
    from relang.phylogeny.words.stems import StemIndex


def read_evidence(
    corpora: Mapping[str, Corpus], settings: Settings, trainer: Trainer, encoding: Encodings, progress: bool
) -> Evidence:
    """Read the texts, and choose how to compare them."""
    may_be_parallel = bool(settings.parallel) and not settings.letters_only and len(corpora) > 1
    texts = _Texts(corpora, encoding, settings, twice=may_be_parallel or settings.alphabet != "plain")
    numbers = range(len(texts.names))
    usable = None
    if may_be_parallel:
        bar = progress_bar(numbers, label="checking alignment", show=progress, unit="texts")
        outlines = {texts.names[text]: outline(texts.lines(text)) for text in bar}
        usable = all_lines(outlines) if settings.parallel is True else aligned_lines(outlines)

    def letters() -> LetterEvidence:
        samples = list(map(texts.sample, progress_bar(numbers, label="reading", show=progress, unit="texts")))
        romanised = samples if settings.alphabet == "plain" else list(map(texts.romanised, numbers))
        return LetterEvidence(texts.names, samples, romanised, settings, trainer, progress)

    if usable is None:
        return letters()

    from relang.phylogeny.words.extraction import extract
    from relang.phylogeny.words.parallel_evidence import ParallelEvidence

    extracted = extract(lambda text: texts.stems(text, usable[text]), usable, list(outlines.values()), progress)
    parallel = ParallelEvidence(extracted, usable.sum(axis=1) > 0, fallback := letters())
    if not parallel.has_words and settings.parallel is True:
        raise InputError(
            "parallel=True, but too few words could be matched between the texts. That takes about 100 sentences, "
            "aligned by line: pass parallel='auto' to compare these by their letters"
        )
    return parallel if parallel.has_words else fallback


class _Texts:
    """Texts by number. If they are to be read ``twice``, any that cannot be is held in memory."""

    def __init__(self, corpora: Mapping[str, Corpus], encoding: Encodings, settings: Settings, twice: bool) -> None:
        # Working in the order of the names makes ties, and so the tree, independent of the order of the input.
        self.names, self._settings = sorted(corpora), settings
        self._encodings = list(map(encodings_by_name(encoding, corpora).get, self.names))
        self._corpora = [corpora[name] for name in self.names]
        self._samples: dict[int, Sample] = {}
        for text in range(len(self.names) * twice):
            with _naming(self._role(text)):
                self._corpora[text] = rereadable(self._corpora[text], self._encodings[text])

    def lines(self, text: int) -> list[str]:
        with _naming(self._role(text)):
            return list(islice(read_lines(self._corpora[text], self._encodings[text]), MAX_LINES))

    def sample(self, text: int) -> Sample:
        corpus, settings = self._corpora[text], self._settings
        rules = BASIC_ORTHOGRAPHY if settings.preset == "paper" else None
        return self._samples.get(text) or read_sample(
            corpus, settings.alphabet, self._encodings[text], self._role(text), rules
        )

    def romanised(self, text: int) -> Sample:
        """The text in the plain alphabet. One that cannot be romanised has no words, and so no relatives."""
        try:
            return read_sample(self._corpora[text], "plain", self._encodings[text])
        except InputError:
            return Sample({})

    def stems(self, text: int, usable: Bools) -> "StemIndex":
        """The index of the usable lines. Finding words is slow, so `sample` reuses them if no line was left out."""
        from relang.phylogeny.words.stems import StemIndex

        lines = self.lines(text)
        cleaned = without_markup("\n".join(lines)).split("\n")
        chunks_by_line = [cleaned[number].split() if use else [] for number, use in enumerate(usable.tolist())]
        chunks = Counter(chain.from_iterable(chunks_by_line))
        words = words_of_chunks(list(chunks), learn_orthography(chunks))
        is_whole = len(lines) < MAX_LINES and usable.sum() == sum(bool(line.strip()) for line in lines)
        if is_whole and (sample := sample_of(chunks, words, "plain")).words:
            self._samples[text] = sample
        return StemIndex(chunks_by_line, words)

    def _role(self, text: int) -> str:
        return f"text {self.names[text]!r}"


@contextmanager
def _naming(role: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{role}: {error}") from error
