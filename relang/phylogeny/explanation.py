"""Why two languages are close: by n-gram and word for letter models, and by concept for word lists."""

from dataclasses import dataclass

import pandas as pd

from relang._util.result import notebook_view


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
        ngrams = " ".join(self.ngrams["ngram"][:8])
        words = " ".join(self.words["word"][:8])
        return f"<{self.names[0]} and {self.names[1]} gain {self.gain:.3f} bits: n-grams {ngrams}; words {words}>"

    def _repr_html_(self) -> str:
        heading = f"{self.names[0]} (first) and {self.names[1]} (second) gain {self.gain:.3f} bits"
        tables = "".join(
            table.to_html(index=False, float_format="{:.4f}".format) for table in (self.ngrams, self.words)
        )
        return notebook_view(heading, f'<div style="display:flex;gap:2em">{tables}</div>')


@dataclass(frozen=True, eq=False)
class WordExplanation:
    """Two languages' words for the concepts that do most to make them close.

    Attributes
    ----------
    names : tuple of str
    likeness : float
        How alike their words for the same concepts are: 1 if the same, and about 0 by chance.
    words : pandas.DataFrame
        The ``concept``; each language's word for it (``first`` and ``second``); the words' ``similarity``, from 0 to
        1; and the concept's part of the ``likeness``. The largest part is first.
    letter_share : float
        For translations, the share of their distance that comes from letter models: more where few words were found.
    """

    names: tuple[str, str]
    likeness: float
    words: pd.DataFrame
    letter_share: float = 0.0

    def _heading(self) -> str:
        share = f", and {self.letter_share:.0%} of their distance is from letters" if self.letter_share else ""
        return f"{self.names[0]} and {self.names[1]} have likeness {self.likeness:.3f} in their words{share}"

    def __repr__(self) -> str:
        pairs = self.words["first"][:8] + "/" + self.words["second"][:8]
        return f"<{self._heading()}: {' '.join(pairs)}>"

    def _repr_html_(self) -> str:
        return notebook_view(self._heading(), self.words.to_html(index=False, float_format="{:.4f}".format))


def explain_by_words(names: tuple[str, str], table: pd.DataFrame, n: int) -> WordExplanation:
    """The explanation with the ``n`` largest rows of `Comparison.by_concept`."""
    largest = table.sort_values(["likeness", "concept"], ascending=[False, True], ignore_index=True).head(n)
    return WordExplanation(names, float(table["likeness"].sum()), largest)
