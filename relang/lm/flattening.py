"""One back-off model for a mixture of several, as a file needs."""

from collections.abc import Sequence

import numpy as np

from relang._util.types import Floats
from relang.lm.ngrams import Backoff, NgramIndex, normalised, union_index, with_ngrams, with_suffixes
from relang.lm.tokens import UNK
from relang.lm.vocabularies import Projection


def flatten(parts: Sequence[tuple[Backoff, Projection, float]]) -> Backoff:
    """One back-off model for a mixture: exact for each n-gram that a part lists, and backing off for the others.

    Each part comes with its projection onto the mixture's vocabulary, and its weight.
    """
    words = parts[0][1].words
    projections = [projection for _, projection, _ in parts]
    models = [with_suffixes(model) for model, _, _ in parts]
    folded = list(map(_with_outside_words_in_unk, models, projections))
    indexes = list(map(_inside_vocabulary, folded, projections))
    index, _ = union_index(len(words), indexes, [projection.new_ids for projection in projections])
    totals = [np.zeros(size) for size in index.sizes]
    for model, own_folded, (_, projection, weight) in zip(models, folded, parts, strict=True):
        for total, probs in zip(totals, _probs_on(index, model, own_folded, projection), strict=True):
            total += weight * probs
    return normalised(words, index, [np.log10(total) for total in totals])


def _probs_on(index: NgramIndex, model: Backoff, folded: Backoff, part: Projection) -> list[Floats]:
    """For each level, a part's probability of each of the mixture's n-grams. ``folded`` has it for ``<unk>``."""
    shares = np.where(part.own_ids == UNK, part.shares, 1)
    scores = model.scores_on(index, part.own_ids)
    levels: list[Floats] = [10**own / shares[ids] for own, ids in zip(scores, index.words, strict=True)]
    if part.drops_words:
        for probs, own, ids in zip(levels, folded.scores_on(index, part.own_ids), index.words, strict=True):
            probs[ids == UNK] = 10 ** own[ids == UNK]
    return levels


def _with_outside_words_in_unk(model: Backoff, part: Projection) -> Backoff:
    """The model in which ``<unk>`` has, after every context, the probability that the projection gives it.

    That is the sum over the words outside: their listed probabilities, plus bow(h) times what the level below gives the
    ones that are not listed. So ``<unk>`` is first listed after each context that lists one of them.
    """
    if not part.drops_words:
        return model
    members = part.unknown_members
    tables = []
    for level in range(1, model.order):
        contexts = np.unique(model.index.prefixes(level)[members[model.index.words[level]] > 0])
        tables.append(np.pad(model.index.ngrams(level - 1, contexts), ((0, 0), (0, 1)), constant_values=UNK))
    model = with_ngrams(model, tables)
    index = model.index
    probs = [level.copy() for level in model.probs]
    probs[0][UNK] = np.log10((members * 10 ** probs[0]).sum())
    for level in range(1, model.order):
        contexts = index.prefixes(level)
        counted = members[index.words[level]]
        suffixes = index.suffixes[level]
        listed = np.bincount(contexts, counted * 10 ** model.probs[level])
        below = np.bincount(contexts, counted * 10 ** model.probs[level - 1][suffixes])
        rows = np.flatnonzero(index.words[level] == UNK)
        unlisted = (10 ** probs[level - 1][suffixes[rows]] - below[contexts[rows]]).clip(0)
        probs[level][rows] = np.log10(listed[contexts[rows]] + 10 ** model.bows[level - 1][contexts[rows]] * unlisted)
    return Backoff(model.words, index, probs, model.bows)


def _inside_vocabulary(model: Backoff, part: Projection) -> NgramIndex:
    """The n-grams that hold no word outside the projection's vocabulary."""
    if not part.drops_words:
        return model.index
    kept = [part.new_ids != UNK]
    kept[0][UNK] = True
    for level in range(1, model.order):
        kept.append(model.index.per_row(level, kept[-1]) & kept[0][model.index.words[level]])
    return model.index.subset(kept[1:])
