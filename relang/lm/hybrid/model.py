"""One model of words and characters."""

import sys
from collections.abc import Sequence, Set
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from relang._util.caching import once_for_each
from relang._util.types import Floats, Ints
from relang.errors import OptionError, check_integer
from relang.files import PathLike
from relang.lm.hybrid.stepper import Stepper
from relang.lm.language_model import LanguageModel
from relang.lm.mixing import fit_weights
from relang.lm.ngrams import Backoff
from relang.lm.tokens import BOS, UNK, Encoded, encode
from relang.lm.vocabularies import Projection
from relang.text import gives_subwords

if TYPE_CHECKING:
    import pandas as pd

#: The characters keep at least this weight, since they alone say what stands between the words.
_MOST_WORD_WEIGHT = 1 - 1e-6
_PROBED_WORDS = 50


class HybridModel(LanguageModel):
    """A mixture of a word model and a character model, from `relang.interpolate`.

    A word's probability is a weighted sum of the word model's and that of its letters in their context. Its tokens are
    characters: inside a word, the word model gives the total of the words that start with the letters so far.
    See `LanguageModel` for its methods. It saves only as ``.relang``.

    Attributes
    ----------
    word_model, character_model : LanguageModel
    word_weight : float
        The weight of the word model, from 0 to 1.
    """

    scores_fragments = True
    _batch_size = 500_000  # Each character has a state of 72 bytes.

    def __init__(self, word_model: LanguageModel, character_model: LanguageModel, word_weight: float) -> None:
        tokenizer = character_model.tokenizer
        if not (is_of_words(word_model) and tokenizer.gives_characters and tokenizer.separator):
            raise OptionError(
                f"models of {word_model.tokenizer.name!r} and {tokenizer.name!r} cannot be mixed: "
                "give one of whole words, and one with tokenizer='characters'"
            )
        if isinstance(character_model, HybridModel):
            raise OptionError("a model of words and characters cannot be mixed with more words: mix its .word_model")
        if not 0 <= word_weight <= 1:
            raise OptionError(f"the weight of the word model must be from 0 to 1, not {word_weight!r}")
        settings = {"weights": [float(word_weight), 1 - float(word_weight)]}
        super().__init__(character_model.words, character_model.order, tokenizer, "builtin", settings)
        self.word_model = word_model
        self.character_model = character_model
        self.word_weight = float(word_weight)
        self.add_sources(word_model.sources | character_model.sources)

    @classmethod
    def fit(cls, word_model: LanguageModel, character_model: LanguageModel, dev_lines: list[str]) -> "HybridModel":
        """The mixture under which a held-out text is most likely."""
        stepper = cls(word_model, character_model, 0).stepper
        ids = character_model.ids_of(encode(dev_lines, character_model.tokenizer, role="dev"))
        # The probability of a word with the symbol that ends it is linear in the weight.
        is_letter = np.isin(ids, [UNK, *stepper.letters])
        word_starts = np.flatnonzero(np.append(True, ~is_letter[:-1]))
        scores = [_log10(stepper.with_word_weight(weight).read(ids)[1]) for weight in (_MOST_WORD_WEIGHT, 0)]
        weights = fit_weights(np.add.reduceat(scores, word_starts, axis=1))
        model = cls(word_model, character_model, min(weights[0], _MOST_WORD_WEIGHT))
        model.stepper = stepper.with_word_weight(model.word_weight)
        return model

    @property
    def parts(self) -> dict[str, LanguageModel]:
        """The two models, as ``"words"`` and ``"characters"``."""
        return {"words": self.word_model, "characters": self.character_model}

    @property
    def weights(self) -> "pd.Series":
        """The weight of each part. They sum to 1."""
        import pandas as pd

        return pd.Series(
            [self.word_weight, 1 - self.word_weight], pd.Index(list(self.parts), name="model"), name="weight"
        )

    @property
    def context_length(self) -> int:
        return sys.maxsize  # The words of the history may have any length.

    @cached_property
    def stepper(self) -> Stepper:
        return Stepper.of_both(self.word_model, self.character_model, min(self.word_weight, _MOST_WORD_WEIGHT))

    @cached_property
    def stepper_of_known_words(self) -> Stepper:
        return self.stepper.with_known_words(self.word_model)

    def log10_probs(self, text: Encoded, vocabulary: Set[str] | None = None) -> Floats:
        if vocabulary is not None:
            return Projection(self, vocabulary).log10_probs(text)
        return _log10(self.stepper.read(self.ids_of(text))[1])

    def probs_instead(self, ids: Ints, text: Encoded, positions: Ints) -> Floats:
        states, _ = self.stepper.read(self.ids_of(text))
        return self.stepper.probs_after(states[positions - 1], ids)

    def next_probs(self, history: Sequence[str]) -> Floats:
        state = self.stepper.state_after([self.word_ids.get(word, UNK) for word in history])
        probs = self.stepper.probs_after(state, np.arange(len(self.words)))[0]
        probs[BOS] = 0
        return probs

    def to_backoff(self) -> Backoff:
        raise OptionError(
            "a model of words and characters is not one table of n-grams: save it as .relang, or use its .word_model "
            "or its .character_model"
        )

    def prune(
        self, max_ngrams: int | None = None, *, threshold: float | None = None, progress: bool = True
    ) -> "HybridModel":
        """The mixture of both parts, pruned. Each keeps its unigrams, and the same share of its longer n-grams."""
        parts = list(self.parts.values())
        limits: list[int | None] = [max_ngrams, max_ngrams]
        if max_ngrams is not None:
            unigrams = [len(part.words) for part in parts]
            longer = [sum(part.to_backoff().sizes[1:]) for part in parts]
            room = check_integer("max_ngrams", max_ngrams, sum(unigrams)) - sum(unigrams)
            for_words = unigrams[0] + room * longer[0] // max(1, sum(longer))
            limits = [for_words, max_ngrams - for_words]
        words, characters = (
            part.prune(limit, threshold=threshold, progress=progress) for part, limit in zip(parts, limits, strict=True)
        )
        pruned = HybridModel(words, characters, self.word_weight)
        pruned.add_sources(self.sources)
        return pruned

    def save(self, path: PathLike, *, space: str | None = None) -> None:
        """Write both parts as one ``.relang`` file."""
        if space is not None:
            raise OptionError("space= is for another program, which cannot read this model: save its character_model")
        self._save_parts(path, list(self.parts.values()), {"word_weight": self.word_weight})

    def _summary(self) -> str:
        words = f"words {self.word_weight:.3f} (order {self.word_model.order}, {len(self.word_model.vocabulary):,})"
        return f"{words}, characters {1 - self.word_weight:.3f} (order {self.order})"


def _log10(probs: Floats) -> Floats:
    return np.log10(np.maximum(probs, np.finfo(float).tiny))


@once_for_each
def is_of_words(model: LanguageModel) -> bool:
    """Whether a model's tokens are whole words. Those of a function are, unless it splits long words into pieces."""
    if model.tokenizer.function is None:
        return model.tokenizer.gives_words
    long_words = [3 * word for word in islice(filter(str.isalpha, model.words), _PROBED_WORDS)]
    return not gives_subwords(model.tokenizer, long_words)


def stepper_of(model: LanguageModel, known_only: bool = False) -> Stepper:
    """A model of words, of characters or of both, to be read a character at a time. It is made once for each model.

    ``known_only`` keeps a model of both to the words of its target text.
    """
    if isinstance(model, HybridModel):
        return model.stepper_of_known_words if known_only else model.stepper
    return _stepper_of_one_unit(model)


@once_for_each
def _stepper_of_one_unit(model: LanguageModel) -> Stepper:
    if is_of_words(model):
        return Stepper.of_words(model)
    if model.tokenizer.gives_characters:
        return Stepper.of_characters(model)
    raise OptionError(
        "a model of subwords cannot be read a character at a time: train with tokenizer='characters', which also "
        "serves an acoustic model that has subword labels"
    )
