"""From the table of a word list to the comparison of its concepts."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from relang._util.arrays import Numbering
from relang.phylogeny.words.comparison import Comparison
from relang.phylogeny.words.concepts import Concept
from relang.phylogeny.words.edit_distance import padded
from relang.phylogeny.words.sounds import SOUND_COSTS, classes_of, letters_of
from relang.phylogeny.words.stems import incidence

#: How much of a word is compared.
_MAX_SOUNDS = 10
_MAX_LETTERS = 12
#: Some lists give each word that nobody judged a set of its own. Of nine from Lexibank, one has 70% of its words alone
#: in a set, plain cognates among them, and the others at most 37%.
_MAX_ALONE = 0.5


def compare_forms(table: pd.DataFrame, names: Sequence[str], use_cognates: bool) -> Comparison:
    """Compare the words of `Wordlist.table` by their sound classes, their letters, and any cognate sets to be used."""
    table = table.assign(number=pd.Index(names).get_indexer(table["language"]), letters=_letters(table["segments"]))
    table["cognate_set"] = _judgements(table) if use_cognates and "cognate_set" in table else ""
    by_concept = table.sort_values(["number", "form"]).groupby("concept")
    return Comparison([_concept(label, rows, len(names)) for label, rows in by_concept], len(names), SOUND_COSTS)


def _judgements(table: pd.DataFrame) -> pd.Series:
    """Each word's cognate sets, without those that only stand in for a judgement that was never made."""
    sets = table["cognate_set"]
    is_alone = ~table.duplicated(["concept", "cognate_set"], keep=False) & ~sets.str.contains(" ")
    return sets.mask(is_alone, "") if is_alone[sets != ""].mean() > _MAX_ALONE else sets


def _letters(words: Iterable[str]) -> list[bytes]:
    """Each word with a byte for each letter. Past 255 letters, which no alphabet has, some share one."""
    spelled = ["".join(map(letters_of, segments.split())) for segments in words]
    numbers = {ord(letter): 1 + number % 255 for number, letter in enumerate(sorted(set("".join(spelled))))}
    return [word.translate(numbers).encode("latin-1") for word in spelled]


def _concept(label: str, rows: pd.DataFrame, size: int) -> Concept:
    words = [b"".join(map(classes_of, segments.split())) for segments in rows["segments"].tolist()]
    languages = rows["number"].to_numpy()
    has_word = (np.bincount(languages, minlength=size) > 0).astype(np.float32)
    set_ids = [ids.split() for ids in rows["cognate_set"].tolist()]
    sets = incidence(set_ids, Numbering()) if any(set_ids) else None
    symbols = padded(words, _MAX_SOUNDS)
    letters = padded(rows["letters"].tolist(), _MAX_LETTERS)
    return Concept(label, rows["form"].tolist(), symbols, languages, has_word, cognate_sets=sets, letters=letters)
