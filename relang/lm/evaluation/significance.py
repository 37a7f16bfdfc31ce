"""Whether one model beats another beyond chance, by paired resampling of the test lines."""

from typing import Any, NamedTuple

import numpy as np

from relang._util.types import Floats, Ints

#: With this many resamples, a p-value near 0.05 varies by 0.005 from seed to seed.
_RESAMPLES = 1999
#: A longer text is resampled in this many runs of consecutive lines, which bounds the time and the memory.
_MAX_RUNS = 1000
#: The share of test texts whose interval is to hold the true gain.
_CONFIDENCE = 0.95
#: A difference in log10 probability per word that is no more than rounding.
_ROUNDING = 1e-9


class Gain(NamedTuple):
    """A fall in perplexity in percent, with its 95% interval, and the two-sided p-value against no change."""

    gain: float
    low: float
    high: float
    p_value: float


def paired_gain(baseline_costs: Floats, costs: Floats, words: Ints, seed: int = 0) -> Gain:
    """A model's gain on a baseline, from each line's cost under both, as -log10 probability, and its number of words.

    It is the symmetric bootstrap-t of the cost saved per word. Unlike plain percentiles, that stays honest on ten
    lines. One line shows no spread, and gives NaN.

    Examples
    --------
    >>> words = np.array([4, 6, 5, 5, 3, 7])
    >>> result = paired_gain(2.0 * words, np.array([6.9, 10.1, 8.4, 8.7, 5.0, 11.9]), words)
    >>> round(result.gain), result.low > 0, result.p_value < 0.05
    (50, True, True)
    """
    filled = words > 0
    runs = min(int(filled.sum()), _MAX_RUNS)
    run_of_line = np.linspace(0, runs, filled.sum(), endpoint=False).astype(int)
    saved: Any = np.bincount(run_of_line, (baseline_costs - costs)[filled])
    sizes: Any = np.bincount(run_of_line, words[filled])
    per_word, error = map(float, _ratio_and_error(saved, sizes))
    if error < _ROUNDING:
        if abs(per_word) < _ROUNDING:
            return Gain(0.0, 0.0, 0.0, 1.0)
        return Gain(_percent(per_word), np.nan, np.nan, np.nan)

    drawn = np.random.default_rng(seed).integers(runs, size=(_RESAMPLES, runs))
    drawn_per_word, drawn_errors = _ratio_and_error(saved[drawn], sizes[drawn])
    t_values = np.abs(drawn_per_word - per_word) / drawn_errors.clip(_ROUNDING)
    margin = error * np.sort(t_values)[round(_CONFIDENCE * (_RESAMPLES + 1)) - 1]
    p_value = (1 + np.count_nonzero(t_values >= abs(per_word) / error)) / (_RESAMPLES + 1)
    return Gain(_percent(per_word), _percent(per_word - margin), _percent(per_word + margin), float(p_value))


def _ratio_and_error(saved: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """Along the last axis, the ratio of the sums and its standard error."""
    total = sizes.sum(axis=-1)
    ratio = saved.sum(axis=-1) / total
    residuals = saved - ratio[..., None] * sizes
    return ratio, np.sqrt(np.einsum("...i,...i", residuals, residuals)) / total


def _percent(saved_per_word: float) -> float:
    with np.errstate(over="ignore"):
        return float(100 * (1 - np.power(10.0, -saved_per_word)))
