"""From a user's texts to the evidence in them: their letters, or the word list in translations."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from relang._util.progress import progress_bar
from relang._util.types import Ints
from relang.backends import Trainer
from relang.errors import InputError
from relang.phylogeny.evidence import Evidence, LetterEvidence
from relang.phylogeny.lexical.aligned import aligned_lines, all_lines, first_lines, line_lengths
from relang.phylogeny.samples import Sample, read_sample
from relang.phylogeny.settings import Settings
from relang.text import BASIC_ORTHOGRAPHY, Corpus, read_lines, rereadable
from relang.text.named import Encodings, Texts, encodings_by_name, named_corpora


def read_texts(texts: Texts, alphabet: str, encoding: Encodings, progress: bool) -> dict[str, Sample]:
    """The words of each text, spelled in an alphabet."""
    corpora = named_corpora(texts)
    encodings = encodings_by_name(encoding, corpora)
    return {
        name: read_sample(corpus, alphabet, encodings.get(name), f"text {name!r}")
        for name, corpus in progress_bar(corpora.items(), label="reading", show=progress, unit="texts")
    }


def read_evidence(
    corpora: Mapping[str, Corpus], settings: Settings, trainer: Trainer, encoding: Encodings, progress: bool
) -> Evidence:
    """Read the texts, and choose how to compare them."""
    # Working in the order of the names makes ties, and so the tree, independent of the order of the input.
    names, encodings, corpora = sorted(corpora), encodings_by_name(encoding, corpora), dict(corpora)
    may_be_parallel = settings.parallel and not settings.letters_only and len(names) > 1
    orthography = BASIC_ORTHOGRAPHY if settings.preset == "paper" else None
    samples: list[Sample] = []
    romanised: list[Sample | None] = []
    lengths: dict[str, Ints] = {}
    for name in progress_bar(names, label="reading", show=progress, unit="texts"):
        role, code = f"text {name!r}", encodings.get(name)
        with _naming(role):
            if may_be_parallel or settings.alphabet != "plain":
                corpora[name] = rereadable(corpora[name], code)
            if may_be_parallel:
                lengths[name] = line_lengths(read_lines(corpora[name], code))
        samples.append(read_sample(corpora[name], settings.alphabet, code, role, orthography))
        romanised.append(samples[-1] if settings.alphabet == "plain" else None)
        if settings.alphabet != "plain":
            with suppress(InputError):  # A text that cannot be romanised is a family of its own.
                romanised[-1] = read_sample(corpora[name], "plain", code)
    letters = LetterEvidence(names, samples, romanised, settings, trainer, progress)
    if not may_be_parallel or (usable := (all_lines if settings.parallel is True else aligned_lines)(lengths)) is None:
        return letters

    from relang.phylogeny.lexical.extraction import extract
    from relang.phylogeny.lexical.parallel_evidence import ParallelEvidence

    def read(text: int) -> list[str]:
        return first_lines(read_lines(corpora[names[text]], encodings.get(names[text])))

    parallel = ParallelEvidence(
        extract(read, usable, list(lengths.values()), progress), usable.sum(axis=1) > 0, letters
    )
    if not parallel.has_words and settings.parallel is True:
        raise InputError(
            "parallel=True, but too few words could be matched between the texts. That takes about 100 sentences, "
            "aligned by line: pass parallel='auto' to compare these by their letters"
        )
    return parallel if parallel.has_words else letters


@contextmanager
def _naming(role: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{role}: {error}") from error
