"""A letter model of each of several texts, all on one table of n-grams."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from relang._util.progress import progress_bar
from relang.backends import BuiltIn, Trainer
from relang.lm.ngrams import estimate, least_count
from relang.lm.tokens import encode_words
from relang.phylogeny.letters.ngrams import NgramTable, PlacedModel, WordCounts


@dataclass(frozen=True, eq=False)
class TrainedTexts:
    """Some texts, the ``table`` of their n-grams, and their ``models``."""

    texts: Sequence[WordCounts]
    order: int
    smoothing: str
    trainer: Trainer
    progress: bool = False

    @cached_property
    def table(self) -> NgramTable:
        return NgramTable.of(self.texts, self.order)

    def train(self, members: Sequence[int]) -> PlacedModel:
        """The model of some of the texts joined. The built-in estimator takes counts; a toolkit needs the words."""
        if not isinstance(self.trainer, BuiltIn):
            words = encode_words(dict(joined([self.texts[i] for i in members])))
            return self.table.place(self.trainer.estimate(words, self.order, self.smoothing))
        counts, rows = self.table.counts_of(members)
        for level, level_counts in enumerate(counts.counts):
            if least := least_count(self.smoothing, level):
                rows[level] = rows[level].compress(level_counts >= least)
        return PlacedModel(self.table, estimate(counts, self.smoothing), rows)

    @cached_property
    def models(self) -> list[PlacedModel]:
        """The model of each text."""
        numbers = progress_bar(range(len(self.texts)), label="training", show=self.progress, unit="models")
        return [self.train([number]) for number in numbers]


def joined(texts: Sequence[WordCounts]) -> WordCounts:
    """The word counts of several texts together."""
    words: Counter[str] = Counter()
    for text in texts:
        words.update(text)
    return words
