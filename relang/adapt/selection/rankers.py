"""Scores for the rows of a pool."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Protocol

import numpy as np

from relang._util.types import Floats
from relang.adapt.selection.moore_lewis import MooreLewis
from relang.adapt.selection.pool import Row, evenly_spaced, has_no_blank_side, side_of
from relang.errors import check_integer
from relang.lm import NgramModel, perplexity
from relang.lm.tokens import Encoded, Encoder, StreamEncoder
from relang.text import Tokenizer, batches

#: Characters that are scored at once.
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

    @classmethod
    def seeded(cls, seed: object) -> "RandomRanker":
        """The ranker for a user's ``seed=``."""
        return cls(check_integer("seed", seed, 0, 2**64 - 1))

    def __call__(self, rows: Iterable[Row]) -> Iterator[tuple[list[Row], Floats]]:
        return ((batch, self.draws(batch)) for batch in batches(rows, _BATCH_SIZE))

    def draws(self, rows: Sequence[Row]) -> Floats:
        """The score of each row; NaN for one with a blank side."""
        draws = np.frombuffer(b"".join(map(self._hash, rows)), ">u8") / 2.0**64
        return np.where(has_no_blank_side(rows), draws, np.nan)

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
            scores = np.where(has_no_blank_side(batch), 0, np.nan)
            for side, scorer in self.scorers.items():
                lines = side_of(batch, side)
                scores += scorer(lines, encoders[side].encode(lines))
            yield batch, scores


@dataclass(frozen=True)
class TargetPerplexity:
    """Currey and Karakanta's ranking: a line's perplexity under the target's model."""

    model: NgramModel

    def __call__(self, lines: list[str], text: Encoded) -> Floats:
        return perplexity(text.line_sums(self.model.log10_probs(text)), text.line_sums(text.predicted))


@dataclass(frozen=True)
class CrossEntropyDifference:
    """`MooreLewis` for a pool that is streamed, in which the sample's lines are known by their text."""

    models: MooreLewis
    first_half: frozenset[str]

    @classmethod
    def trained(
        cls, target: Encoded, sample: Sequence[str], tokenizer: Tokenizer, train: Callable[[Encoded], NgramModel]
    ) -> "CrossEntropyDifference":
        distinct = list(dict.fromkeys(map(evenly_spaced, sample)))
        text = Encoder(tokenizer).encode(distinct)
        first = text.filled_lines[0::2]
        second = text.filled_lines[1::2]
        models = MooreLewis.trained(target, [text.take(first), text.take(second)], train)
        return cls(models, frozenset(distinct[line] for line in first.tolist()))

    @property
    def model(self) -> NgramModel:
        return self.models.target_model

    def __call__(self, lines: list[str], text: Encoded) -> Floats:
        return self.models.scores(text, np.flatnonzero([evenly_spaced(line) in self.first_half for line in lines]))
