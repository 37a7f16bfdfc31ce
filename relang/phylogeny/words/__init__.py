"""Comparing languages by their words for the same concepts.

- Word lists: `wordlist`, read by `tables` and `cldf`. `forms` makes its concepts, and `gaps` allows for missing words.
- Translations: `aligned` recognises them, `stems` and `extraction` find their words, and `strata` sets loans aside.
- Comparing: `sounds` and `edit_distance` for two words, `concepts` for one meaning, `comparison` for two languages.
"""

from relang.phylogeny.words.aligned import MAX_LINES, aligned_lines, all_lines, outline, shared_verses
from relang.phylogeny.words.comparison import Comparison
from relang.phylogeny.words.extraction import extract
from relang.phylogeny.words.forms import compare_forms
from relang.phylogeny.words.gaps import MIN_SHARED, with_gaps_filled
from relang.phylogeny.words.stems import StemIndex, index_stems
from relang.phylogeny.words.strata import Strata, stratified
from relang.phylogeny.words.wordlist import Wordlist

__all__ = [
    "MAX_LINES",
    "MIN_SHARED",
    "Comparison",
    "StemIndex",
    "Strata",
    "Wordlist",
    "aligned_lines",
    "all_lines",
    "compare_forms",
    "extract",
    "index_stems",
    "outline",
    "shared_verses",
    "stratified",
    "with_gaps_filled",
]
