"""Text and models on their way to and from a toolkit.

A toolkit sees every word as ``w`` and its id, and ``<unk>`` in training text as one more such word. So nothing that a
user wrote can be mistaken for a comment, a reserved word or a separator, and none of it reaches a temporary file.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from relang._util.arrays import ranges
from relang._util.types import Floats, Ints
from relang.backends.corrections import add_to_unknown
from relang.errors import InputError
from relang.lm.ngrams import Backoff, union_index
from relang.lm.tokens import BOS, EOS, SPECIALS, UNK, Encoded, word_ids

_TOKENS_AT_ONCE = 500_000


def aliases(size: int, *, training: bool) -> list[str]:
    """What a toolkit calls each id of a vocabulary. The names have one width, so that they sort as the ids do."""
    width = len(str(size))
    names = [f"w{i:0{width}}" for i in range(size)]
    names[: len(SPECIALS)] = names[UNK] if training else SPECIALS[UNK], SPECIALS[BOS], SPECIALS[EOS]
    return names


def as_lines(batches: Iterable[Ints], names: Sequence[str]) -> Iterator[bytes]:
    """Batches of sentences as the blocks of a text with a line for each. Spaces pad all tokens to one width."""
    fields = [*names]
    fields[BOS] = ""
    fields[EOS] = "\n"
    width = max(map(len, fields)) + 1
    padded = np.array([field.rjust(width) for field in fields], "S")
    for ids in batches:
        for start in range(0, len(ids), _TOKENS_AT_ONCE):
            yield padded.take(ids[start : start + _TOKENS_AT_ONCE]).tobytes()


def spelled_out(text: Encoded) -> Ints:
    """The tokens of a text, with each sentence as many times as its weight."""
    if text.weights is None:
        return text.ids
    starts = text.sentence_starts()
    return text.ids[ranges(np.repeat(starts[:-1], text.weights), np.repeat(np.diff(starts), text.weights))]


def in_own_words(model: Backoff, words: Sequence[str], names: Sequence[str], order: int) -> Backoff:
    """A model that a toolkit trained on ``names``, over ``words``. A word that it does not list gets ``<unk>``'s share.

    Raises
    ------
    InputError
        If the model is not of such a text.
    """
    id_of = word_ids(names)
    ids = np.array([id_of.get(name, -1) for name in model.words])
    listed = ids >= 0  # Not the toolkit's own <unk>, nor SRILM's "-pau-".
    used = all(listed[last_words].all() for last_words in model.index.words[1:])
    if model.order != order or not used or np.count_nonzero(listed) <= 2:
        raise InputError("it has another order, or other words than the text")
    unseen = model.probs[0][UNK]
    if len(ids) == len(words) and np.array_equal(ids[1:], np.arange(1, len(words))):  # As a rule, no id has to change.
        return Backoff(words, model.index, model.probs, model.bows)
    index, [rows] = union_index(len(words), [model.index], [ids.clip(0)])
    probs: list[Floats] = [np.full(size, unseen) for size in index.sizes]
    bows: list[Floats] = [np.zeros(size) for size in index.sizes[:-1]]
    for new_values, old_values in ((probs, model.probs), (bows, model.bows)):
        for level, (new, old) in enumerate(zip(new_values, old_values, strict=True)):
            wanted = listed if level == 0 else slice(None)
            new[rows[level][wanted]] = old[wanted]
    renamed = Backoff(words, index, probs, bows)
    return add_to_unknown(renamed, unseen) if UNK in ids else renamed
