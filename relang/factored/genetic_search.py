"""A genetic search over parents, back-off graph and smoothing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from relang._util.progress import progress_bar
from relang._util.result import Result
from relang._util.types import Ints
from relang.errors import OptionError, check_choice, check_integer
from relang.factored.genome import SpecSpace, crossed
from relang.factored.objectives import Objective, read_texts
from relang.factored.spec import BUILT_IN, COMBINATIONS, MAX_NODES, TOKEN, Factor, FactoredSpec, as_tuple, own_factors
from relang.lm.ngrams import MAX_ORDER
from relang.text import ALPHABETS, TokenizerLike, get_tokenizer
from relang.text.reading import Encodings, Texts

#: How often a child is bred again because it was too large or had been tried.
_ATTEMPTS = 50


class SearchResult(Result):
    """What `search` found. Losses are on the searched texts, so they flatter the winner: `evaluate` it on others.

    Attributes
    ----------
    spec, loss
        The best structure, and its loss.
    baseline, baseline_loss
        The best n-gram model of any order and smoothing, and its loss.
    history : DataFrame
        Every spec tried, best first: ``loss``, ``generation`` (0 for the n-gram models), ``nodes``, ``parents``,
        ``spec``.
    settings : dict
        The keywords that repeat the search, on the same texts and target.
    """

    def __init__(self, trials: Sequence["_Trial"], settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        baseline = next(trial for trial in trials if trial.generation == 0)
        self.spec = trials[0].spec
        self.loss = trials[0].loss
        self.baseline = baseline.spec
        self.baseline_loss = baseline.loss
        self.history = _history(trials)

    def _summary(self) -> str:
        unit = "of triplets wrong" if self.settings["objective"] == "target" else "bits per token"
        return (
            f"{self.loss:.4f} {unit} with {self.spec.nodes[0].parents!r} "
            f"in {len(self.spec.graph)} nodes, against {self.baseline_loss:.4f} for the best n-gram model "
            f"(order {self.baseline.order}, {self.baseline.nodes[0].smoothing}); "
            f"objective={self.settings['objective']!r}, seed={self.settings['seed']}, {len(self.history)} specs tried"
        )

    def _details_html(self) -> str:
        nodes = escape("\n".join(map(repr, self.spec.nodes)))
        return f'<pre style="white-space: pre-wrap">{nodes}</pre>'


def search(
    texts: Texts | str,
    *,
    objective: str = "held-out",
    target: Any = None,
    order: int = 4,
    tokenizer: TokenizerLike = "letters",
    factors: Mapping[str, Factor] | None = None,
    combinations: Sequence[str] = COMBINATIONS,
    max_nodes: int = 16,
    population: int = 20,
    generations: int = 10,
    held_out: float = 0.1,
    seed: int = 0,
    encoding: Encodings = None,
    progress: bool = True,
) -> SearchResult:
    """Search for the one structure that serves some texts best, starting from the n-gram models. Runs in process.

    Parameters
    ----------
    texts
        Texts in any form that `relang.cluster` takes, or one text.
    objective
        ``"held-out"``: each model's bits per token on a held-out part of its own text. ``"pooled"``: on the held-out
        parts of all texts. ``"target"``: of the target's claims "A is closer to B than to C", the share that the
        models' cross-entropies get wrong.
    target
        A rooted tree (Newick text, a ``Path`` or a Bio.Phylo tree), or a DataFrame of distances with NaN for the
        unknown ones. It must name every text.
    order
        Parents lie up to ``order - 1`` tokens back.
    tokenizer
        As for `relang.train`.
    factors
        Your own factors, as for `FactoredSpec`, to try beside the token. The default for letters is the coarser
        alphabets.
    combinations
        The ways to combine paths that may be tried. ``"mean"`` and ``"wmean"`` are much the fastest.
    max_nodes
        The largest graph to try.
    population, generations
        Each generation tries ``population`` new specs, and the best ``population`` so far breed the next.
    held_out
        The share of each text's sentences (for letters, its words) that is held out.
    seed
        The same seed gives the same result.
    encoding
        The encoding of the files, or a mapping from name to encoding.
    progress
        Whether to show a progress bar.

    Returns
    -------
    SearchResult
        The best spec, the best n-gram model to set beside it, and every spec that was tried.

    Raises
    ------
    InputError
        If a text is too short, or the target does not name each text.
    OptionError
        If an argument is not allowed.

    See Also
    --------
    evaluate : Tests the result on other texts.

    References
    ----------
    Duh and Kirchhoff (2004), *Automatic Learning of Language Model Structure*.

    Examples
    --------
    >>> from relang.datasets import udhr
    >>> found = search(udhr(["cs"]), order=3, population=8, generations=3)
    >>> found.loss < found.baseline_loss
    True
    """
    goal = Objective(objective, target, held_out, seed)
    own = own_factors(factors)
    settings: dict[str, Any] = {
        "objective": objective,
        "order": (order := check_integer("order", order, 2, MAX_ORDER)),
        "tokenizer": tokenizer,
        "factors": own or None,
        "combinations": tuple(check_choice("combinations", name, COMBINATIONS) for name in as_tuple(combinations)),
        "max_nodes": check_integer("max_nodes", max_nodes, order, MAX_NODES),
        "population": check_integer("population", population, 2),
        "generations": check_integer("generations", generations, 0),
        "held_out": held_out,
        "seed": seed,
    }
    if not settings["combinations"]:
        raise OptionError(f"combinations= needs at least one of {', '.join(COMBINATIONS)}")
    alphabet = get_tokenizer(tokenizer).alphabet
    coarser = ALPHABETS[ALPHABETS.index(alphabet) + 1 :] if alphabet else ()
    candidates = own or {name: BUILT_IN[name] for name in coarser}
    # Coarser factors come first, which makes them the last to be dropped until the search says otherwise.
    space = SpecSpace(order, [*reversed(candidates), TOKEN], settings["combinations"], max_nodes, tokenizer, own)
    loss = goal.loss(read_texts(texts, tokenizer, encoding), candidates, order)
    trials = _Evolution(space, loss, seed).run(population, generations, progress)
    return SearchResult(trials, settings)


class _Trial(NamedTuple):
    loss: float
    generation: int
    spec: FactoredSpec
    genome: Ints


class _Evolution:
    def __init__(self, space: SpecSpace, loss: Callable[[FactoredSpec], float], seed: int) -> None:
        self._space = space
        self._loss = loss
        self._rng = np.random.default_rng(seed)
        self._trials: dict[Sequence[Any], _Trial] = {}

    def run(self, population: int, generations: int, progress: bool) -> list[_Trial]:
        """Every trial, best first."""
        ngrams = list(self._space.ngrams())
        with progress_bar(label="searching", show=progress, total=len(ngrams) + population * generations) as bar:
            for genome in ngrams:
                self._try_one([genome], 0)
                bar.update()
            for generation in range(1, generations + 1):
                best = self._ranked()[:population]
                bar.set_postfix_str(f"best {best[0].loss:.4f}", refresh=False)
                for _ in range(population):
                    self._try_one((self._child(best) for _ in range(_ATTEMPTS)), generation)
                    bar.update()
        return self._ranked()

    def _ranked(self) -> list[_Trial]:
        return sorted(self._trials.values(), key=lambda trial: (trial.loss, len(trial.spec.nodes)))

    def _child(self, best: list[_Trial]) -> Ints:
        """Cross the winners of two tournaments of three, and change a few genes."""
        first, second = (best[i].genome for i in self._rng.integers(len(best), size=(2, 3)).min(axis=1))
        return self._space.mutated(crossed(first, second, self._rng), self._rng.geometric(0.4), self._rng)

    def _try_one(self, genomes: Iterable[Ints], generation: int) -> None:
        """Measure the first genome that gives a new spec."""
        for genome in genomes:
            if (spec := self._space.spec(genome)) and spec.nodes not in self._trials:
                self._trials[spec.nodes] = _Trial(self._loss(spec), generation, spec, genome)
                return


def _history(trials: Sequence[_Trial]) -> pd.DataFrame:
    rows = [(loss, born, len(spec.nodes), spec.nodes[0].parents, spec) for loss, born, spec, _ in trials]
    return pd.DataFrame(rows, columns=["loss", "generation", "nodes", "parents", "spec"])
