"""Scores and significance for several systems on one test set."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from relang.errors import BackendError, InputError, OptionError, check_choice, check_integer
from relang.smt.bitext import Pairs, read_pairs
from relang.smt.system import System
from relang.text import Corpus, Parallel, read_lines

# sacrebleu's tokenizers that need no download and no further package.
_TOKENIZERS = ("13a", "intl", "char", "zh", "none")


def compare(
    systems: Mapping[str, System | Corpus],
    test: Parallel,
    *,
    baseline: str | None = None,
    lowercase: bool = False,
    tokenize: str = "13a",
    samples: int = 1000,
    seed: int = 12345,
    encoding: str | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """BLEU and chrF from sacrebleu, with its paired bootstrap test of each system against the baseline.

    Parameters
    ----------
    systems
        By name: a system, or its translation of the test set with one line for each source line.
    test
        The source sentences and their reference translations.
    baseline
        The name of the system that the others are tested against. The default is the first.
    lowercase
        Whether case is ignored.
    tokenize
        How BLEU splits words: ``"13a"``, ``"intl"``, ``"char"``, ``"zh"``, or ``"none"`` for tokenised text.
    samples, seed
        The number of resamplings, and their seed.
    encoding
        The encoding of files. The default is UTF-8.
    threads, progress
        As in `System.translate`.

    Returns
    -------
    pandas.DataFrame
        A row for each system: ``bleu``, ``bleu_gain``, ``bleu_p``, ``chrf``, ``chrf_gain``, ``chrf_p``. A small p-value
        says that the difference is real, whichever way it goes. ``attrs["signatures"]`` has sacrebleu's signatures.

    Raises
    ------
    InputError
        If a translation has another number of lines than the test set.
    BackendError
        If sacrebleu, the extra ``smt``, is not installed.

    See Also
    --------
    relang.smt.train : Trains a system.
    relang.compare : Compares language models.

    References
    ----------
    Koehn (2004), *Statistical Significance Tests for Machine Translation Evaluation*. Post (2018), *A Call for Clarity
    in Reporting BLEU Scores*.

    Examples
    --------
    >>> import relang
    >>> test = relang.Parallel(["The house is very small."], ["La casa es muy pequeña."])
    >>> compare({"a": ["La casa es muy chica."], "b": ["La casa es muy pequeña."]}, test)["bleu"].round(1).tolist()
    [53.7, 100.0]
    """
    try:
        from sacrebleu.metrics import BLEU, CHRF
        from sacrebleu.significance import PairedTest
    except ImportError as error:
        raise BackendError(
            """scoring translations needs sacrebleu: in relang's source folder, run pip install ".[smt]\""""
        ) from error

    if not isinstance(systems, Mapping) or not systems:
        raise OptionError("systems must be a mapping from names to systems or to their translations")
    baseline = next(iter(systems)) if baseline is None else baseline
    if baseline not in systems:
        raise OptionError(f"baseline={baseline!r} is not among the systems: {list(systems)}")
    check_choice("tokenize", tokenize, _TOKENIZERS)
    samples = check_integer("samples", samples, 1)
    seed = check_integer("seed", seed, 0)
    pairs = read_pairs(test, "test", encoding)

    names = [baseline, *(name for name in systems if name != baseline)]
    translations = {name: _translation(name, systems[name], pairs, encoding, threads, progress) for name in names}
    # A line that is blank everywhere adds nothing to a score, and would only thin out the resampled test sets.
    columns = [[reference for _, reference in pairs], *translations.values()]
    rows = [row for row in zip(*columns, strict=True) if any(map(str.strip, row))]
    references, *outputs = zip(*rows, strict=True)

    # A metric that is given the references counts their n-grams once, for all the systems.
    shared: dict[str, Any] = {"lowercase": lowercase, "references": [references]}
    metrics = {"bleu": BLEU(tokenize=tokenize, force=True, **shared), "chrf": CHRF(**shared)}
    paired = PairedTest(list(zip(map(str, names), outputs, strict=True)), metrics, None, "bs", samples)
    # sacrebleu takes a seed only from the environment, and reads the number 0 as no seed.
    paired._seed = np.random.SeedSequence(seed)  # type: ignore[assignment]
    results: Any
    signatures, results = paired()
    table = pd.DataFrame(index=pd.Index(names, name="system", tupleize_cols=False))
    table.attrs["signatures"] = {}
    for column, (metric, signature) in zip(metrics, signatures.items(), strict=True):
        scores = np.array([result.score for result in results[metric]])
        p_values = np.array([result.p_value for result in results[metric]], float)
        # sacrebleu counts the resamplings that differ by strictly more, which makes a tie look significant.
        p_values[1:][scores[1:] == scores[0]] = 1
        table[column] = scores
        table[f"{column}_gain"] = scores - scores[0]
        table[f"{column}_p"] = p_values
        signature.update("seed", seed)
        table.attrs["signatures"][column] = str(signature)
    return table.loc[list(systems)]


def _translation(
    name: str, system: System | Corpus, pairs: Pairs, encoding: str | None, threads: int | None, progress: bool
) -> list[str]:
    """A line for each test pair. Blank lines at the end of either file do not count."""
    if isinstance(system, System):
        return system.translate([source for source, _ in pairs], threads=threads, progress=progress)
    lines = list(read_lines(system, encoding, aligned=True))
    untranslated = [reference for _, reference in pairs[len(lines) :]]
    if any(map(str.strip, [*untranslated, *lines[len(pairs) :]])):
        raise InputError(f"the translation {name!r} has {len(lines)} lines, but test has {len(pairs)}")
    return lines[: len(pairs)] + [""] * len(untranslated)
