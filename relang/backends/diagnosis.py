"""A check of the installed toolkits against the built-in estimator."""

from typing import Any

import numpy as np
import pandas as pd

from relang._util.programs import find_program
from relang.backends import kenlm_module
from relang.backends.base import BuiltIn
from relang.backends.choice import BACKENDS, choose_mixer, choose_scorer
from relang.backends.srilm import SRILM
from relang.datasets import udhr
from relang.errors import RelangError
from relang.lm import SMOOTHINGS, NgramModel, encode
from relang.lm.mixing import mix
from relang.lm.scoring import perplexity
from relang.text import get_tokenizer

#: Backends agree if their perplexities differ by no more than this share.
TOLERANCE = 0.001


def check() -> pd.DataFrame:
    """Show what is installed, and whether it gives the built-in estimator's results.

    Each installed backend trains and scores a small word model with every smoothing that it has, and mixes them.

    Returns
    -------
    DataFrame
        A row per backend: ``installed``; ``agrees``; ``difference``, the largest relative difference in perplexity;
        and ``details``, which has the program's place, how to install it, or the error.

    Examples
    --------
    >>> bool(check().loc["builtin", "agrees"])
    True
    """
    rows = [_row(make()) for make in BACKENDS.values()]
    return pd.DataFrame(rows, index=pd.Index(list(BACKENDS), name="backend")).astype({"agrees": "boolean"})


def _row(backend: Any) -> dict[str, Any]:
    missing = backend.missing()
    row: dict[str, Any] = {"installed": not missing, "agrees": None, "difference": np.nan}
    row["details"] = missing or _place(backend)
    if not missing:
        smoothings = [smoothing for smoothing in SMOOTHINGS if backend.why_not_train(3, smoothing) is None]
        try:
            difference = np.abs(_perplexities(backend, smoothings) / _perplexities(BuiltIn(), smoothings) - 1).max()
            row |= {"agrees": difference <= TOLERANCE, "difference": difference}
        except RelangError as error:
            row |= {"agrees": False, "details": str(error)}
    if backend.name == "kenlm":
        row["details"] += f"; {'the module scores' if kenlm_module.installed() else kenlm_module.MISSING}"
    return row


def _place(backend: Any) -> str:
    return str({"srilm": SRILM.find("ngram-count"), "kenlm": find_program("lmplz")}.get(backend.name, "in process"))


def _perplexities(backend: Any, smoothings: list[str]) -> Any:
    lines = next(iter(udhr(["eng"]).values())).splitlines()
    held_out, rest = lines[::5], [line for number, line in enumerate(lines) if number % 5]
    words = get_tokenizer("words")
    training, text = encode(rest, words), encode(held_out, words)
    tables = [backend.estimate(training, order, smoothing) for smoothing in smoothings for order in (2, 3)]
    models = [NgramModel(table, words, scorer=choose_scorer(backend)(table)) for table in tables]
    scores = np.array([model.log10_probs(text)[text.predicted] for model in models])
    scores = np.vstack([scores, mix(scores, choose_mixer(backend).mixture_weights(scores))])
    return perplexity(scores.sum(axis=1), scores.shape[1])
