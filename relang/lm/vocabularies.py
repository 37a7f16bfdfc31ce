"""Word lists, and a model seen as a distribution over a vocabulary that is not its own."""

import os
import re
from collections.abc import Iterable, Sequence, Set
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING

import numpy as np

from relang._util.types import Bools, Floats, Ints
from relang.errors import InputError
from relang.lm.encoding import EOS, SPECIALS, UNK, Encoded, escape, vocabulary_of, word_ids
from relang.text import Corpus, Tokenizer, read_lines

if TYPE_CHECKING:
    from relang.lm.model import LanguageModel

#: What a Kaldi symbol table lists that is no word: the empty symbol, disambiguation symbols, silence and <unk>.
_KALDI_SYMBOL = re.compile(r"<eps>|#\d+|#nonterm\S*|!SIL|<UNK>")


def word_list(words: Corpus, tokenizer: Tokenizer, encoding: str | None) -> frozenset[str]:
    """The words of a ``vocabulary=`` argument: the items of a collection, or what white space separates in a text.

    If every line is a word and a whole number, as in Kaldi's ``words.txt`` or a list of counts, the numbers are left
    out, and so are Kaldi's own symbols.
    """
    lines = [line.strip() for line in read_lines(words, encoding)]
    rows = [line.split() for line in lines if line]
    entries: Iterable[str] = lines
    if all(len(row) == 2 and row[1].isascii() and row[1].isdigit() for row in rows):
        entries = (word for word, _ in rows if not _KALDI_SYMBOL.fullmatch(word))
    elif isinstance(words, str | os.PathLike) or _are_files(words):
        entries = (word for row in rows for word in row)
    listed = set(entries) - {"", *SPECIALS}
    if not listed:
        raise InputError("vocabulary= has no words")
    return frozenset(word if word.startswith("<esc:") else escape(tokenizer.as_token(word)) for word in listed)


def _are_files(words: Corpus) -> bool:
    return isinstance(words, Sequence) and any(isinstance(item, os.PathLike) for item in words)


def unknown_shares(own_words: Set[str], vocabulary: Set[str]) -> int:
    """How many events share a model's ``<unk>`` evenly: the words of ``vocabulary`` that it lacks, and ``<unk>``."""
    return 1 + len(vocabulary) - len(own_words & vocabulary)


def is_outside(words: Sequence[str], vocabulary: Set[str]) -> Bools:
    """Which ids of ``words`` are the unknown word from the point of view of ``vocabulary``."""
    outside = ~np.fromiter(map(vocabulary.__contains__, words), bool, len(words))
    outside[UNK], outside[UNK + 1 : EOS + 1] = True, False
    return outside


class Projection:
    """A model as a distribution over another vocabulary.

    The words that the model lacks share its ``<unk>`` evenly with ``<unk>`` itself. The model's words outside the
    vocabulary are all the one event ``<unk>``, and their probabilities are added to it.
    """

    def __init__(self, model: "LanguageModel", vocabulary: Set[str], words: Sequence[str] | None = None) -> None:
        self.model, self.vocabulary, self._words = model, vocabulary, words
        self.shares = unknown_shares(model.vocabulary, vocabulary)
        self.drops_words = len(model.vocabulary) > len(vocabulary) + 1 - self.shares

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

    def log10_probs(self, text: Encoded) -> Floats:
        """The log10 probability of each position of a text."""
        scores, unknown = self.model.scores_and_unknown(text)
        scores[unknown] -= np.log10(self.shares)
        if self.drops_words:
            positions = np.flatnonzero(is_outside(text.words, self.vocabulary)[text.ids])
            members = is_outside(self.model.words, self.vocabulary).astype(float)
            members[UNK] = 1 / self.shares
            scores[positions] = np.log10(self.model.mass(members, text, positions))
        return scores

    def mass(self, members: Floats, text: Encoded, positions: Ints) -> Floats:
        """`LanguageModel.mass`, with an entry of ``members`` for each word of the vocabulary."""
        own_members = members[self.new_ids]
        own_members[UNK] = members[self.own_ids == UNK].mean()
        return self.model.mass(own_members, text, positions)

    def distribution(self, own_probs: Floats) -> Floats:
        """A probability for each word of the vocabulary, from one for each of the model's words."""
        probs = np.where(self.own_ids == UNK, own_probs[UNK] / self.shares, own_probs[self.own_ids])
        if self.drops_words:
            probs[UNK] += own_probs[1:][self.new_ids[1:] == UNK].sum()
        return probs
