"""From the table of a word list to the comparison of its concepts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from relang._util.arrays import Numbering
from relang.phylogeny.words.comparison import Comparison
from relang.phylogeny.words.concepts import Concept
from relang.phylogeny.words.edit_distance import padded
from relang.phylogeny.words.sounds import SOUND_COSTS, classes_of
from relang.phylogeny.words.stems import incidence

#: The sounds of a word that are compared.
_MAX_SOUNDS = 10


def compare_forms(table: pd.DataFrame, names: Sequence[str], use_cognates: bool) -> Comparison:
    """Compare the words of `Wordlist.table` by their sound classes, and by any cognate sets that are to be used."""
    table = table.assign(number=pd.Index(names).get_indexer(table["language"]))
    if not use_cognates or "cognate_set" not in table:
        table = table.assign(cognate_set="")
    by_concept = table.sort_values(["number", "form"]).groupby("concept")
    return Comparison([_concept(label, rows, len(names)) for label, rows in by_concept], len(names), SOUND_COSTS)


def _concept(label: str, rows: pd.DataFrame, size: int) -> Concept:
    words = [b"".join(map(classes_of, segments.split())) for segments in rows["segments"].tolist()]
    languages = rows["number"].to_numpy()
    has_word = (np.bincount(languages, minlength=size) > 0).astype(np.float32)
    set_ids = [ids.split() for ids in rows["cognate_set"].tolist()]
    sets = incidence(set_ids, Numbering()) if any(set_ids) else None
    return Concept(label, rows["form"].tolist(), padded(words, _MAX_SOUNDS), languages, has_word, cognate_sets=sets)
