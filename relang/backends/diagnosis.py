"""A check of the installed toolkits against the built-in estimator."""

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from relang._util.types import Floats
from relang.backends import kenlm_module
from relang.backends.base import BuiltIn, CorpusScorer, Mixer, Trainer
from relang.backends.choice import BACKENDS
from relang.backends.srilm import SRILM
from relang.datasets import udhr
from relang.errors import RelangError
from relang.files import find_program
from relang.lm import mix
from relang.lm.ngrams import SMOOTHINGS
from relang.lm.tokens import BOS, Encoded, encode
from relang.text import PRETOKENIZED, get_tokenizer

if TYPE_CHECKING:
    import pandas as pd

#: Backends agree if their perplexities differ by no more than this share.
TOLERANCE = 0.001
#: How many of the bundled texts make the large corpus, of about 200,000 tokens. SRILM may treat unigrams differently
#: on large text, so a small one does not show everything.
LARGE_CORPUS_TEXTS = 140


def check() -> "pd.DataFrame":
    """Show which toolkits are installed, and whether they give the built-in estimator's results.

    Each trains word models with every smoothing method that it has, on a small text and on one of about 200,000 tokens.
    If it can, it also scores with the small models and mixes them. The test text has unknown words.

    Returns
    -------
    DataFrame
        A row per backend: ``installed``; ``agrees``; ``difference``, the largest relative difference in perplexity;
        and ``details``, which has the program's place, how to install it, or the error.

    See Also
    --------
    SRILM : Further flags for SRILM's programs.

    Examples
    --------
    >>> bool(check().loc["builtin", "agrees"])
    True
    """
    import pandas as pd

    trials = _Trials()
    rows = [_row(make(), trials) for make in BACKENDS.values()]
    return pd.DataFrame(rows, index=pd.Index(list(BACKENDS), name="backend")).astype({"agrees": "boolean"})


class _Trials:
    """The texts that backends are tried on, and the built-in backend's results."""

    def __init__(self) -> None:
        texts = list(udhr("all").values())
        self._small = _split(udhr(["eng"])["eng"])
        self._large = _split("\n".join(texts[:: len(texts) // LARGE_CORPUS_TEXTS]))
        self._expected = cache(lambda smoothings: self._perplexities(BuiltIn(), smoothings))

    def difference(self, backend: Trainer) -> float:
        """The largest relative difference between a backend's perplexities and the built-in one's."""
        smoothings = tuple(smoothing for smoothing in SMOOTHINGS if not backend.why_not_train(3, smoothing))
        expected = self._expected(smoothings)
        found = expected if isinstance(backend, BuiltIn) else self._perplexities(backend, smoothings)
        return float(np.abs(found / expected - 1).max())

    def _perplexities(self, backend: Trainer, smoothings: tuple[str, ...]) -> Floats:
        scorer = backend if isinstance(backend, CorpusScorer) and not backend.why_not_score() else None
        mixer = backend if isinstance(backend, Mixer) and not backend.why_not_mix() else BuiltIn()
        training, test = self._small
        models = [backend.estimate(training, order, smoothing) for smoothing in smoothings for order in (2, 3)]
        scorers = [scorer.scorer(model) if scorer else model.score for model in models]
        scores = np.array([score(test.ids)[test.ids != BOS] for score in scorers])
        rows = [*scores, mix(scores, mixer.mixture_weights(scores))]
        training, test = self._large
        rows += [backend.estimate(training, 2, smoothing).score(test.ids)[test.ids != BOS] for smoothing in smoothings]
        return 10 ** -np.array([row.mean() for row in rows])


def _split(text: str) -> tuple[Encoded, Encoded]:
    """Four lines in five to train on, and the fifth to test on, in the words of the first."""
    lines = text.splitlines()
    tokenizer = get_tokenizer(PRETOKENIZED)
    training = encode([line for number, line in enumerate(lines) if number % 5], tokenizer)
    return training, encode(lines[::5], tokenizer).with_words(training.words)


def _row(backend: Trainer, trials: _Trials) -> dict[str, Any]:
    missing = backend.why_not_train(3, "kneser-ney")
    row: dict[str, Any] = {"installed": not missing, "agrees": None, "difference": np.nan}
    details = missing or _place(backend)
    if not missing:
        try:
            difference = trials.difference(backend)
            row |= {"agrees": difference <= TOLERANCE, "difference": difference}
        except RelangError as error:
            row["agrees"] = False
            details = str(error)
    return row | {"details": "; ".join(filter(None, [details, *_missing_parts(backend, bool(missing))]))}


def _place(backend: Trainer) -> str:
    return str({"srilm": SRILM.find("ngram-count"), "kenlm": find_program("lmplz")}.get(backend.name, "in process"))


def _missing_parts(backend: Trainer, cannot_train: bool) -> list[str | None]:
    """What else of a toolkit is missing, beside its trainer."""
    if backend.name == "kenlm" and not kenlm_module.installed():
        return [kenlm_module.MISSING]
    if isinstance(backend, SRILM) and not cannot_train:
        return [backend.why_not_score(), backend.why_not_mix()]
    return []
