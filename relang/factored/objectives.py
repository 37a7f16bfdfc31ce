"""What makes one structure better than another. Every objective is a loss: lower is better."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from relang._util.progress import progress_bar
from relang._util.types import Floats
from relang.errors import InputError, OptionError, check_choice, check_integer
from relang.factored.matrix import score_all
from relang.factored.model import read
from relang.factored.spec import Factor, FactoredSpec, check_spec
from relang.factored.windows import Codebook
from relang.lm.tokens import Encoded, vocabulary_of
from relang.text import TokenizerLike, get_tokenizer
from relang.text.reading import Encodings, Texts, encodings_by_name, name_of, named_corpora
from relang.trees import centred, match_leaves, read_tree

OBJECTIVES = ("held-out", "pooled", "target")


@dataclass(frozen=True)
class Objective:
    """The arguments that `evaluate` and `search` share."""

    name: str
    target: Any
    held_out: float
    seed: int

    def __post_init__(self) -> None:
        check_choice("objective", self.name, OBJECTIVES)
        check_integer("seed", self.seed, 0)
        if (self.name == "target") != (self.target is not None):
            raise OptionError("objective='target' and target= (a tree, or a DataFrame of distances) go together")
        if not isinstance(self.held_out, Real) or not 0 < self.held_out < 1:
            raise OptionError(f"held_out={self.held_out!r} is not allowed: give a share between 0 and 1, such as 0.1")

    def loss(
        self, texts: Mapping[str, Encoded], factors: Mapping[str, Factor], order: int, progress: bool = False
    ) -> Callable[[FactoredSpec], float]:
        """The loss on these texts, of any spec that stays within ``factors`` and ``order``."""
        codebook = Codebook(vocabulary_of(*(text.words for text in texts.values())), factors)
        size = len(codebook.words)
        texts = {name: text.with_words(codebook.words) for name, text in texts.items()}
        if self.name == "target":
            target = target_distances(self.target, list(texts))
            whole = [codebook.windows(text, order) for text in texts.values()]
            return lambda spec: disagreement(centred(score_all(spec, whole, whole, size, progress)), target)
        pairs = [[codebook.windows(part, order) for part in self._split(*item)] for item in texts.items()]
        if self.name == "pooled":
            training, dev = zip(*pairs, strict=True)
            return lambda spec: float(score_all(spec, training, dev, size, progress).mean())

        def held_out_loss(spec: FactoredSpec) -> float:
            shown = progress_bar(pairs, label="factored models", show=progress, unit="texts")
            return float(np.mean([score_all(spec, [rest], [dev], size) for rest, dev in shown]))

        return held_out_loss

    def _split(self, name: str, text: Encoded) -> tuple[Encoded, Encoded]:
        """A text without a random share of its sentences, and that share."""
        weights = text.sentence_weights()
        if (total := int(weights.sum())) < 2:
            raise InputError(f"the text {name!r} is too short to hold a part out")
        count = min(max(round(self.held_out * total), 1), total - 1)
        held = np.random.default_rng(self.seed).multivariate_hypergeometric(weights, count)
        return replace(text, weights=weights - held), replace(text, weights=held)


def evaluate(
    spec: FactoredSpec,
    texts: Texts | str,
    *,
    objective: str = "held-out",
    target: Any = None,
    held_out: float = 0.1,
    seed: int = 0,
    encoding: Encodings = None,
    progress: bool = True,
) -> float:
    """The loss of one spec, as `search` measures it. Use it to test a search's result on other texts.

    Parameters
    ----------
    spec
        The structure to measure.
    texts, objective, target, held_out, seed, encoding
        As for `search`.
    progress
        Whether to show a progress bar.

    Returns
    -------
    float
        Bits per token, or for ``objective="target"`` the share of the target's claims that are wrong.

    Raises
    ------
    InputError
        If a text is too short, or the target does not name each text.

    See Also
    --------
    search : Looks for the spec with the lowest loss.

    Examples
    --------
    >>> from relang.datasets import udhr
    >>> evaluate(FactoredSpec.ngram(3), udhr(["es", "pt", "cs", "sk"]), objective="target", target="((es,pt),(cs,sk));")
    0.0
    """
    goal = Objective(objective, target, held_out, seed)
    encoded = read_texts(texts, check_spec(spec).tokenizer, encoding)
    return goal.loss(encoded, spec.used_factors, spec.order, progress)(spec)


def read_texts(texts: Texts | str, tokenizer: TokenizerLike, encoding: Encodings) -> dict[str, Encoded]:
    """Encode texts in any form that `relang.cluster` takes, or one text."""
    corpora = named_corpora([texts] if isinstance(texts, str) else texts)
    chosen = get_tokenizer(tokenizer)
    encodings = encodings_by_name(encoding, corpora)
    return {name: read(text, chosen, encodings.get(name), f"the text {name!r}")[1] for name, text in corpora.items()}


def disagreement(distances: Floats, target: Floats) -> float:
    """Of the target's claims "A is closer to B than to C", the share that ``distances`` reverse. A tie counts half."""
    wrong = claims = 0.0
    for found, wanted in zip(distances, target, strict=True):
        nearer = wanted[:, None] < wanted
        claims += nearer.sum()
        wrong += (1 + np.sign(found[:, None] - found)[nearer]).sum() / 2
    return float(wrong / claims)


def target_distances(target: Any, labels: Sequence[str]) -> Floats:
    """The target's distances between some texts, with NaN on the diagonal and wherever it has no opinion."""
    if len(labels) < 4:
        raise InputError(f"objective='target' needs at least 4 texts, and there are {len(labels)}")
    table = (
        target.rename(index=name_of, columns=name_of)
        if isinstance(target, pd.DataFrame)
        else _tree_distances(target, labels)
    )
    for axis in table.axes:
        if wrong := [label for label in labels if (axis == label).sum() != 1]:
            raise InputError(f"target= must name each text once, which fails for {', '.join(map(repr, wrong[:5]))}")
    try:
        distances = table.loc[labels, labels].to_numpy(float, copy=True)
    except (TypeError, ValueError) as error:
        raise InputError(f"target= must hold numbers: {error}") from error
    np.fill_diagonal(distances, np.nan)
    if not (np.fmin.reduce(distances, axis=1) < np.fmax.reduce(distances, axis=1)).any():
        raise InputError("target= puts no text closer to one than to another: some of the texts must form a group")
    return distances


def _tree_distances(target: Any, labels: Sequence[str]) -> pd.DataFrame:
    """For each pair of the leaves in ``labels``, the size of the smallest clade that holds both."""
    tree = read_tree(target, "target=", None)
    nodes = match_leaves(labels, tree, "target=")
    # The groups of leaves just below each node. The last list is for the node -1, which joins several trees.
    parts: list[list[list[int]]] = [[] for _ in range(len(tree.parents) + 1)]
    for row, node in enumerate(nodes.values()):
        parts[node].append([row])
    distances = np.zeros((len(nodes), len(nodes)))
    for node in range(len(tree.parents) - 1, -2, -1):
        rows: list[int] = []
        for part in parts[node]:
            distances[np.ix_(rows, part)] = distances[np.ix_(part, rows)] = sum(map(len, parts[node]))
            rows += part
        if rows and node >= 0:
            parts[tree.parents[node]].append(rows)
    return pd.DataFrame(distances, list(nodes), list(nodes))
