"""The linear mixture of language models."""

from collections.abc import Hashable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from relang._util.types import Floats, Ints
from relang.lm.flattening import flatten
from relang.lm.formats import Metadata
from relang.lm.language_model import LanguageModel
from relang.lm.mixing import mix
from relang.lm.model import NgramModel
from relang.lm.ngrams import Backoff
from relang.lm.renaming import numbers_for, with_words_renamed
from relang.lm.spelling import Speller
from relang.lm.tokens import SPECIALS, UNK, Encoded, unescape, vocabulary_as_spelled, vocabulary_of
from relang.lm.vocabularies import Projection
from relang.text import Tokenizer

if TYPE_CHECKING:
    import pandas as pd


class Mixture(LanguageModel):
    """A weighted sum of models, from `relang.interpolate`. See `LanguageModel` for its methods.

    It scores exactly. `save` and `prune` start from one back-off model, which is exact for the n-grams that some part
    lists.

    Attributes
    ----------
    parts : dict
        The models by name. Under ``vocabulary=``, a pickle has numbers in place of their other words.
    """

    def __init__(
        self,
        parts: Mapping[Hashable, LanguageModel],
        weights: Floats,
        tokenizer: Tokenizer,
        backend: str,
        vocabulary: Set[str] | None = None,
    ) -> None:
        own_words = [model.words for model in parts.values()]
        words = vocabulary_of(*own_words) if vocabulary is None else vocabulary_as_spelled(vocabulary, own_words)
        order = max(model.order for model in parts.values())
        super().__init__(words, order, tokenizer, backend, {"weights": weights_setting(list(parts), weights)})
        self.parts = dict(parts)
        self._weights = weights
        self._closed = vocabulary is not None
        if vocabulary is not None:
            self.settings["vocabulary"] = sorted(map(unescape, vocabulary))
        self._batch_size = min(model._batch_size for model in parts.values())
        self.scores_fragments = not self._closed and all(model.scores_fragments for model in parts.values())

    @property
    def context_length(self) -> int:
        return max(model.context_length for model in self.parts.values())

    @cached_property
    def borrowed_words(self) -> Sequence[str]:  # type: ignore[override]
        """The words that some part has borrowed and none has from its own text."""
        borrowed = {word for model in self.parts.values() for word in model.borrowed_words}
        if not borrowed or self._closed:
            return ()
        own = (model.vocabulary.difference(model.borrowed_words) for model in self.parts.values())
        return sorted(borrowed.difference(*own))

    @cached_property
    def capitals(self) -> Sequence[str]:  # type: ignore[override]
        """Each word is written as the heaviest part that has capitals for it writes it."""
        forms = {self.tokenizer.as_token(form): form for model in self._by_weight[::-1] for form in model.capitals}
        return sorted(form for word, form in forms.items() if not self._closed or word in self.vocabulary)

    @cached_property
    def fitted_speller(self) -> Speller | None:  # type: ignore[override]
        """That of the heaviest part that has one; none under ``vocabulary=``, as it may tell of the other words."""
        spellers = (model.fitted_speller for model in self._by_weight if not self._closed)
        return next(filter(None, spellers), None)

    @property
    def _by_weight(self) -> list[LanguageModel]:
        return [model for model, _ in sorted(self._leaves, key=lambda leaf: -leaf[1])]

    @property
    def weights(self) -> "pd.Series":
        """The weight of each part. They sum to 1."""
        import pandas as pd

        names = pd.Index(list(self.parts), name="model", tupleize_cols=False)
        return pd.Series(self._weights, names, name="weight", copy=True)

    @cached_property
    def _leaves(self) -> list[tuple[LanguageModel, float]]:
        """The models that are summed, with their weights. A mixture without ``vocabulary=`` stands for its parts."""
        leaves = []
        for model, weight in zip(self.parts.values(), self._weights, strict=True):
            inner = model._leaves if isinstance(model, Mixture) and not model._closed else [(model, 1.0)]
            leaves += [(leaf, weight * share) for leaf, share in inner if weight > 0]
        return leaves

    @cached_property
    def _projections(self) -> list[tuple[Projection, float]]:
        return [(Projection(model, self.vocabulary, self.words), weight) for model, weight in self._leaves]

    def log10_probs(self, text: Encoded, vocabulary: Set[str] | None = None) -> Floats:
        if vocabulary is None:
            scores = [part.log10_probs(self._as_parts_read(text)) for part, _ in self._projections]
        elif self._closed:
            return Projection(self, vocabulary).log10_probs(text)
        else:
            scores = [model.log10_probs(text, vocabulary) for model, _ in self._leaves]
        return np.where(text.predicted, mix(scores, np.array([weight for _, weight in self._leaves])), 0)

    def mass(self, members: Floats, text: Encoded, positions: Ints) -> Floats:
        text = self._as_parts_read(text)
        return np.sum([weight * part.mass(members, text, positions) for part, weight in self._projections], axis=0)

    def next_probs(self, history: Sequence[str]) -> Floats:
        if self._closed:
            history = [word if word in self.word_ids else SPECIALS[UNK] for word in history]
        return np.sum([weight * part.next_probs(history) for part, weight in self._projections], axis=0)

    def to_backoff(self) -> Backoff:
        pairs = zip(self._leaves, self._projections, strict=True)
        return flatten([(model.to_backoff(), part, weight) for (model, weight), (part, _) in pairs])

    def _model_of(self, table: Backoff, metadata: Metadata) -> NgramModel:
        return NgramModel.from_metadata(table, metadata)

    def _as_parts_read(self, text: Encoded) -> Encoded:
        """With ``vocabulary=``, a word outside it is ``<unk>`` in the history too, even for a part that knows it."""
        return text.with_words(self.words) if self._closed else text

    @cached_property
    def _parts_to_share(self) -> dict[Hashable, LanguageModel]:
        """The parts, in which each word outside the vocabulary has a number for its name. The scores stay the same."""
        models = list(_models_within(self))
        outside = frozenset().union(*(model.vocabulary for model in models)) - self.vocabulary
        # A KenLM binary or a factored model cannot be rewritten, so its words keep their names in every part.
        fixed = [model.vocabulary for model in models if not isinstance(model, NgramModel | Mixture)]
        names = numbers_for(outside.difference(*fixed), taken=self.vocabulary.union(*fixed))
        return {name: _renamed(model, names, self.tokenizer) for name, model in self.parts.items()}

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        return state | {"parts": self._parts_to_share} if self._closed else state

    def _summary(self) -> str:
        weights = ", ".join(f"{name!r} {weight:.3f}" for name, weight in zip(self.parts, self._weights, strict=True))
        return f"{weights}; {super()._summary()}"


def _models_within(model: LanguageModel) -> Iterator[LanguageModel]:
    yield model
    if isinstance(model, Mixture):
        for part in model.parts.values():
            yield from _models_within(part)


def _renamed(model: LanguageModel, names: Mapping[str, str], tokenizer: Tokenizer) -> LanguageModel:
    """A part with other names for some words. It keeps only its n-grams, since all else may tell of those words."""
    if isinstance(model, NgramModel):
        return NgramModel(with_words_renamed(model.to_backoff(), names), tokenizer, model.backend)
    if isinstance(model, Mixture):
        parts = {name: _renamed(part, names, tokenizer) for name, part in model.parts.items()}
        vocabulary = {names.get(word, word) for word in model.vocabulary} if model._closed else None
        return Mixture(parts, model._weights, tokenizer, model.backend, vocabulary)
    return model


def weights_setting(names: Sequence[Hashable], weights: Floats) -> Any:
    """The ``weights=`` that gives a mixture again: by name if its parts have names, and otherwise in order."""
    by_name = all(isinstance(name, str) for name in names)
    return dict(zip(names, weights.tolist(), strict=True)) if by_name else weights.tolist()
