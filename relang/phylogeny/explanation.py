"""Why two texts are close: their gain, split up by n-gram and by word."""

from dataclasses import dataclass

import pandas as pd

from relang._util.result import notebook_view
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
    return Explanation(names, *fit.shared(pair, n))
