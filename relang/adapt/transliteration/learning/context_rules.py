"""Rules that depend on the neighbouring letters, chosen greedily as in transformation-based learning (Brill 1995)."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from relang._util.arrays import Numbering, best_of_groups
from relang._util.types import Bools, Floats, Ints
from relang.adapt.transliteration.rules import CONSONANT, VOWEL, Context, join_source
from relang.adapt.transliteration.word_forms import END, START

#: A rule must put right more cognates than it spoils, by this number, and by this many standard deviations more.
#: These and the next two were tuned on the development pairs of examples/benchmarks/transliterate.py.
MIN_GAIN = 0.85
_DEVIATIONS = 0.3
#: What a context adds to ``MIN_GAIN`` for each class in it after the first, and twice over for each letter.
_SYMBOL_COST = 0.25
#: A rule must be right for at least this share of the cognates that it applies to.
MIN_SHARE = 0.4
#: The shapes of context, in the order of `Context.exactness`. K is a class (vowel, consonant or edge), L a letter.
_TEMPLATES = ("K_", "_K", "K_K", "_KK", "L_", "_L", "L_K", "K_L", "_LK", "L_L", "_LL")
_MAX_RULES_PER_LETTER = 16


class Occurrence(NamedTuple):
    """Letters in a related word, what they are in its cognate, and what the rules so far make of them."""

    read: str
    right: str
    written: str
    before: str
    after: str
    after_next: str
    weight: float


def gain(fixed: Any, spoiled: Any) -> Any:
    """A cautious estimate of a rule's worth, from the weights of the cognates that it puts right and that it spoils."""
    return fixed - spoiled - _DEVIATIONS * (spoiled + fixed) ** 0.5


def learn_context_rules(occurrences: Sequence[Occurrence], vowels: str) -> Iterator[tuple[str, str]]:
    """Yield (source, target) for general rules. Each pass adds the best rule for each letter, while there is one."""
    if not occurrences:
        return
    *columns, weight_column = zip(*occurrences, strict=True)
    symbols = Numbering()
    weights = np.array(weight_column)
    read, right, written, *neighbours = (symbols.numbers(column).astype(np.int64) for column in columns)
    classes = symbols.numbers([_class_of(symbol, vowels) for symbol in symbols])
    names = list(symbols)
    templates = [_Template(shape, read, right, neighbours, classes, len(names)) for shape in _TEMPLATES]
    decided_by = np.full(len(read), -1)
    for _ in range(_MAX_RULES_PER_LETTER):
        # A rule takes over only from rules with a less exact context.
        found = [t.margins(weights * (decided_by < rank), written == right) for rank, t in enumerate(templates)]
        ranks = np.repeat(np.arange(len(templates)), [len(examples) for examples, _ in found])
        examples, margins = map(np.concatenate, zip(*found, strict=True))
        best = best_of_groups(read[examples], margins, 1)
        if not len(best):
            return
        for rank, example in zip(ranks[best].tolist(), examples[best].tolist(), strict=True):
            template = templates[rank]
            taken = (template.groups == template.groups[example]) & (decided_by < rank)
            written[taken] = right[example]
            decided_by[taken] = rank
            yield join_source(names[read[example]], template.context(example, names)), names[right[example]]


def _class_of(symbol: str, vowels: str) -> str:
    return symbol if symbol in (START, END) else VOWEL if len(symbol) == 1 and symbol in vowels else CONSONANT


class _Template:
    """All the rules of one shape. Each is known by an example: an occurrence that it would put right."""

    def __init__(self, shape: str, read: Ints, right: Ints, neighbours: list[Ints], classes: Ints, size: int) -> None:
        self._before = shape.index("_")
        slots = list(zip(shape.replace("_", ""), neighbours[1 - self._before :], strict=False))
        self._symbols = [classes[column] if kind == "K" else column for kind, column in slots]
        self._cost = MIN_GAIN + _SYMBOL_COST * (len(slots) + shape.count("L") - 1)
        keys = read
        valid = np.ones(len(read), bool)
        for place, ((kind, column), symbols) in enumerate(zip(slots, self._symbols, strict=True)):
            keys = keys * size + symbols
            if kind == "L" or self._before <= place < len(slots) - 1:  # An edge is no letter, and nothing is beyond it.
                valid &= classes[column] != column
        self.groups = np.unique(keys, return_inverse=True)[1]
        _, self._examples, self._rules = np.unique(self.groups * size + right, return_index=True, return_inverse=True)
        self._valid = valid[self._examples]

    def margins(self, weights: Floats, correct: Bools) -> tuple[Ints, Floats]:
        """The rules that are worth having, and their margins."""
        groups = self.groups[self._examples]
        fixed, kept = (np.bincount(self._rules, weights * part) for part in (~correct, correct))
        spoiled = np.maximum(np.bincount(groups, kept)[groups] - kept, 0)
        margins = gain(fixed, spoiled) - self._cost
        good = self._valid & (margins > 0) & (fixed + kept >= MIN_SHARE * np.bincount(groups, fixed + kept)[groups])
        return self._examples[good], margins[good]

    def context(self, example: int, names: list[str]) -> Context:
        symbols = [names[column[example]] for column in self._symbols]
        return Context("".join(symbols[: self._before]), "".join(symbols[self._before :]))
