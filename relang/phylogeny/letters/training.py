"""A letter model of each of several texts, all on one table of n-grams."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from relang._util.progress import progress_bar
from relang.backends import BuiltIn, Trainer
from relang.lm import encode_words, estimate
from relang.lm.ngrams import least_count
from relang.phylogeny.letters.ngrams import NgramTable, PlacedModel, WordCounts, count_letters


class TrainedTexts:
    """Some texts, the ``table`` of their n-grams, and their ``models``."""

    def __init__(
        self, texts: Sequence[WordCounts], order: int, smoothing: str, trainer: Trainer, progress: bool = False
    ) -> None:
        self.texts, self.smoothing, self.trainer, self.progress = texts, smoothing, trainer, progress
        self.table = NgramTable([count_letters(text, order) for text in texts])

    def train(self, members: Sequence[int]) -> PlacedModel:
        """The model of some of the texts joined. The built-in estimator takes counts; a toolkit needs the words."""
        if not isinstance(self.trainer, BuiltIn):
            words = encode_words(dict(joined([self.texts[i] for i in members])))
            return self.table.place(self.trainer.estimate(words, self.table.order, self.smoothing))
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
