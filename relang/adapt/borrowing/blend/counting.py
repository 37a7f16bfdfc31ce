"""From texts to `Evidence`: choosing the vocabulary, and counting."""

from collections.abc import Sequence, Set

from relang._util.types import Floats
from relang.adapt.borrowing.blend.evidence import Evidence
from relang.adapt.borrowing.blend.tables import Tables
from relang.adapt.borrowing.texts.new_words import Candidates, NewWords, WordChooser
from relang.adapt.borrowing.texts.relatives import Source
from relang.adapt.borrowing.texts.splits import Split, TargetText
from relang.lm import Encoded, vocabulary_of


class SubwordCounter:
    """Counts characters or subwords, up to ``max_order``. All tokens are kept, unless a vocabulary is given."""

    def __init__(self, splits: Sequence[Split], vocabulary: Sequence[str] | None, max_order: int) -> None:
        self._splits, self._vocabulary, self._max_order = splits, vocabulary, max_order
        self._counted: dict[tuple[Source | None, Split], Tables] = {}

    def held_out(self, sources: Sequence[Source], order: int) -> list[Evidence]:
        """For each split, the evidence that its held-out text needs."""
        return [
            Evidence(
                Tables.join([self._tables(source, split).up_to(order) for source in (None, *sources)]),
                split.train.tokenizer,
            )
            for split in self._splits
        ]

    def whole(self, target: TargetText, sources: Sequence[Source], order: int) -> Evidence:
        texts = (in_vocabulary(text, self._vocabulary) for text in (target.text, *(each.encoded() for each in sources)))
        return Evidence(Tables.join([Tables.count(text, order) for text in texts]), target.tokenizer)

    def _tables(self, source: Source | None, split: Split) -> Tables:
        """The tables of a related text, or else of the target."""
        if (source, split) not in self._counted:
            text = in_vocabulary(source.encoded(split.hidden) if source else split.train.text, self._vocabulary)
            self._counted[source, split] = Tables.count(text, self._max_order).for_scoring(split.held_out.text)
        return self._counted[source, split]


class WordCounter:
    """Counts words. Which related words are kept is learned from ``word_folds``; the others become ``<unk>``.

    The target text is counted twice: as it is, and with ``<unk>`` for its rare words.
    """

    def __init__(
        self,
        splits: Sequence[Split],
        vocabulary: Sequence[str] | None,
        new_words: NewWords,
        word_folds: Sequence[Split],
    ) -> None:
        self._splits, self._vocabulary, self._word_folds = splits, vocabulary, word_folds
        self._new_words: NewWords = new_words if vocabulary is None else "all"
        self._choosers: dict[tuple[Source, ...], WordChooser] = {}

    def held_out(self, sources: Sequence[Source], order: int) -> list[Evidence]:
        """For each split, the evidence that its held-out text needs."""
        related, candidates = {}, {}
        for split in dict.fromkeys([*self._splits, *self._word_folds]):
            related[split] = [source.encoded(split.hidden) for source in sources]
            candidates[split] = self._candidates(split.train, related[split], sources)
        chooser = WordChooser.fit([(candidates[split], split.held_out.text) for split in self._word_folds])
        self._choosers[tuple(sources)] = chooser
        evidence = []
        for split in self._splits:
            words, features = chooser.choose(candidates[split], self._new_words)
            evidence.append(_evidence(split.train, related.pop(split), words, features, order, split.held_out.text))
        return evidence

    def whole(self, target: TargetText, sources: Sequence[Source], order: int) -> Evidence:
        """All the evidence. `held_out` must have been called with these sources."""
        related = [source.encoded() for source in sources]
        candidates = self._candidates(target, related, sources)
        return _evidence(target, related, *self._choosers[tuple(sources)].choose(candidates, self._new_words), order)

    def _candidates(self, target: TargetText, related: Sequence[Encoded], sources: Sequence[Source]) -> Candidates:
        words = self._vocabulary or vocabulary_of(target.text.words, *(text.words for text in related))
        as_typed: Set[str] = frozenset().union(*(source.original_words for source in sources))
        return Candidates.of(words, target, related, as_typed)


def in_vocabulary(text: Encoded, vocabulary: Sequence[str] | None) -> Encoded:
    return text if vocabulary is None else text.with_words(vocabulary)


def _evidence(
    target: TargetText,
    related: Sequence[Encoded],
    words: Sequence[str],
    features: Floats,
    order: int,
    held_out: Encoded | None = None,
) -> Evidence:
    def count(text: Encoded) -> Tables:
        tables = Tables.count(text.with_words(words), order)
        return tables if held_out is None else tables.for_scoring(held_out)

    texts = target.text, target.without_rare_words(), *related
    return Evidence(Tables.join(list(map(count, texts))), target.tokenizer, features)
