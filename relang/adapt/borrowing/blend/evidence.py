"""What the texts say about each n-gram: its odds in each text, and the features from which those are weighted."""

from dataclasses import dataclass

import numpy as np

from relang._util.types import Floats, Ints
from relang.adapt.borrowing.blend.tables import Tables
from relang.lm import BOS, EOS, UNK
from relang.lm.tokens import unescape
from relang.text import Tokenizer, is_word
from relang.text.tokenizers import WORD_START

#: The usual absolute discount. The network corrects it for each n-gram, so it need not be estimated.
DISCOUNT = np.float32(0.75)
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


class Evidence:
    """The odds and features of the n-grams of some tables, whose first text is the target.

    ``word_features`` has any further rows of features, with a column for each word.
    """

    def __init__(self, tables: Tables, tokenizer: Tokenizer, word_features: Floats | None = None) -> None:
        self.tables, self.words, self.index = tables, tables.words, tables.index
        self.texts = len(tables.raw[0])
        self.prefixes = [self.index.prefixes(level).astype(np.int32) for level in range(self.index.order)]
        further = [] if word_features is None else [word_features]
        self._word_features = np.concatenate([_token_features(tables, tokenizer), *further], dtype=np.float32)
        self._contexts: list[_Contexts] = []
        probs: Floats = np.full((self.texts, 1), self.uniform, np.float32)
        log_probs, boundaries = np.zeros_like(probs), np.zeros(1, np.float32)
        for level, prefixes in enumerate(self.prefixes):
            counts = tables.continuation[level]
            types = self._by_context(level, counts > 0)
            self._contexts.append(
                _Contexts(self._by_context(level, tables.raw[level]), types, probs, log_probs, boundaries)
            )
            if level < self.index.order - 1:
                totals = self._by_context(level, counts)
                spare = np.where(totals > 0, DISCOUNT * types, 1).take(prefixes, axis=1)
                probs = _discounted(counts) + spare * self._probs_one_down(level, slice(None))
                probs /= np.maximum(totals, 1).take(prefixes, axis=1)
                log_probs = log_probs.take(prefixes, axis=1) + np.log(probs)
                boundaries = boundaries[prefixes] + self._word_features[0, self.index.words[level]]

    @property
    def uniform(self) -> float:
        """The probability that the unigrams back off to."""
        return 1 / (self.index.size - 1)

    def context_count(self, level: int) -> int:
        return self.index.sizes[level - 1] if level else 1

    def odds(self, level: int, rows: Ints) -> Floats:
        """For each text, an n-gram's discounted count over all that was discounted in its context.

        One more row has the odds for being listed, which give a word that no text has some probability of its own.
        """
        types = self._contexts[level].types.take(self.prefixes[level][rows], axis=1)
        counted = _discounted(self.tables.continuation[level].take(rows, axis=1)) / (DISCOUNT * np.maximum(types, 1))
        odds = np.vstack([counted, _LISTED_SHARE * self._probs_one_down(level, rows).mean(axis=0)])
        return odds if level else odds * (rows != BOS)

    def features(self, level: int, rows: Ints) -> Floats:
        """A column for each n-gram. The divisors only bring the features to a size near 1."""
        raw = self.tables.raw[level].take(rows, axis=1).astype(np.float32)
        continuation = self.tables.continuation[level].take(rows, axis=1).astype(np.float32)
        one_down = np.log(self._probs_one_down(level, rows))
        mean = one_down.mean(axis=0, keepdims=True)
        own = [np.log1p(raw) / 2, np.log1p(continuation) / 2, continuation > 0, continuation == 1]
        word = [(one_down - mean) / 2, mean / 4 + 1, self._word_features.take(self.index.words[level][rows], axis=1)]
        return np.concatenate([*own, *word, *self._context_features(level, rows)], dtype=np.float32)

    def _context_features(self, level: int, rows: Ints) -> list[np.ndarray]:
        contexts, places = self._contexts[level], self.prefixes[level][rows]
        totals, types = contexts.totals.take(places, axis=1), contexts.types.take(places, axis=1)
        log_probs = contexts.log_probs.take(places, axis=1)
        last_words = self.index.words[level - 1][places] if level else np.full(len(rows), BOS)
        length = np.array([level == 0, level == 1, level > 1, level / 4], np.float32)
        return [
            np.log1p(totals) / 3,
            np.log1p(types) / 2,
            totals > 0,
            np.tanh((log_probs[1:] - log_probs[0]) / 6),  # Which text the context looks like.
            log_probs[:1] / (3 * max(level, 1)),
            self._word_features.take(last_words, axis=1),
            np.minimum(contexts.boundaries[None, places], 2),
            np.broadcast_to(length[:, None], (len(length), len(rows))),
        ]

    def _probs_one_down(self, level: int, rows: Ints | slice) -> Floats:
        return self._contexts[level].probs.take(self.index.suffixes[level][rows], axis=1)

    def _by_context(self, level: int, values: np.ndarray) -> Floats:
        size = self.context_count(level)
        return np.array([np.bincount(self.prefixes[level], text, size) for text in values], np.float32)


def _discounted(counts: Ints) -> Floats:
    return np.maximum(counts.astype(np.float32) - DISCOUNT, 0)


def _token_features(tables: Tables, tokenizer: Tokenizer) -> Floats:
    """Rows of features with a column for each token. The first marks word boundaries, and for words ``<unk>``."""
    ids, counts = np.arange(len(tables.words)), tables.raw[0]
    tokens = [unescape(word) if word.startswith("<") else word for word in tables.words]
    if tokenizer.unit == "word":
        boundaries = ids == UNK
    else:
        boundaries = np.array([token == tokenizer.separator or token.startswith(WORD_START) for token in tokens])
    words = np.array([is_word(token) and token != tokenizer.separator for token in tokens]) & (ids > EOS)
    lengths = np.log([max(len(token), 1) for token in tokens]) * words / 2
    frequencies = np.log1p(1e4 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)) / 4
    return np.vstack([boundaries, words, (ids == BOS) | (ids == EOS), lengths, counts[0] > 0, frequencies])
