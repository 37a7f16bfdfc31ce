"""Tokenised sentences in, their best derivations out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from relang._util.arrays import best_of_groups
from relang._util.parallel import pool_map
from relang._util.ragged import Ragged
from relang._util.types import Floats, Ints
from relang.errors import check_integer
from relang.lm.ngrams import Automaton, Backoff
from relang.lm.tokens import UNK, escape, word_ids
from relang.smt.decode.nbest import Paths, list_paths
from relang.smt.decode.options import COUNTS, TranslationOptions, gather_options
from relang.smt.decode.search import ScoredOptions, Workspace, search
from relang.smt.phrases import ORIENTATIONS, PhraseTable

MAX_TOKENS = 200
"""The most tokens that are searched as one sentence."""

#: The weights of a system that is not tuned, and where tuning starts.
DEFAULT_WEIGHTS = {
    "inverse_phrase": 0.25,
    "inverse_lexical": 0.2,
    "direct_phrase": 0.3,
    "direct_lexical": 0.2,
    "related_only": -0.4,
    "foreign_words": -1.0,
    "words": 1.05,
    "phrases": 0.3,
    "unknown": -3.0,
    **dict.fromkeys(ORIENTATIONS, 0.3),
    "distortion": 0.3,
    "language_model": 0.5,
}

_OPTIONS_PER_PHRASE = 20  # The translations of a source phrase that are tried.
_TRIES_PER_KEPT = 5  # The hypotheses that are scored for each place in the beam.
_BATCH = 50  # Sentences.


def feature_names(scores: Sequence[str]) -> tuple[str, ...]:
    """The features of a system whose table has these scores, in the order of its weights."""
    return (*scores, *COUNTS, *ORIENTATIONS, "distortion", "language_model")


@dataclass(frozen=True)
class SearchLimits:
    """How widely the decoder searches."""

    beam: int
    distortion_limit: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "beam", check_integer("beam", self.beam, 1, 10_000))
        object.__setattr__(self, "distortion_limit", check_integer("distortion_limit", self.distortion_limit, 0, 30))


@dataclass(frozen=True)
class Derivations:
    """The best translations of a batch of sentences: those of each sentence together, best first."""

    options: TranslationOptions
    counts: Ints  # Translations of each sentence.
    steps: NDArray[Any]  # The search's nodes, in the order of the output.
    paths: Ragged  # By translation: the option of each of its steps.
    features: Floats

    def tokens(self) -> Ragged:
        """Each translation, in ids of ``options.words``."""
        return self.paths.expand(self.options.target)


class Decoder:
    """A phrase table and a language model.

    ``lm_tokens`` gives the model's tokens for a word of the table. A word that the model lacks gets one of
    ``unknown_shares`` equal parts of ``<unk>``, or a model with a likely ``<unk>`` would prefer it to its own words.
    """

    def __init__(
        self, table: PhraseTable, lm: Backoff, lm_tokens: Callable[[str], Sequence[str]], unknown_shares: int = 1
    ) -> None:
        self.table = table
        is_unknown = (lm.index.last_words(level) == UNK for level in range(lm.order))
        probs = [
            level - np.log10(unknown_shares) * unknown for level, unknown in zip(lm.probs, is_unknown, strict=True)
        ]
        self._lm = Automaton.of(Backoff(lm.words, lm.index, probs, lm.bows))
        self._lm_ids = word_ids(lm.words)
        self._lm_tokens = lm_tokens

    def decode(
        self, sentences: Sequence[Sequence[str]], weights: Floats, limits: SearchLimits, n: int = 1, threads: int = 1
    ) -> Iterator[Derivations]:
        """Translate sentences of from 1 to ``MAX_TOKENS`` words, batch by batch."""
        batches = [sentences[start : start + _BATCH] for start in range(0, len(sentences), _BATCH)]
        return pool_map(lambda batch: self._decode_batch(batch, weights, limits, n), batches, threads)

    def _decode_batch(
        self, sentences: Sequence[Sequence[str]], weights: Floats, limits: SearchLimits, n: int
    ) -> Derivations:
        options = gather_options(self.table, sentences)
        chosen, choices = self._choose(options, weights)
        phrases = options.phrases[chosen]
        target = options.target[chosen]
        spans = np.stack([np.searchsorted(phrases, options.spans, side) for side in ("left", "right")], axis=-1)
        words = target.flat()
        word_bounds = target.bounds
        longest = max(map(len, sentences))
        beam = limits.beam
        space = Workspace.allocate(
            longest, self.table.max_length, beam, beam * _TRIES_PER_KEPT, limits.distortion_limit
        )
        paths = Paths.allocate(longest, len(space.nodes), n)
        steps = []
        lengths = []
        first = 0
        for sentence in sentences:
            made = search(spans[first : first + len(sentence)], choices, self._lm, space)
            count = list_paths(space.nodes[:made], space.stacks[len(sentence), 0], words, word_bounds, paths)
            nodes = paths.nodes[:count, ::-1]
            steps.append(space.nodes[nodes[nodes > 0]])
            lengths.append(np.count_nonzero(nodes, axis=1))
            first += len(sentence)
        taken = np.concatenate(steps)
        used = Ragged.end_to_end(chosen[taken["option"]], np.concatenate(lengths))
        return Derivations(options, np.array(list(map(len, lengths))), taken, used, _features(options, taken, used))

    def _choose(self, options: TranslationOptions, weights: Floats) -> tuple[Ints, ScoredOptions]:
        """The options worth trying under these weights, in the order in which the search wants them."""
        fixed, reordering_weights, (distortion, lm_weight) = np.split(weights, [options.features.shape[1], -2])
        lm_words = options.target.expand(Ragged.of([self._in_lm(word) for word in options.words]))
        scores = options.features @ fixed
        estimates = scores + lm_weight * self._lm.score_alone(lm_words)
        chosen = best_of_groups(options.phrases, estimates, _OPTIONS_PER_PHRASE)
        orientations = options.orientations[chosen] * reordering_weights
        lm_words = lm_words[chosen]
        onward = np.ascontiguousarray(orientations[:, 3:]).view(np.int32).ravel()
        classes = Ragged.end_to_end(onward, np.full(len(chosen), len(onward) // len(chosen))).hashes()
        return chosen, ScoredOptions(
            scores[chosen],
            estimates[chosen],
            orientations,
            classes,
            lm_words.flat(),
            lm_words.bounds,
            lm_weight,
            distortion,
        )

    def _in_lm(self, word: str) -> list[int]:
        if (known := self._lm_ids.get(escape(word))) is not None:
            return [known]
        return [self._lm_ids.get(escape(token), UNK) for token in self._lm_tokens(word)]


def _features(options: TranslationOptions, steps: NDArray[Any], paths: Ragged) -> Floats:
    """The value of every feature for each path."""
    used = paths.values
    orientation = steps["orientation"]
    owners = paths.owners()
    to_next = options.orientations[np.roll(used, 1), 3 + orientation]
    to_next[paths.starts] = 0
    orientations = [
        np.bincount(3 * owners + orientation, values, 3 * len(paths)).reshape(-1, 3)
        for values in (options.orientations[used, orientation], to_next)
    ]
    fixed = np.add.reduceat(options.features[used], paths.starts)
    return np.column_stack([fixed, *orientations, -paths.sums(steps["jump"]), paths.sums(steps["lm"])])
