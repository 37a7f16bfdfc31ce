"""The methods of `relang.select`, each made ready for one target and one pool."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple

from relang._util.progress import progress_bar
from relang.adapt.selection.cynical import cynical_order
from relang.adapt.selection.pool import Pool, Ranker, Ranking, side_of
from relang.adapt.selection.rankers import (
    CrossEntropyDifference,
    ModelRanker,
    RandomRanker,
    SideScorer,
    TargetPerplexity,
)
from relang.backends import BackendLike
from relang.lm import NgramModel
from relang.lm.tokens import Encoded, Encoder
from relang.text import Tokenizer
from relang.training import train_encoded

METHODS = ("moore-lewis", "perplexity", "cynical", "random")

#: Cynical selection chooses among this many lines, or five times as many as it keeps: the best by Moore-Lewis.
_SHORTLIST = 100_000


class TargetSide(NamedTuple):
    """One side of the target corpus, and the tokenizer that was learned from it."""

    side: int
    tokenizer: Tokenizer
    text: Encoded


@dataclass
class Training:
    """Trains models that score in process, and remembers on which backends."""

    order: int
    smoothing: str
    backend: BackendLike
    _used: set[str] = field(default_factory=set)

    def train(self, text: Encoded, tokenizer: Tokenizer) -> NgramModel:
        model = train_encoded(text, tokenizer, self.order, self.smoothing, self.backend)
        self._used.add(model.backend)
        return model

    @property
    def backends_used(self) -> str:
        return " and ".join(sorted(self._used)) or "builtin"


@dataclass(frozen=True)
class Method:
    """One of ``METHODS``, with its models trained. ``counted`` is the pool's size, if sampling has shown it."""

    name: str
    pool: Pool
    targets: Sequence[TargetSide]
    ranker: Ranker
    counted: int | None = None

    @classmethod
    def prepare(
        cls, name: str, pool: Pool, targets: Sequence[TargetSide], training: Training, at_random: RandomRanker
    ) -> "Method":
        if name == "random":
            return cls(name, pool, targets, at_random)
        scorers: dict[int, SideScorer] = {}
        if name == "perplexity":
            for side, tokenizer, text in targets:
                scorers[side] = TargetPerplexity(training.train(text, tokenizer))
            return cls(name, pool, targets, ModelRanker(scorers))
        target_lines = max(len(target.text.filled_lines) for target in targets)
        sample = pool.best(at_random, 2 * target_lines, label="sampling the pool")
        for side, tokenizer, text in targets:
            lines = side_of((row.text for row in sample.rows), side)
            train = partial(training.train, tokenizer=tokenizer)
            scorers[side] = CrossEntropyDifference.trained(text, lines, tokenizer, train)
        return cls(name, pool, targets, ModelRanker(scorers), sample.scored)

    def pool_size(self) -> int:
        """How many rows of the pool are not blank."""
        return self.counted or self.pool.best(RandomRanker(0), 1, label="counting the pool").scored

    def best(self, size: int) -> Ranking:
        if self.name == "cynical":
            return self._cynical(size)
        return self.pool.best(self.ranker, size, label="scoring the pool", unique=self.name != "perplexity")

    def _cynical(self, size: int) -> Ranking:
        shortlist, scored = self.pool.best(self.ranker, max(_SHORTLIST, 5 * size), label="scoring the pool")
        shortlist.sort(key=lambda row: (row.origin, row.line))
        texts = [row.text for row in shortlist]
        sides = [Encoder(target.tokenizer).encode(side_of(texts, target.side)) for target in self.targets]
        picks = islice(cynical_order([target.text for target in self.targets], sides), size)
        total = min(size, len(shortlist))
        with progress_bar(picks, label="choosing", show=self.pool.progress, total=total, unit="lines") as bar:
            return Ranking([shortlist[line]._replace(score=change) for line, change in bar], scored)
