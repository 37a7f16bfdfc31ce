"""What the rest of relang asks of a model: probabilities at the positions of an encoded text."""

from abc import ABC, abstractmethod
from collections.abc import Sequence, Set
from functools import cached_property
from typing import Any

import numpy as np

from relang._util.arrays import Numbering, offsets, ranges
from relang._util.types import Bools, Floats, Ints
from relang.errors import LimitError
from relang.lm.spelling import Speller
from relang.lm.tokens import BOS, EOS, SPECIALS, UNK, Encoded, WordTable, word_ids

#: How many pairs of a position and a word are scored at once.
_PAIRS = 200_000
#: The probabilities of up to this many words are added up by scoring each of them.
FEW_WORDS = 100
#: The most pairs in a sum over more words than that. The kenlm module takes some 20 s for as many.
_MAX_PAIRS = 10_000_000


class Distribution(ABC):
    """A probability for every word after every history.

    A subclass defines `log10_probs`. The other methods follow from it, and may be overridden with faster ones.

    Attributes
    ----------
    words
        The word of each id, starting with ``<unk>``, ``<s>`` and ``</s>``.
    order
        One more than the number of earlier tokens that a probability depends on.
    borrowed_words
        Words of the vocabulary that only a related language's text had. They do not help to spell unknown words.
    fitted_speller
        A letter model that came with the model, to use in place of one of its words.
    """

    words: Sequence[str]
    order: int
    borrowed_words: Sequence[str] = ()
    fitted_speller: Speller | None = None
    #: Whether it can score a text that does not start with ``<s>``.
    scores_fragments = False

    @property
    def context_length(self) -> int:
        """How many earlier tokens a probability can depend on."""
        return self.order - 1

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The words that the model knows, without ``<unk>``, ``<s>`` and ``</s>``."""
        return frozenset(self.words).difference(SPECIALS)

    @cached_property
    def caches(self) -> dict[str, Any]:
        """What other packages derive from the model and keep with it. Like every cache, it is not pickled."""
        return {}

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return word_ids(self.words)

    @cached_property
    def _word_table(self) -> WordTable:
        return WordTable(self.words)

    def ids_of(self, text: Encoded) -> Ints:
        """The tokens of a text as this model's word ids."""
        return text.ids_in(self._word_table if len(text.ids) >= len(text.words) else self.word_ids)

    @cached_property
    def speller(self) -> Speller:
        """The letter model by which unknown words are spelled: the fitted one, or one of the training text's words."""
        return self.fitted_speller or Speller(self.vocabulary.difference(self.borrowed_words))

    @abstractmethod
    def log10_probs(self, text: Encoded, vocabulary: Set[str] | None = None) -> Floats:
        """The log10 probability of each position of a text; 0 at ``<s>``. See `Projection` for ``vocabulary``."""

    def scores_and_unknown(self, text: Encoded) -> tuple[Floats, Bools]:
        """`log10_probs`, and at each position whether the model lacks the word."""
        return self.log10_probs(text), self.ids_of(text) == UNK

    def mass(self, members: Floats, text: Encoded, positions: Ints) -> Floats:
        """At some positions of a text, the sum of all words' probabilities, each times its entry in ``members``."""
        ids = np.flatnonzero(members)
        ids = ids[ids != BOS]
        if len(ids) > FEW_WORDS and len(ids) * len(positions) > _MAX_PAIRS:
            raise LimitError(
                f"the model has {len(ids):,} words outside vocabulary=, and a {type(self).__name__} cannot add up so "
                "many: load the model from its ARPA file, or leave out vocabulary="
            )
        sums = np.zeros(len(positions))
        if not len(ids):
            return sums
        step = 1 + _PAIRS // len(ids)
        for start in range(0, len(positions), step):
            probs = self.probs_instead(ids, text, positions[start : start + step])
            sums[start : start + step] = (probs * members[ids]).sum(axis=1)
        return sums

    def unknown_probs(self, text: Encoded) -> Floats:
        """The probability of ``<unk>`` at each position of a text; 0 at ``<s>``."""
        members = np.zeros(len(self.words))
        members[UNK] = 1
        probs = np.zeros(len(text.ids))
        probs[text.predicted] = self.mass(members, text, np.flatnonzero(text.predicted))
        return probs

    def next_probs(self, history: Sequence[str]) -> Floats:
        """The probability of each word id after some words; 0 for ``<s>``."""
        ids = np.delete(np.arange(len(self.words)), BOS)
        probs = np.zeros(len(self.words))
        probs[ids] = self.probs_instead(ids, as_text([*history, SPECIALS[EOS]]), np.array([len(history)]))[0]
        return probs

    def probs_instead(self, ids: Ints, text: Encoded, positions: Ints) -> Floats:
        """The probability of each of the words ``ids`` (columns) at each of some positions of a text (rows).

        Each pair is scored as a sentence of its own: as much of the history as the model can use, and the word.
        """
        sentence_starts = text.sentence_starts()
        first = sentence_starts[np.searchsorted(sentence_starts, positions, "right") - 1] + 1
        first = np.maximum(first, positions - self.context_length).repeat(len(ids))
        history_lengths = positions.repeat(len(ids)) - first
        # The words are added after the text's own, but for <unk> and </s>, which have one id in every vocabulary.
        words = [*text.words, *(self.words[i] for i in ids.tolist())]
        new_ids = np.tile(np.where(ids > EOS, len(text.words) + np.arange(len(ids)), ids), len(positions))
        starts = offsets(history_lengths + np.where(new_ids == EOS, 2, 3))
        places = starts[:-1] + 1 + history_lengths
        tokens = np.full(starts[-1], EOS, np.int32)
        tokens[starts[:-1]] = BOS
        tokens[places] = new_ids
        tokens[ranges(starts[:-1] + 1, history_lengths)] = text.ids[ranges(first, history_lengths)]
        return 10 ** self.log10_probs(Encoded(words, tokens, starts))[places].reshape(len(positions), len(ids))

    def __getstate__(self) -> dict[str, Any]:
        def is_cache(name: str) -> bool:
            return isinstance(getattr(type(self), name, None), cached_property)

        state: Any = super().__getstate__()
        return {name: value for name, value in state.items() if not is_cache(name)}


def as_text(words: Sequence[str]) -> Encoded:
    """One line of words, with whatever ``<s>`` and ``</s>`` they hold."""
    numbering = Numbering(word_ids(SPECIALS))
    ids = numbering.numbers(words)
    return Encoded(list(numbering), ids, np.array([0, len(ids)]))
