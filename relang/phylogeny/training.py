"""A letter model of each of several texts, all on one table of n-grams."""

from collections.abc import Sequence
from functools import cached_property

from relang._util.progress import progress_bar
from relang.backends import BuiltIn, Trainer
from relang.lm import Counts, encode_words, estimate
from relang.phylogeny.ngrams import NgramTable, PlacedModel, WordCounts, count_letters


class TrainedTexts:
    """Some texts, their n-gram ``counts``, the ``table`` of them all, and their ``models``."""

    def __init__(
        self, texts: Sequence[WordCounts], order: int, smoothing: str, trainer: Trainer, progress: bool = False
    ) -> None:
        self.texts, self.smoothing, self.trainer, self.progress = texts, smoothing, trainer, progress
        self.counts = [count_letters(text, order) for text in texts]
        self.table = NgramTable(self.counts)

    def train(self, text: Counts | WordCounts) -> PlacedModel:
        """The model of one of the texts, or of several joined: from counts, or by the trainer from words."""
        if isinstance(text, Counts):
            return self.table.place(estimate(text, self.smoothing))
        return self.table.place(self.trainer.estimate(encode_words(dict(text)), self.table.order, self.smoothing))

    @cached_property
    def models(self) -> list[PlacedModel]:
        texts: Sequence[Counts | WordCounts] = self.counts if isinstance(self.trainer, BuiltIn) else self.texts
        return list(map(self.train, progress_bar(texts, label="training", show=self.progress, unit="models")))
