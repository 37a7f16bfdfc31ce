"""What a factored model conditions on, and the graph along which it backs off."""

import math
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import cached_property, partial
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

from relang.errors import LimitError, OptionError, check_choice, check_integer
from relang.lm.ngrams import MAX_ORDER, SMOOTHINGS
from relang.text import ALPHABETS, TokenizerLike, get_tokenizer, spell

COMBINATIONS = ("mean", "wmean", "gmean", "prod", "max", "min")
#: Nodes in one graph, the one without parents included.
MAX_NODES = 256
TOKEN = "token"

Factor: TypeAlias = Callable[[str], Hashable] | Mapping[str, Hashable]

BUILT_IN: dict[str, Factor] = {TOKEN: str} | {name: partial(spell, alphabet=name) for name in ALPHABETS}
_PARENT = re.compile(r"(\w+)-([0-9]{1,3})")


class Parent(NamedTuple):
    """A factor of the token ``lag`` places back."""

    lag: int
    factor: str

    def __str__(self) -> str:
        return f"{self.factor}-{self.lag}"


def parse_parents(text: str) -> tuple[Parent, ...]:
    """The parents in a string such as ``"plain-1 cv-2"``, as they are written."""
    if not isinstance(text, str):
        raise OptionError(f"give parents as one string, such as 'plain-1 cv-2', not as {text!r:.60}")
    parents = []
    for word in text.replace(",", " ").split():
        if not (match := _PARENT.fullmatch(word)) or not 0 < int(match[2]) < MAX_ORDER:
            raise OptionError(
                f"{word!r} is not a parent: write FACTOR-LAG, as in 'cv-2', with LAG 1 to {MAX_ORDER - 1}"
            )
        parents.append(Parent(int(match[2]), match[1]))
    if len(set(parents)) < len(parents):
        raise OptionError(f"{text!r} names a parent twice")
    return tuple(parents)


def written(parents: Iterable[Parent]) -> str:
    return " ".join(map(str, parents))


def _call_repr(value: Any) -> str:
    """A dataclass as the call that makes it, without the arguments that are at their defaults."""
    first, *others = fields(value)
    given = [f"{f.name}={getattr(value, f.name)!r}" for f in others if getattr(value, f.name) != f.default]
    return f"{type(value).__name__}({', '.join([repr(getattr(value, first.name)), *given])})"


@dataclass(frozen=True, repr=False)
class Node:
    """One estimate of the next token, and where it backs off to.

    Parameters
    ----------
    parents
        What it conditions on, such as ``"plain-1 cv-2"``: the plain form of the last letter, and whether the one
        before is a vowel. ``""`` is the unigram node.
    drop
        An entry for each back-off path, naming the parent (or several) that the path gives up. The default is one
        path, without the parent written last.
    smoothing
        ``"kneser-ney"``, ``"witten-bell"`` or ``"good-turing"``, as for `relang.train`.
    combine
        How several paths become one distribution: ``"mean"``, ``"wmean"``, ``"gmean"``, ``"prod"``, ``"max"`` or
        ``"min"``.
    weights
        For ``"wmean"``, a positive number for each path.
    min_count
        Rarer events are left to the paths. The default is 1, but 2 for Good-Turing with several parents.

    Examples
    --------
    >>> Node("plain-1 cv-2", drop=["plain-1", "cv-2"], combine="max")
    Node('plain-1 cv-2', drop=('plain-1', 'cv-2'), combine='max')
    """

    parents: str
    _: KW_ONLY
    drop: Sequence[str] = ()
    smoothing: str = "kneser-ney"
    combine: str = "mean"
    weights: Sequence[float] = ()
    min_count: int | None = None

    __repr__ = _call_repr

    def __post_init__(self) -> None:
        object.__setattr__(self, "drop", as_tuple(self.drop))
        object.__setattr__(self, "weights", as_tuple(self.weights))
        check_choice("smoothing", self.smoothing, SMOOTHINGS)
        check_choice("combine", self.combine, COMBINATIONS)
        parents = set(parse_parents(self.parents))
        if self.min_count is not None:
            check_integer("min_count", self.min_count, 1, None if parents else 1)
        if len(set(self.paths)) < len(self.paths) or not all(path and path <= parents for path in self.paths):
            raise OptionError(f"{self!r}: each entry of drop= must name some of the node's parents, and none repeat")
        wanted = len(self.paths) if self.combine == "wmean" else 0
        if len(self.weights) != wanted or not all(
            isinstance(w, Real) and 0 < float(w) < math.inf for w in self.weights
        ):
            raise OptionError(f"{self!r}: combine='wmean' goes with weights=, a positive number for each path")

    @cached_property
    def paths(self) -> list[frozenset[Parent]]:
        """What each path drops."""
        return [frozenset(parse_parents(path)) for path in self.drop or map(str, parse_parents(self.parents)[-1:])]


def as_tuple(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)


class Vertex(NamedTuple):
    """A node in its graph: its parents, nearest first, and the place of the node at the end of each path."""

    node: Node
    parents: tuple[Parent, ...]
    children: tuple[int, ...]


@dataclass(frozen=True, repr=False)
class FactoredSpec:
    """The structure of a factored language model (Bilmes and Kirchhoff 2003), for `train` or `relang.cluster`.

    The model predicts each token from factors of the tokens before it. `ngram` and `layered` make the usual graphs.

    Parameters
    ----------
    nodes
        The graph, of at most ``MAX_NODES`` nodes. All must be reached from the one with the most parents. The
        unigram node may be left out, and then has that one's smoothing.
    tokenizer
        As for `relang.train`. `relang.cluster` needs one of the letter tokenizers.
    factors
        Your own factors by name, each a function of a token or a mapping from tokens (those it lacks share one value).
        ``token``, ``orthography``, ``plain``, ``archiphoneme`` and ``cv`` are built in.

    Examples
    --------
    >>> top = Node("plain-1 cv-2", drop=["plain-1", "cv-2"], combine="max")
    >>> spec = FactoredSpec([top, Node("plain-1"), Node("cv-2")])
    >>> spec.order, len(spec.graph)
    (3, 4)
    """

    nodes: Sequence[Node]
    _: KW_ONLY
    tokenizer: TokenizerLike = "letters"
    factors: Mapping[str, Factor] | None = field(default=None, hash=False)

    __repr__ = _call_repr

    def __post_init__(self) -> None:
        object.__setattr__(self, "nodes", as_tuple(self.nodes))
        if not self.nodes or not all(isinstance(node, Node) for node in self.nodes):
            raise OptionError("give the graph as a list of Node, or use FactoredSpec.layered('plain-1 cv-2')")
        get_tokenizer(self.tokenizer)
        object.__setattr__(self, "factors", own_factors(self.factors) or None)
        for parent in self.graph[0].parents:
            check_choice("factor", parent.factor, [*BUILT_IN, *(self.factors or ())])

    @classmethod
    def ngram(
        cls, order: int, *, smoothing: str = "kneser-ney", tokenizer: TokenizerLike = "letters"
    ) -> "FactoredSpec":
        """The chain that equals the n-gram model of `relang.train`.

        Examples
        --------
        >>> FactoredSpec.ngram(3)
        FactoredSpec((Node('token-1 token-2'), Node('token-1'), Node('')))
        """
        lags = range(1, check_integer("order", order, 1, MAX_ORDER))
        return cls.layered(written(Parent(lag, TOKEN) for lag in lags), smoothing=smoothing, tokenizer=tokenizer)

    @classmethod
    def layered(
        cls,
        parents: str,
        *,
        width: int | Sequence[int] = 1,
        smoothing: str = "kneser-ney",
        combine: str = "mean",
        tokenizer: TokenizerLike = "letters",
        factors: Mapping[str, Factor] | None = None,
    ) -> "FactoredSpec":
        """The graph in which each node has a path for each of its last ``width`` parents.

        A width of 1 gives a chain, and the number of parents gives every path. A sequence has a width for each layer
        from the top; its last entry holds for the layers below.

        Examples
        --------
        >>> [node.parents for node in FactoredSpec.layered("plain-1 cv-2", width=2).nodes]
        ['plain-1 cv-2', 'plain-1', 'cv-2', '']
        """
        top = parse_parents(parents)
        widths = [check_integer("width", each, 1) for each in as_tuple(width) or [width]]

        def node_for(kept: tuple[Parent, ...]) -> Node:
            drop = [str(parent) for parent in kept[::-1][: widths[min(len(top) - len(kept), len(widths) - 1)]]]
            options: dict[str, Any] = {"drop": drop, "combine": combine} if len(drop) > 1 else {}
            return Node(written(kept), smoothing=smoothing, **options)

        check_choice("combine", combine, [name for name in COMBINATIONS if name != "wmean"])
        return cls(grow(top, node_for), tokenizer=tokenizer, factors=factors)

    @property
    def order(self) -> int:
        """One more than the longest lag."""
        return 1 + max((parent.lag for parent in self.graph[0].parents), default=0)

    @property
    def used_factors(self) -> dict[str, Factor]:
        """The factors that the parents name."""
        known = {**BUILT_IN, **(self.factors or {})}
        return {parent.factor: known[parent.factor] for parent in self.graph[0].parents}

    @cached_property
    def graph(self) -> list[Vertex]:
        """The nodes from the top down, each before all that it backs off to."""
        nodes = {frozenset(parse_parents(node.parents)): node for node in self.nodes}
        if len(nodes) < len(self.nodes):
            raise OptionError("two nodes have the same parents: list each once")
        nodes.setdefault(frozenset(), Node("", smoothing=nodes[max(nodes, key=len)].smoothing))
        _check_size(len(nodes), MAX_NODES)
        places = {parents: place for place, parents in enumerate(sorted(nodes, key=len, reverse=True))}
        graph = []
        reached = {0}
        for parents, place in places.items():
            node = nodes[parents]
            if place not in reached:
                raise OptionError(f"no path from the top node leads to {node!r}: add one to a drop=, or remove it")
            if missing := [parents - path for path in node.paths if parents - path not in places]:
                raise OptionError(f"{node!r} backs off to Node({written(sorted(missing[0]))!r}): add that to the graph")
            graph.append(Vertex(node, tuple(sorted(parents)), tuple(places[parents - path] for path in node.paths)))
            reached.update(graph[-1].children)
        return graph


def check_spec(spec: object) -> FactoredSpec:
    if not isinstance(spec, FactoredSpec):
        raise OptionError(f"give a FactoredSpec, such as FactoredSpec.layered('plain-1 cv-2'), not {spec!r:.60}")
    return spec


def own_factors(factors: Mapping[str, Factor] | None) -> dict[str, Factor]:
    """A checked copy of a ``factors=`` argument."""
    if factors is not None and not isinstance(factors, Mapping):
        raise OptionError("give factors= as a dict from names to functions of a token, or to mappings from tokens")
    for name, factor in (factors or {}).items():
        if not isinstance(name, str) or not name.isidentifier() or name in BUILT_IN:
            raise OptionError(f"a factor cannot be named {name!r}: use one word, other than {', '.join(BUILT_IN)}")
        if not callable(factor) and not isinstance(factor, Mapping):
            raise OptionError(f"the factor {name!r} must be a function of a token, or a mapping from tokens")
    return dict(factors or {})


def grow(top: tuple[Parent, ...], node_for: Callable[[tuple[Parent, ...]], Node], limit: int = MAX_NODES) -> list[Node]:
    """The nodes that are reached from ``top``, given a function that makes the node of some parents."""
    reached = [top]
    nodes = []
    for parents in reached:
        nodes.append(node_for(parents))
        for path in nodes[-1].paths:
            if (kept := tuple(parent for parent in parents if parent not in path)) not in reached:
                reached.append(kept)
        _check_size(len(reached), limit)
    return nodes


def _check_size(nodes: int, limit: int) -> None:
    if nodes > limit:
        raise LimitError(f"the back-off graph has more than {limit} nodes: use fewer parents or fewer parallel paths")
