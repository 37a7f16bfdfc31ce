"""Why two texts are close: their gain, split up by n-gram and by word."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from relang._util.result import notebook_view
from relang._util.types import Floats
from relang.phylogeny.fitting import Fit


@dataclass(frozen=True, eq=False)
class Explanation:
    """What two texts have in common and the other texts do not.

    Attributes
    ----------
    names : tuple of str
    gain : float
        The bits per token that each text's model saves on the other text, over the background; the mean of the two.
    ngrams, words : pandas.DataFrame
        The ``ngram`` or ``word``, the part of ``gain`` that is due to it, and its count in each text (``first`` and
        ``second``); the largest part first. They are spelled in the clustering's alphabet, with ``_`` for the edge of
        a word. A word that only one text has is one that the other's model could well have produced.
    """

    names: tuple[str, str]
    gain: float
    ngrams: pd.DataFrame
    words: pd.DataFrame

    def __repr__(self) -> str:
        ngrams, words = " ".join(self.ngrams["ngram"][:8]), " ".join(self.words["word"][:8])
        return f"<{self.names[0]} and {self.names[1]} gain {self.gain:.3f} bits: n-grams {ngrams}; words {words}>"

    def _repr_html_(self) -> str:
        heading = f"{self.names[0]} (first) and {self.names[1]} (second) gain {self.gain:.3f} bits"
        tables = "".join(
            table.to_html(index=False, float_format="{:.4f}".format) for table in (self.ngrams, self.words)
        )
        return notebook_view(heading, f'<div style="display:flex;gap:2em">{tables}</div>')


def explain(fit: Fit, pair: tuple[int, int], names: tuple[str, str], n: int) -> Explanation:
    gain = fit.gain
    frequencies = gain.table.frequencies([fit.texts[i] for i in pair]).toarray()
    events = gain.table.events[:, gain.columns]
    counts = frequencies @ events
    # Row by row: each text's tokens under the other's model.
    parts = gain.weights[list(pair)].toarray() * [gain.per_token(fit.models[i]) for i in reversed(pair)] / 2
    per_token = np.divide(parts, counts, out=np.zeros_like(parts), where=counts > 0)
    ngrams = _largest(parts.sum(axis=0), counts, n)
    words = _largest((frequencies * (per_token @ events.T)).sum(axis=0), frequencies, n)
    ngrams.insert(0, "ngram", [gain.table.spell(column) for column in gain.columns[ngrams.index]])
    words.insert(0, "word", [gain.table.types[i] for i in words.index])
    return Explanation(names, float(parts.sum()), ngrams.reset_index(drop=True), words.reset_index(drop=True))


def _largest(parts: Floats, counts: Floats, n: int) -> pd.DataFrame:
    table = pd.DataFrame({"gain": parts, "first": counts[0].astype(int), "second": counts[1].astype(int)})
    return table[counts.any(axis=0)].sort_values("gain", ascending=False, kind="stable").head(n)
