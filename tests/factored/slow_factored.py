"""A factored model with dictionaries and loops, written from the definitions in docs/methods/factored.md."""

import math
from collections import Counter
from functools import cache

import numpy as np

from relang.lm.ngrams import Discounts
from relang.text import ALPHABETS, spell

COMBINE = {
    "mean": lambda values, _: sum(values),
    "wmean": lambda values, weights: sum(v * w for v, w in zip(values, weights, strict=True)),
    "gmean": lambda values, _: math.prod(values) ** (1 / len(values)),
    "prod": lambda values, _: math.prod(values),
    "max": lambda values, _: max(values),
    "min": lambda values, _: min(values),
}


class SlowModel:
    def __init__(self, spec, sentences):
        self.spec = spec
        self.nodes = {frozenset(node.parents.split()): node for node in spec.nodes}
        self.top = max(self.nodes, key=len)
        self.positions = [(tuple(s[:i]), token) for s in sentences for i, token in enumerate([*s, "</s>"])]
        self.tokens = sorted({token for _, token in self.positions} | {"<unk>"})
        for name in ("raw", "continued", "distribution"):
            setattr(self, name, cache(getattr(self, name)))

    def probability(self, history, token):
        return self.distribution(self.top, self.context(self.top, history))[token if token in self.tokens else "<unk>"]

    def context(self, parents, history):
        return frozenset((parent, self.value(parent, history)) for parent in parents)

    def value(self, parent, history):
        name, lag = parent.split("-")
        if int(lag) > len(history):
            return "<s>" if int(lag) == len(history) + 1 else "outside"
        token = history[-int(lag)]
        if name == "token":
            return (token,)
        return (spell(token, name) if name in ALPHABETS else self.spec.factors[name](token),)

    def children(self, parents):
        node = self.nodes[parents]
        return [parents - set(path.split()) for path in node.drop or node.parents.split()[-1:]]

    def active(self, parents, context):
        dropped = {parent for child in self.children(parents) for parent in parents - child}
        return not parents or any(value != "outside" for parent, value in context if parent in dropped)

    def raw(self, parents):
        return Counter((self.context(parents, history), token) for history, token in self.positions)

    def continued(self, parents):
        best = Counter()
        for upper in self.nodes:
            if parents in self.children(upper):
                counts = Counter()
                for (context, token), count in self.continued(upper).items():
                    counts[project(context, parents), token] += 1 if self.active(upper, context) else count
                best |= counts
        return best or self.raw(parents)

    def paths(self, parents, context):
        if not parents:
            return dict.fromkeys(self.tokens, 1 / len(self.tokens))
        node = self.nodes[parents]
        lower = [self.distribution(child, project(context, child)) for child in self.children(parents)]
        values = {token: COMBINE[node.combine]([d[token] for d in lower], node.weights) for token in self.tokens}
        return {token: value / sum(values.values()) for token, value in values.items()}

    def distribution(self, parents, context):
        node, below = self.nodes[parents], self.paths(parents, context)
        counts = self.continued(parents) if node.smoothing == "kneser-ney" else self.raw(parents)
        counts = {event: count for event, count in counts.items() if self.active(parents, event[0])}
        here = {token: count for (seen, token), count in counts.items() if seen == context}
        if not here:
            return below
        total, tally = sum(here.values()), np.array(list(counts.values()))
        cutoff = node.min_count or (2 if node.smoothing == "good-turing" and len(parents) > 1 else 1)
        listed = {token: count for token, count in here.items() if count >= cutoff}
        if node.smoothing == "kneser-ney":
            own = {token: (c - Discounts.of(tally).kneser_ney()[min(c, 3) - 1]) / total for token, c in listed.items()}
        elif node.smoothing == "witten-bell" or not parents:
            own = {token: c / (total + len(here)) for token, c in listed.items()}
        else:
            kept = {token: c * Discounts.of(tally).good_turing()[min(c, 8)] for token, c in listed.items()}
            while sum(kept.values()) > total - 1e-9:
                total += 1
            own = {token: c / total for token, c in kept.items()}
        left = 1 - sum(own.values())
        if node.smoothing != "good-turing":
            return {token: own.get(token, 0) + left * below[token] for token in self.tokens}
        others = sum(p for token, p in below.items() if token not in own)
        return (
            {token: own.get(token, left * below[token] / others) for token in self.tokens} if others > 1e-9 else below
        )


def project(context, parents):
    return frozenset(item for item in context if item[0] in parents)
