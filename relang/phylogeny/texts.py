"""The word counts of each text."""

from relang._util.progress import progress_bar
from relang.phylogeny.samples import Sample, read_sample
from relang.text.named import Encodings, Texts, encodings_by_name, named_corpora
from relang.text.orthography import Orthography


def read_texts(
    texts: Texts, alphabet: str, encoding: Encodings, progress: bool, orthography: Orthography | None = None
) -> dict[str, Sample]:
    """The words of each text, spelled in an alphabet."""
    corpora = named_corpora(texts)
    encodings = encodings_by_name(encoding, corpora)
    return {
        name: read_sample(corpus, alphabet, encodings.get(name), f"text {name!r}", orthography)
        for name, corpus in progress_bar(corpora.items(), label="reading", show=progress, unit="texts")
    }
