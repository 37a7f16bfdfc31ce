"""What the texts say about each n-gram: its odds in each text, and the features from which those are weighted.

The numbers that divide a feature only bring it to a size near 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relang._util.types import Bools, Floats, Ints
from relang.adapt.borrowing.blend.counts import JointCounts
from relang.lm.tokens import BOS, EOS, UNK, unescape
from relang.text import Tokenizer, is_word
from relang.text.tokenizers import WORD_START

#: The usual absolute discount. The network corrects it for each n-gram, so it need not be estimated.
_DISCOUNT = np.float32(0.75)
#: The odds that an n-gram has for being listed at all, as a share of its word's probability one order down.
_LISTED_SHARE = np.float32(0.1)


@dataclass(frozen=True, eq=False)
class _Contexts:
    """The contexts of one level. The first four arrays have a row for each text.

    Attributes
    ----------
    totals, types
        How many tokens, and how many different ones, follow the context.
    probs
        The probability of the context's last token after its others, by that text's own Kneser-Ney model.
    log_probs
        The log probability of the whole context, by the same model.
    boundaries
        How many word boundaries the context holds.
    """

    totals: Floats
    types: Floats
    probs: Floats
    log_probs: Floats
    boundaries: Floats


@dataclass(frozen=True, eq=False)
class NgramFeatures:
    """The odds and features of the n-grams of some texts, of which the first is the target.

    Attributes
    ----------
    prefixes
        For each level, the row of each n-gram's context.
    of_tokens
        Rows of features with a column for each token.
    """

    counts: JointCounts
    prefixes: list[Ints]
    of_tokens: Floats
    contexts: list[_Contexts]

    @classmethod
    def of(cls, parts: Sequence[JointCounts], tokenizer: Tokenizer, of_words: Floats | None = None) -> "NgramFeatures":
        """From the counts of each text. ``of_words`` has any further rows of features, with a column for each word."""
        counts = JointCounts.join(parts)
        prefixes = [counts.index.prefixes(level).astype(np.int32) for level in range(counts.index.order)]
        tokens = [unescape(word) if word.startswith("<") else word for word in counts.words]
        is_boundary = _boundaries(tokens, tokenizer)
        of_tokens = [is_boundary, _token_features(tokens, counts.raw[0], tokenizer)]
        if of_words is not None:
            of_tokens.append(of_words)
        return cls(counts, prefixes, np.vstack(of_tokens, dtype=np.float32), _contexts(counts, prefixes, is_boundary))

    @property
    def texts(self) -> int:
        return len(self.counts.raw[0])

    @property
    def uniform(self) -> float:
        return _uniform(self.counts)

    def context_count(self, level: int) -> int:
        return len(self.contexts[level].boundaries)

    def odds(self, level: int, rows: Ints) -> Floats:
        """For each text, an n-gram's discounted count over all that was discounted in its context.

        One more row has the odds for being listed, which give a word that no text has some probability of its own.
        """
        types = self.contexts[level].types.take(self.prefixes[level][rows], axis=1)
        counted = _discounted(self.counts.continuation[level].take(rows, axis=1)) / (_DISCOUNT * np.maximum(types, 1))
        odds = np.vstack([counted, _LISTED_SHARE * self._probs_one_down(level, rows).mean(axis=0)])
        return odds if level else odds * (rows != BOS)

    def columns(self, level: int, rows: Ints) -> Floats:
        """The network's inputs, with a column for each n-gram."""
        raw = self.counts.raw[level].take(rows, axis=1).astype(np.float32)
        continuation = self.counts.continuation[level].take(rows, axis=1).astype(np.float32)
        of_counts = [np.log1p(raw) / 2, np.log1p(continuation) / 2, continuation > 0, continuation == 1]
        one_down = np.log(self._probs_one_down(level, rows))
        mean = one_down.mean(axis=0, keepdims=True)
        of_shorter = [(one_down - mean) / 2, mean / 4 + 1]
        of_word = self.of_tokens.take(self.counts.index.words[level][rows], axis=1)
        return np.concatenate([*of_counts, *of_shorter, of_word, *self._of_contexts(level, rows)], dtype=np.float32)

    def _of_contexts(self, level: int, rows: Ints) -> list[np.ndarray]:
        contexts = self.contexts[level]
        places = self.prefixes[level][rows]
        totals = contexts.totals.take(places, axis=1)
        log_probs = contexts.log_probs.take(places, axis=1)
        last_words = self.counts.index.words[level - 1][places] if level else np.full(len(rows), BOS)
        length = np.array([level == 0, level == 1, level > 1, level / 4], np.float32)
        return [
            np.log1p(totals) / 3,
            np.log1p(contexts.types.take(places, axis=1)) / 2,
            totals > 0,
            np.tanh((log_probs[1:] - log_probs[0]) / 6),  # Which text the context looks like.
            log_probs[:1] / (3 * max(level, 1)),
            self.of_tokens.take(last_words, axis=1),
            np.minimum(contexts.boundaries[None, places], 2),
            np.broadcast_to(length[:, None], (len(length), len(rows))),
        ]

    def _probs_one_down(self, level: int, rows: Ints) -> Floats:
        return self.contexts[level].probs.take(self.counts.index.suffixes[level][rows], axis=1)


def _contexts(counts: JointCounts, prefixes: Sequence[Ints], is_boundary: Bools) -> list[_Contexts]:
    """The contexts of each level. The n-grams of one level are the contexts of the next."""
    index = counts.index
    probs: Floats = np.full((len(counts.raw[0]), 1), _uniform(counts), np.float32)
    log_probs = np.zeros_like(probs)
    boundaries = np.zeros(1, np.float32)
    levels = []
    for level, owners in enumerate(prefixes):
        continuation = counts.continuation[level]
        types = _sums_by_context(continuation > 0, owners, len(boundaries))
        totals = _sums_by_context(counts.raw[level], owners, len(boundaries))
        levels.append(_Contexts(totals, types, probs, log_probs, boundaries))
        if level == index.order - 1:
            break
        # Interpolated Kneser-Ney: (discounted count + all the discounts * the probability one order down) / total.
        totals = _sums_by_context(continuation, owners, len(boundaries))
        discounts = np.where(totals > 0, _DISCOUNT * types, 1).take(owners, axis=1)
        probs = _discounted(continuation) + discounts * probs.take(index.suffixes[level], axis=1)
        probs /= np.maximum(totals, 1).take(owners, axis=1)
        log_probs = log_probs.take(owners, axis=1) + np.log(probs)
        boundaries = boundaries[owners] + is_boundary[index.words[level]]
    return levels


def _sums_by_context(values: np.ndarray, owners: Ints, contexts: int) -> Floats:
    return np.array([np.bincount(owners, of_text, contexts) for of_text in values], np.float32)


def _uniform(counts: JointCounts) -> float:
    """The probability that the unigrams back off to. ``<s>`` has none."""
    return 1 / (counts.index.size - 1)


def _discounted(counts: Ints) -> Floats:
    return np.maximum(counts.astype(np.float32) - _DISCOUNT, 0)


def _boundaries(tokens: Sequence[str], tokenizer: Tokenizer) -> Bools:
    """The tokens across which a context says less: those between words, and in a word model ``<unk>``."""
    if tokenizer.gives_words:
        return np.arange(len(tokens)) == UNK
    return np.array([token == tokenizer.separator or token.startswith(WORD_START) for token in tokens])


def word_tokens(tokens: Sequence[str], tokenizer: Tokenizer) -> Bools:
    """Which tokens of a vocabulary are words or parts of words: not spaces, punctuation, numbers or markers."""
    orthography = tokenizer.orthography
    in_word = np.array([is_word(token, orthography) and token != tokenizer.separator for token in tokens])
    in_word[: EOS + 1] = False
    return in_word


def _token_features(tokens: Sequence[str], counts: Ints, tokenizer: Tokenizer) -> Floats:
    ids = np.arange(len(tokens))
    in_word = word_tokens(tokens, tokenizer)
    ends_sentence = (ids == BOS) | (ids == EOS)
    length = np.log([max(len(token), 1) for token in tokens]) * in_word / 2
    in_target = counts[0] > 0
    per_10_000 = 1e4 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return np.vstack([in_word, ends_sentence, length, in_target, np.log1p(per_10_000) / 4])
