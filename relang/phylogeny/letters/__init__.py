"""Distances between texts by n-gram models of their letters.

- ``samples`` reads a text as a bag of words, without its ``markup``. ``letter_models`` leads from those to distances.
- ``ngrams`` puts the n-grams of all texts on one table, and ``training`` gives each text a model on it.
- ``gain`` is the default measure. ``consonants``, ``international`` and ``corrections`` make a distance of it.
- ``perplexity`` scores every text under every model, and ``merging`` builds the paper's tree from that.
- ``composition`` tells whether two texts are more alike than chance.
"""

from relang.phylogeny.letters.composition import trigram_correlations
from relang.phylogeny.letters.consonants import consonant_classes, respelled
from relang.phylogeny.letters.gain import bits_saved
from relang.phylogeny.letters.letter_models import LetterModels
from relang.phylogeny.letters.markup import without_markup
from relang.phylogeny.letters.options import LetterOptions
from relang.phylogeny.letters.samples import ABJADS, Sample, line_samples, read_sample, sample_of
from relang.phylogeny.letters.training import TrainedTexts

__all__ = [
    "ABJADS",
    "LetterModels",
    "LetterOptions",
    "Sample",
    "TrainedTexts",
    "bits_saved",
    "consonant_classes",
    "line_samples",
    "read_sample",
    "respelled",
    "sample_of",
    "trigram_correlations",
    "without_markup",
]
