"""The distinct events of a text at each node of a graph. An event is a context with the token that followed it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relang._util.arrays import rows_in, unique_keys
from relang._util.types import Ints
from relang.factored.spec import TOKEN, Parent, Vertex
from relang.factored.windows import Windows

_NEXT = Parent(0, TOKEN)


class Events:
    """The events of one node, sorted so that those of a context are adjacent.

    An event's key has a digit for each parent, then the token. Where that would overflow, the digits so far are
    replaced by their rank.

    Attributes
    ----------
    at
        The event at each position of the windows.
    example
        A position of each event.
    context, token
        Those of each event.
    starts
        The first event of each context, then the number of events.
    """

    def __init__(self, windows: Windows, parents: Sequence[Parent]) -> None:
        self._windows = windows
        self._digits = [*parents, _NEXT]
        self._ranked: dict[Parent, Ints] = {}
        keys = np.zeros(len(windows.weights), np.int64)
        bound = 1
        for digit in self._digits:
            base = windows.sizes[digit.factor]
            if bound * base >= 2**62:
                self._ranked[digit], ranks = unique_keys(keys)
                keys = ranks.astype(np.int64)
                bound = len(self._ranked[digit])
            keys *= base
            keys += windows.column(digit)
            bound *= base
        self._keys, self.at = unique_keys(keys)
        self.example = np.empty(len(self._keys), np.int64)
        self.example[self.at] = np.arange(len(self.at))
        prefixes, self.token = np.divmod(self._keys, base)
        first = np.diff(prefixes, prepend=-1) != 0
        self._context_keys = prefixes[first]
        self.context = np.cumsum(first) - 1
        self.starts = np.append(np.flatnonzero(first), len(first))

    def __len__(self) -> int:
        return len(self._keys)

    @property
    def contexts(self) -> int:
        return len(self._context_keys)

    def find(self, other: "Events") -> tuple[Ints, Ints]:
        """The row here of each context of ``other``, and of each of its events; -1 where there is none."""
        examples = other.example[other.starts[:-1]]
        keys = np.zeros(other.contexts, np.int64)
        for digit in self._digits:
            if digit in self._ranked:
                keys = rows_in(self._ranked[digit], keys)  # A key that is -1 here stays negative, and is never found.
            if digit != _NEXT:
                keys = keys * self._windows.sizes[digit.factor] + other._windows.column(digit, examples)
                np.maximum(keys, -1, out=keys)
        wanted = keys[other.context] * self._windows.sizes[TOKEN] + other.token
        return rows_in(self._context_keys, keys), rows_in(self._keys, wanted)


class Overlap(NamedTuple):
    """What a text to be scored shares with a training text at one node."""

    #: The training row of each of the text's contexts; -1 where there is none.
    contexts: Ints
    #: The rows of the shared events in the text, and in the training text.
    events: Ints
    trained: Ints


def overlap(text: Events, training: Events) -> Overlap:
    """Match two sets of events, by looking up the smaller in the larger."""
    if len(text) <= len(training):
        contexts, rows = training.find(text)
        shared = np.flatnonzero(rows >= 0)
        return Overlap(contexts, shared, rows[shared])
    places, rows = text.find(training)
    contexts = np.full(text.contexts + 1, -1)
    contexts[places] = np.arange(len(places))
    shared = np.flatnonzero(rows >= 0)
    return Overlap(contexts[:-1], rows[shared], shared)


class Lattice:
    """A text's `Events` at each node of a graph, and in ``down`` the event that each becomes along each path."""

    def __init__(self, graph: Sequence[Vertex], windows: Windows) -> None:
        self.graph = graph
        self.windows = windows
        self.events = [Events(windows, vertex.parents) for vertex in graph]
        self.down = [
            [self.events[child].at[events.example] for child in vertex.children]
            for vertex, events in zip(graph, self.events, strict=True)
        ]

    def contexts_below(self, place: int, contexts: Ints) -> list[Ints]:
        """For each path of a node, the contexts that some of its own become."""
        events = self.events[place].starts[contexts]
        paths = zip(self.graph[place].children, self.down[place], strict=True)
        return [self.events[child].context[down[events]] for child, down in paths]
