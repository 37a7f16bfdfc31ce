"""Scores for the rows of a pool. Cutting is done elsewhere."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Protocol

import numpy as np

from relang._util.types import Floats
from relang.adapt.selection.pool import Row, evenly_spaced, side_of
from relang.lm import Encoded, Encoder, NgramModel, perplexity
from relang.lm.tokens import StreamEncoder
from relang.text import Tokenizer, batches

_BATCH_SIZE = 4_000_000


class SideScorer(Protocol):
    """Scores one side of a batch, given as lines and as the tokens of its model's tokenizer."""

    @property
    def model(self) -> NgramModel: ...

    def __call__(self, lines: list[str], text: Encoded) -> Floats: ...


@dataclass(frozen=True)
class RandomRanker:
    """Scores from 0 to 1 that depend on a row's text and the seed, and not on how the pool is split or ordered."""

    seed: int

    def __call__(self, rows: Iterable[Row]) -> Iterator[tuple[list[Row], Floats]]:
        for batch in batches(rows, _BATCH_SIZE):
            draws = np.frombuffer(b"".join(map(self._hash, batch)), ">u8") / 2.0**64
            yield batch, np.where(_filled(batch), draws, np.nan)

    def _hash(self, row: Row) -> bytes:
        text = evenly_spaced(row).encode(errors="surrogatepass")
        return blake2b(text, digest_size=8, salt=self.seed.to_bytes(8)).digest()


@dataclass(frozen=True)
class ModelRanker:
    """The sum of the scores of one side of each row, or of both."""

    scorers: dict[int, SideScorer]

    def __call__(self, rows: Iterable[Row]) -> Iterator[tuple[list[Row], Floats]]:
        encoders = {side: StreamEncoder(scorer.model.tokenizer) for side, scorer in self.scorers.items()}
        for batch in batches(rows, _BATCH_SIZE):
            scores = np.where(_filled(batch), 0, np.nan)
            for side, scorer in self.scorers.items():
                lines = side_of(batch, side)
                scores += scorer(lines, encoders[side].encode(lines))
            yield batch, scores


@dataclass(frozen=True)
class Perplexity:
    """Currey and Karakanta's ranking: a line's perplexity under the target's model."""

    model: NgramModel

    def __call__(self, lines: list[str], text: Encoded) -> Floats:
        return perplexity(text.line_sums(self.model.log10_probs(text)), text.line_sums(text.predicted))


class MooreLewis:
    """Cross-entropy under the target's model minus that under the pool's, in bits per token (Moore and Lewis 2010).

    Two things are added. The pool has two models, from the two halves of a sample, so that no line is scored by a
    model that has seen it. And since a short line is weak evidence, each score is shrunk towards the pool's mean,
    by a prior that counts as many tokens as an average target line has.
    """

    def __init__(
        self, target: Encoded, sample: Sequence[str], tokenizer: Tokenizer, train: Callable[[Encoded], NgramModel]
    ) -> None:
        distinct = list(dict.fromkeys(map(evenly_spaced, sample)))
        text = Encoder(tokenizer).encode(distinct)
        filled = text.filled_lines
        halves = [filled[0::2], filled[1::2] if len(filled) > 1 else filled]
        self.model = train(target)
        self._pool_models = [train(text.take(half).compact()) if len(half) else self.model for half in halves]
        self._first_half = {distinct[line] for line in halves[0].tolist()}
        self._vocabulary = self.model.vocabulary.union(*(model.vocabulary for model in self._pool_models))
        self._prior_tokens = target.predicted.sum() / len(target.filled_lines)
        self._pool_mean = self._differences(distinct, text).sum() / max(text.predicted.sum(), 1)

    def __call__(self, lines: list[str], text: Encoded) -> Floats:
        tokens = text.line_sums(text.predicted)
        scores = (self._differences(lines, text) + self._prior_tokens * self._pool_mean) / (tokens + self._prior_tokens)
        return np.where(tokens > 0, scores * np.log2(10), np.nan)

    def _differences(self, lines: list[str], text: Encoded) -> Floats:
        pool_scores = self._line_scores(self._pool_models[0], text)
        seen = np.flatnonzero([evenly_spaced(line) in self._first_half for line in lines])
        pool_scores[seen] = self._line_scores(self._pool_models[1], text.take(seen))
        return pool_scores - self._line_scores(self.model, text)

    def _line_scores(self, model: NgramModel, text: Encoded) -> Floats:
        return text.line_sums(model.log10_probs(text, self._vocabulary))


def _filled(rows: list[Row]) -> list[bool]:
    """Which rows have no blank side."""
    return [all(map(str.strip, row.split("\n"))) for row in rows]
