"""The model that ``lmplz --intermediate BASE`` writes, which saves it the printing of ARPA text and us the parsing.

By KenLM's lm/common/model_buffer.cc, ``BASE.vocab`` has the words in the order of their ids, each followed by a NUL.
``BASE.n`` has a record for each n-gram: its n ids as 32-bit integers, then its log10 probability and back-off weight as
32-bit floats. The first word is lmplz's own ``<unk>``.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from relang._util.parallel import thread_map
from relang._util.types import Floats, Ints
from relang.backends.corrections import add_to_unknown
from relang.lm.ngrams import NEVER, Backoff, Scorer, sorting_order, starts_of
from relang.lm.tokens import BOS, EOS, UNK, WordTable


class _SortedLevel(NamedTuple):
    """The n-grams of one order, sorted by our ids. For each context that they have, its first word and first row."""

    context_words: Ints
    context_starts: Ints
    words: Ints
    probs: Floats
    bows: Floats


def read_intermediate(base: Path, words: Sequence[str], names: Sequence[str], order: int) -> Backoff:
    """The model over ``words``, which lmplz knew by ``names``. A word that it never saw gets ``<unk>``'s share.

    Raises
    ------
    OSError, ValueError, IndexError
        If the files are missing, or are not those of such a model.
    """
    ids = WordTable(names).ids(base.with_suffix(".vocab").read_text("ascii").split("\0")[:-1])
    unigram_probs, unigram_bows = _records(base, 1)[:, 1:].view(np.float32).T
    unseen = float(unigram_probs[0])
    probs: list[Floats] = [np.full(len(words), unseen)]
    probs[0][ids[1:]] = unigram_probs[1:]
    probs[0][BOS] = NEVER
    bows: list[Floats] = [np.zeros(len(words))]
    bows[0][ids[1:]] = unigram_bows[1:]

    starts: list[Ints] = []
    last_words: list[Ints] = []
    levels = list(thread_map(lambda n: _sorted_level(_records(base, n), ids), range(order, 1, -1)))
    while levels:
        level = levels.pop()
        # Every longer n-gram is a context, unless it ends the sentence.
        contexts = np.flatnonzero(last_words[-1] != EOS) if last_words else level.context_words
        followers = np.zeros(len(probs[-1]), np.int32)
        followers[contexts] = np.diff(level.context_starts, append=len(level.words))
        starts.append(starts_of(followers))
        last_words.append(level.words)
        probs.append(level.probs)
        bows.append(level.bows)

    scorer = Scorer(
        np.array(list(map(len, probs))),
        np.concatenate([np.empty(0, np.int32), *starts]),
        np.concatenate([np.empty(0, np.int32), *last_words]),
        np.concatenate(probs),
        np.concatenate([np.empty(0), *bows[:-1]]),
    )
    model = Backoff.from_scorer(words, scorer)
    return add_to_unknown(model, unseen) if UNK in ids[1:] else model


def _records(base: Path, n: int) -> Ints:
    return np.fromfile(base.with_suffix(f".{n}"), np.int32).reshape(-1, n + 2)


def _sorted_level(records: Ints, ids: Ints) -> _SortedLevel:
    n = records.shape[1] - 2
    ngrams = ids.take(records[:, :n])
    places = sorting_order(ngrams, range(n))
    probs, bows = np.ascontiguousarray(records[:, n:]).take(places, axis=0).view(np.float32).T
    del records
    ngrams = ngrams.take(places, axis=0)
    new_context = np.zeros(len(ngrams), bool)
    new_context[:1] = True
    for column in ngrams.T[:-1]:
        new_context[1:] |= column[1:] != column[:-1]
    firsts = np.flatnonzero(new_context)
    return _SortedLevel(ngrams[firsts, 0], firsts, ngrams[:, -1].copy(), probs, bows)
