"""The three smoothing methods written the slow, obvious way, and small random corpora to try them on."""

import math
import random
from collections import Counter
from functools import cache


def random_corpus(seed, lines=None, words=None):
    rng = random.Random(seed)
    vocabulary = [f"t{i}" for i in range(words or rng.choice([1, 2, 5, 30]))]
    zipf = [1 / rank for rank in range(1, len(vocabulary) + 1)]
    count = lines or rng.choice([1, 3, 20, 150])
    return [" ".join(rng.choices(vocabulary, zipf, k=rng.randint(1, 7))) for _ in range(count)]


def context_sums(model):
    """The total probability after every listed context of a model, and after the empty one."""
    import numpy as np  # Not at the top: the SRILM stand-ins start quickly because they do without it.

    table = model.to_backoff()
    words = np.delete(np.arange(len(table.words)), 1)
    contexts = [(), *(tuple(row) for level in range(table.order - 1) for row in table.index.ngrams(level))]
    return np.array([(10 ** table.score_ngrams(np.array([(*c, w) for w in words]))).sum() for c in contexts])


class SlowModel:
    """Counts in dicts and probabilities by recursion. ``discounts`` fixes Kneser-Ney's for some orders."""

    def __init__(self, lines, order, smoothing, vocabulary=(), discounts=None):
        self.order, self.smoothing, self.fixed = order, smoothing, discounts or {}
        self.words = {word for line in lines for word in line.split()} | set(vocabulary) | {"<unk>", "</s>"}
        raw = Counter()
        for line in lines:
            tokens = ("<s>", *line.split(), "</s>")
            raw.update(tokens[i : i + n] for n in range(1, order + 1) for i in range(len(tokens) - n + 1))
        del raw["<s>",]
        preceded = Counter(ngram[1:] for ngram in raw)
        self.counts = {}
        for ngram, count in raw.items():
            if smoothing == "kneser-ney" and len(ngram) < order and ngram[0] != "<s>":
                count = preceded[ngram]
            self.counts.setdefault(ngram[:-1], {})[ngram[-1]] = count
        self.counts_of_counts = {n: Counter() for n in range(1, order + 1)}
        for context, followers in self.counts.items():
            self.counts_of_counts[len(context) + 1].update(followers.values())
        self.prob, self.listed, self.bow = cache(self._prob), cache(self._listed), cache(self._bow)

    def log10_probs(self, line):
        tokens = ("<s>", *(word if word in self.words else "<unk>" for word in line.split()), "</s>")
        return [math.log10(self.prob(tokens[max(0, i - self.order + 1) : i], tokens[i])) for i in range(1, len(tokens))]

    def kneser_ney_discounts(self, order):
        if order in self.fixed:
            return self.fixed[order]
        n = self.counts_of_counts[order]
        if n[1] and n[2] and n[3]:
            y = n[1] / (n[1] + 2 * n[2])
            found = (1 - 2 * y * n[2] / n[1], 2 - 3 * y * n[3] / n[2], 3 - 4 * y * n[4] / n[3])
            if min(found) > 1e-9:
                return found
        return 0.5, 1.0, 1.5

    def _prob(self, context, word):
        listed = self.listed(context)
        return listed[word] if word in listed else self.bow(context) * self.prob(context[1:], word)

    def _bow(self, context):
        listed = self.listed(context)
        return (1 - sum(listed.values())) / (1 - sum(self.prob(context[1:], word) for word in listed))

    def _listed(self, context):
        seen = self.counts.get(context, {})
        total = sum(seen.values())
        if not seen:
            return {}
        if self.smoothing == "good-turing":
            return self._katz(context, seen, total)
        lower = (
            {w: self.prob(context[1:], w) for w in seen} if context else dict.fromkeys(self.words, 1 / len(self.words))
        )
        if self.smoothing == "witten-bell":
            return {w: (seen.get(w, 0) + len(seen) * p) / (total + len(seen)) for w, p in lower.items()}
        discount = (0, *self.kneser_ney_discounts(len(context) + 1))
        spare = sum(discount[min(count, 3)] for count in seen.values())
        return {w: (seen.get(w, 0) - discount[min(seen.get(w, 0), 3)] + spare * p) / total for w, p in lower.items()}

    def _katz(self, context, seen, total):
        if not context:
            share = len(seen) / (len(self.words) - len(seen))
            return {word: seen.get(word, share) / (total + len(seen)) for word in self.words}
        n = self.counts_of_counts[len(context) + 1]
        k = 7
        while k and not n[k + 1]:
            k -= 1

        def kept(c):
            if c > k or not n[1]:
                return c
            a, q = (k + 1) * n[k + 1] / n[1], (c + 1) * n[c + 1] / (c * n[c])
            return c if q > 1 or a == 1 or (q - a) / (1 - a) < 1e-9 else c * (q - a) / (1 - a)

        discounted = {word: kept(c) for word, c in seen.items() if c >= min(len(context), 2)}
        while sum(discounted.values()) > total - 1e-9:
            total += 1
        return {word: count / total for word, count in discounted.items()}
