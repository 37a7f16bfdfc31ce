"""The blend of words, which also chooses a vocabulary and learns to spell the words outside it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from relang.adapt.borrowing.blend import spelling
from relang.adapt.borrowing.blend.blenders import DROPPED_SHARE, FINAL_STEPS, TRIAL_STEPS, Blender, TrialModels
from relang.adapt.borrowing.blend.counts import JointCounts
from relang.adapt.borrowing.blend.features import NgramFeatures
from relang.adapt.borrowing.blend.fitting import CountedSplit, cross_fitted, fitted_network
from relang.adapt.borrowing.blend.interpolation import blend
from relang.adapt.borrowing.texts import (
    Lexicon,
    NewWords,
    RelatedText,
    TargetText,
    WordCandidates,
    WordChooser,
)
from relang.lm import NgramModel, Speller, usual_capitals
from relang.lm.tokens import Encoded, vocabulary_of


class _CountedWords(NamedTuple):
    """What a trial and the final fit both need: each split's counts of words, and of their letters."""

    chooser: WordChooser
    words: list[CountedSplit]
    letters: list[CountedSplit]


@dataclass(eq=False)
class WordBlender(Blender):
    """Blends words. The donors' words that are not chosen as ``new_words`` become ``<unk>``.

    The target text is counted twice: as it is, and with ``<unk>`` for its rare words.
    """

    new_words: NewWords = "auto"
    fits_speller: bool = True
    _latest: dict[tuple[tuple[RelatedText, ...], int], _CountedWords] = field(default_factory=dict, init=False)

    def trial(self, donors: Sequence[RelatedText], order: int) -> TrialModels:
        counted = self._count_splits(donors, order)
        tables, shares = cross_fitted(counted.words, TRIAL_STEPS, self.seed)
        spellers: Sequence[Speller | None] = [None] * len(tables)
        if self.fits_speller:
            spellers = spelling.trial_spellers(counted.letters, self.seed)
        models = [NgramModel(table, self.tokenizer, speller=each) for table, each in zip(tables, spellers, strict=True)]
        return TrialModels(models, shares[2:].tolist())

    def build(
        self, target: TargetText, donors: Sequence[RelatedText], order: int, settings: Mapping[str, Any]
    ) -> NgramModel:
        chooser, words, letters = self._count_splits(donors, order)
        self._latest.clear()
        network = fitted_network(words, FINAL_STEPS, self.seed)
        del words  # The whole texts need the memory.
        related = [donor.encoded(self.tokenizer) for donor in donors]
        lexicon = self._choose(chooser, self._candidates(target, related, donors))
        speller = spelling.final_speller(letters, lexicon, self.seed) if self.fits_speller else None
        table = blend(self._features(target, related, lexicon, order), network, DROPPED_SHARE if donors else 0)
        borrowed = sorted(lexicon.borrowed) if self.vocabulary is None else ()
        capitals = usual_capitals(target.lines, self.tokenizer, set(lexicon.words))
        return NgramModel(
            table, self.tokenizer, settings=settings, borrowed_words=borrowed, speller=speller, capitals=capitals
        )

    def _count_splits(self, donors: Sequence[RelatedText], order: int) -> _CountedWords:
        """The latest result is kept, since the last trial is often that of the final model."""
        key = tuple(donors), order
        if key not in self._latest:
            self._latest.clear()
            self._latest[key] = self._count_anew(donors, order)
        return self._latest[key]

    def _count_anew(self, donors: Sequence[RelatedText], order: int) -> _CountedWords:
        # New words are learned from folds of the training text, so that dev is left to judge them.
        *folds, dev = self.splits
        lessons = folds or dev.train.folds(1) or [dev]
        related = {}
        candidates = {}
        for split in dict.fromkeys([*self.splits, *lessons]):
            related[split] = [donor.encoded(self.tokenizer, split) for donor in donors]
            candidates[split] = self._candidates(split.train, related[split], donors)
        chooser = WordChooser.fit([(candidates[split], split.held_out.words) for split in lessons])
        counted = _CountedWords(chooser, [], [])
        for split in self.splits:
            lexicon = self._choose(chooser, candidates[split])
            features = self._features(split.train, related.pop(split), lexicon, order, split.held_out.words)
            counted.words.append(CountedSplit(features, self.held_out(split)))
            if self.fits_speller:
                counted.letters.append(spelling.count_split(lexicon, self.held_out(split)))
        return counted

    def _candidates(
        self, target: TargetText, related: Sequence[Encoded], donors: Sequence[RelatedText]
    ) -> WordCandidates:
        words = self.vocabulary or vocabulary_of(target.words.words, *(text.words for text in related))
        as_typed = frozenset[str]().union(*(donor.original_words for donor in donors))
        return WordCandidates.of(words, target, related, as_typed)

    def _choose(self, chooser: WordChooser, candidates: WordCandidates) -> Lexicon:
        return chooser.choose(candidates, self.new_words if self.vocabulary is None else "all")

    def _features(
        self,
        target: TargetText,
        related: Sequence[Encoded],
        lexicon: Lexicon,
        order: int,
        scored: Encoded | None = None,
    ) -> NgramFeatures:
        texts = target.words, target.without_rare_words, *related
        counts = [JointCounts.of_text(text.with_words(lexicon.words), order, scored) for text in texts]
        return NgramFeatures.of(counts, self.tokenizer, lexicon.features)
