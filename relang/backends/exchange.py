"""Text and models on their way to and from a toolkit.

A toolkit sees every word as ``w`` and its id. So nothing that a user wrote can be mistaken for a comment, a reserved
word or a separator, and no user's text reaches the temporary folder.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from relang._util.arrays import ranges
from relang._util.programs import Run
from relang._util.types import Ints
from relang.errors import InputError
from relang.lm import BOS, EOS, SPECIALS, UNK, Backoff, Encoded, NgramIndex
from relang.lm.arpa_reader import read_arpa
from relang.lm.arpa_writer import write_arpa
from relang.lm.backoff import from_tables
from relang.lm.encoding import word_ids

_TOKENS_AT_ONCE = 1_000_000


def aliases(size: int) -> list[str]:
    """What a toolkit calls each id of a vocabulary."""
    return [*SPECIALS, *(f"w{i}" for i in range(len(SPECIALS), size))]


def as_text(ids: Ints, words: Sequence[str]) -> Iterator[str]:
    """Sentences as pieces of a text with a line for each."""
    names = np.array([f"{word} " for word in words], object)
    names[BOS], names[EOS] = "", "\n"
    for start in range(0, len(ids), _TOKENS_AT_ONCE):
        yield "".join(names[ids[start : start + _TOKENS_AT_ONCE]].tolist()).replace(" \n", "\n")


def write_sentences(path: Path, ids: Ints, size: int) -> None:
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.writelines(as_text(ids, aliases(size)))


def spelled_out(text: Encoded, sentences: Ints | None = None) -> Ints:
    """The tokens of a text's sentences, in the given order, each as many times as its weight."""
    starts, weights = text.sentence_starts(), text.sentence_weights()
    sentences = np.arange(len(weights)) if sentences is None else sentences
    repeated = np.repeat(sentences, weights[sentences])
    return text.ids[ranges(starts[repeated], np.diff(starts)[repeated])]


def write_model(path: Path, model: Backoff) -> None:
    with path.open("w", encoding="ascii", newline="\n") as file:
        write_arpa(replace(model, words=aliases(len(model.words))), file)


def read_model(path: Path, words: Sequence[str], order: int, producer: Run) -> Backoff:
    """The model that a program wrote, over ``words``. A word that it does not list gets what ``<unk>`` has."""
    try:
        model, _ = read_arpa(path)
    except InputError as error:
        raise producer.failure(f"wrote no usable model: {error}") from error
    ids = word_ids(aliases(len(words)))
    new_ids = np.array([ids.get(alias, -1) for alias in model.words], np.int32)
    listed = new_ids >= 0  # SRILM adds "-pau-".
    tables = [new_ids[model.index.ngrams(level)] for level in range(1, model.order)]
    if model.order != order or not (new_ids > EOS).any() or any((table < 0).any() for table in tables):
        raise producer.failure("wrote a model of another order or of other words than it was given")
    probs, bows = np.full(len(words), model.probs[0][UNK]), np.zeros(len(words))
    probs[new_ids[listed]] = model.probs[0][listed]
    if model.bows:
        bows[new_ids[listed]] = model.bows[0][listed]
    unigrams = NgramIndex(len(words)).ngrams(0)
    return from_tables(words, [unigrams, *tables], [probs, *model.probs[1:]], [bows, *model.bows[1:]])
