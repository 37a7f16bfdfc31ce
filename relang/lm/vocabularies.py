"""Word lists, and a model seen as a distribution over a vocabulary that is not its own."""

from collections.abc import Sequence, Set
from functools import cached_property
from itertools import repeat

import numpy as np

from relang._util.types import Bools, Floats, Ints
from relang.lm.distribution import Distribution
from relang.lm.tokens import BOS, EOS, UNK, Encoded, escape, vocabulary_of, word_ids
from relang.text import Corpus, Tokenizer, read_vocabulary


def word_list(words: Corpus, tokenizer: Tokenizer, encoding: str | None) -> frozenset[str]:
    """The words of a ``vocabulary=`` argument, as a model holds them."""
    tokens = read_vocabulary(words, tokenizer, encoding)
    listed = frozenset(token if token.startswith("<esc:") else escape(token) for token in tokens)
    return listed | {tokenizer.separator} if tokenizer.separator else listed  # A list has no way to name the space.


def unknown_shares(own_words: Set[str], vocabulary: Set[str]) -> int:
    """How many events share a model's ``<unk>`` evenly: the words of ``vocabulary`` that it lacks, and ``<unk>``."""
    return 1 + len(vocabulary) - len(own_words & vocabulary)


def is_outside(words: Sequence[str], vocabulary: Set[str]) -> Bools:
    """Which ids of ``words`` are the unknown word from the point of view of ``vocabulary``."""
    outside = ~np.fromiter(map(vocabulary.__contains__, words), bool, len(words))
    outside[UNK] = True
    outside[[BOS, EOS]] = False
    return outside


class Projection:
    """A model as a distribution over another vocabulary.

    The words that the model lacks share its ``<unk>`` evenly with ``<unk>`` itself. The model's words outside the
    vocabulary are all the one event ``<unk>``, and their probabilities are added to it.
    """

    def __init__(self, model: Distribution, vocabulary: Set[str], words: Sequence[str] | None = None) -> None:
        self.model = model
        self.vocabulary = vocabulary
        self._words = words
        self.shares = unknown_shares(model.vocabulary, vocabulary)
        self.drops_words = not model.vocabulary <= vocabulary

    @cached_property
    def words(self) -> Sequence[str]:
        """The word of each id of the vocabulary."""
        return self._words or vocabulary_of(self.vocabulary)

    @cached_property
    def new_ids(self) -> Ints:
        """The id in the vocabulary of each of the model's words."""
        return np.fromiter(map(word_ids(self.words).get, self.model.words, repeat(UNK)), np.int32)

    @cached_property
    def own_ids(self) -> Ints:
        """The model's id of each word of the vocabulary."""
        own = np.full(len(self.words), UNK, np.int32)
        own[self.new_ids] = np.arange(len(self.new_ids))
        own[UNK] = UNK
        return own

    @cached_property
    def unknown_members(self) -> Floats:
        """For each of the model's words, the share of its probability that goes to the vocabulary's ``<unk>``."""
        members = is_outside(self.model.words, self.vocabulary).astype(float)
        members[UNK] = 1 / self.shares
        return members

    def log10_probs(self, text: Encoded) -> Floats:
        """The log10 probability of each position of a text."""
        scores, unknown = self.model.scores_and_unknown(text)
        scores[unknown] -= np.log10(self.shares)
        if self.drops_words:
            positions = np.flatnonzero(is_outside(text.words, self.vocabulary)[text.ids])
            scores[positions] = np.log10(self.model.mass(self.unknown_members, text, positions))
        return scores

    def mass(self, members: Floats, text: Encoded, positions: Ints) -> Floats:
        """`Distribution.mass`, with an entry of ``members`` for each word of the vocabulary."""
        own_members = members[self.new_ids]
        own_members[UNK] = members[self.own_ids == UNK].mean()
        return self.model.mass(own_members, text, positions)

    def next_probs(self, history: Sequence[str]) -> Floats:
        """The probability of each word of the vocabulary after some words."""
        own_probs = self.model.next_probs(history)
        probs = np.where(self.own_ids == UNK, own_probs[UNK] / self.shares, own_probs[self.own_ids])
        if self.drops_words:
            probs[UNK] += own_probs[1:][self.new_ids[1:] == UNK].sum()
        return probs
