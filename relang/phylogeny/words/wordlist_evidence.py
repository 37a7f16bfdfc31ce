"""The evidence of a word list."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from relang._util.types import Floats
from relang.errors import InputError, OptionError
from relang.phylogeny.evidence import Evidence
from relang.phylogeny.explanation import WordExplanation, explain_by_words
from relang.phylogeny.families import JoinMeans
from relang.phylogeny.letters.letter_models import Separation
from relang.phylogeny.settings import Settings
from relang.phylogeny.words.comparison import Comparison, Concept, padded
from relang.phylogeny.words.sounds import SOUND_COSTS, classes_of
from relang.phylogeny.words.wordlist import Wordlist
from relang.trees import Dendrogram, join

#: Two groups are kin if their likeness is this many standard errors above chance, and above a level that nursery words
#: and wandering loans reach. Across four Lexibank lists of different families, that is about 0.02.
MIN_STANDARD_ERRORS = 2.5
MIN_LIKENESS = 0.03

#: The sounds of a word that are compared.
_MAX_SOUNDS = 10
#: A pair with fewer concepts in common is judged through a third language, if one has this many with each.
_MIN_SHARED = 10


class WordlistEvidence(Evidence):
    """Languages compared concept by concept, on the sound classes of their words."""

    kind, unit = "wordlist", "1 - likeness"

    def __init__(self, wordlist: Wordlist, settings: Settings, progress: bool) -> None:
        super().__init__(sorted(wordlist.languages.index), settings, progress)
        self._wordlist = wordlist
        table = wordlist.table.assign(number=pd.Index(self.names).get_indexer(wordlist.table["language"]))
        concepts = table.sort_values(["number", "form"]).groupby("concept")
        self._comparison = Comparison([self._concept(*one) for one in concepts], len(self.names), SOUND_COSTS)

    def _concept(self, label: str, rows: pd.DataFrame) -> Concept:
        words = [b"".join(map(classes_of, segments.split())) for segments in rows["segments"]]
        languages = rows["number"].to_numpy()
        has_word = (np.bincount(languages, minlength=len(self.names)) > 0).astype(np.float32)
        return Concept(label, rows["form"].tolist(), padded(words, _MAX_SOUNDS), languages, has_word)

    @cached_property
    def separation(self) -> Separation:
        distances = self._distances(self._comparison.likeness)
        return Separation(distances, distances)

    def _distances(self, likeness: Floats) -> Floats:
        """Where a pair has too few concepts in common, it is as alike as the best chain through a third language."""
        shared = self._comparison.weights
        reliable = np.where(shared >= _MIN_SHARED, likeness, -np.inf)
        filled = np.where(shared > 0, likeness, -np.inf)
        for language in np.flatnonzero((shared < _MIN_SHARED).any(axis=1)):
            others = np.flatnonzero(shared[language] < _MIN_SHARED)
            chains = np.minimum(reliable[language], reliable[others]).max(axis=1)
            filled[language, others] = np.where(np.isfinite(chains), chains, filled[language, others])
        if not np.isfinite(filled).all():
            first, second = (self.names[i] for i in np.argwhere(~np.isfinite(filled))[0])
            raise InputError(
                f"{first!r} and {second!r} have no concept in common: give a concept the same name in every language, "
                "or leave out languages with only a few words"
            )
        return (1 - filled).clip(0).round(6) * (1 - np.eye(len(filled)))

    def resampled_trees(self, rounds: int, random: np.random.Generator) -> Iterator[Dendrogram]:
        for likeness in self._comparison.resampled(rounds, random):
            yield join(self._distances(likeness), self.settings.method)

    def kinship(self, tree: Dendrogram) -> Floats:
        means = JoinMeans(tree, self._comparison.weights)
        errors = self._comparison.standard_errors(means)
        return means(self._comparison.likeness) / np.maximum(MIN_STANDARD_ERRORS * errors, MIN_LIKENESS)

    def explain(self, first: int, second: int, n: int) -> WordExplanation:
        return explain_by_words((self.names[first], self.names[second]), self._comparison.rows(first, second), n)

    def cross_entropies(self) -> Floats:
        raise OptionError("a word list is compared without letter models, so it has no perplexities: see .distances")

    def wordlist(self) -> Wordlist:
        return self._wordlist
