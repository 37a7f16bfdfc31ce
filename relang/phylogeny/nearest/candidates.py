"""The texts that `nearest` ranks, with their letter models in each spelling."""

from collections.abc import Collection, Mapping
from functools import lru_cache

import numpy as np

from relang.backends import BackendLike, choose_trainer
from relang.datasets import udhr, udhr_languages
from relang.phylogeny.letters.consonants import consonant_classes, respelled
from relang.phylogeny.letters.samples import Sample, read_sample
from relang.phylogeny.letters.training import TrainedTexts
from relang.phylogeny.nearest.model_bank import ModelBank
from relang.text import DEFAULT_ORTHOGRAPHY, Corpus, spell_all

#: The spelling in which the texts are read. The others, an alphabet or ``CONSONANTS``, are derived from it.
AS_WRITTEN = "orthography"
CONSONANTS = "consonants"
#: It names the language of about 1% more sentences than Witten-Bell, which `cluster` uses.
SMOOTHING = "kneser-ney"


def as_written(text: Corpus, encoding: str | None = None, role: str = "the text") -> Sample:
    """Read a text. A sentence is too short to learn an orthography from, so all texts are read by the same rules."""
    return read_sample(text, AS_WRITTEN, encoding, role, DEFAULT_ORTHOGRAPHY)


def spelled(words: Collection[str], spelling: str) -> list[str]:
    """Words in an alphabet, or in consonant classes."""
    if spelling == CONSONANTS:
        return consonant_classes(spelled(words, "plain"))
    return spell_all(list(words), spelling)


class Candidates:
    """Some texts, whose models in a spelling are trained when they are first needed."""

    def __init__(self, samples: Mapping[str, Sample], order: int, backend: BackendLike) -> None:
        self.names = list(samples)
        self.scripts = np.array([sample.script for sample in samples.values()])
        self._texts = [sample.without_names() for sample in samples.values()]
        self._order, self._trainer = order, choose_trainer(backend, order, SMOOTHING, many=True)
        self._banks: dict[str, ModelBank] = {}

    def bank(self, spelling: str, progress: bool) -> ModelBank:
        """The models of the texts in a spelling."""
        if spelling not in self._banks:
            texts = [respelled(text, spelled(text, spelling)) for text in self._texts]
            self._banks[spelling] = ModelBank(TrainedTexts(texts, self._order, SMOOTHING, self._trainer, progress))
        return self._banks[spelling]


@lru_cache(maxsize=2)
def bundled(step: int, order: int, backend: BackendLike) -> Candidates:
    """Every ``step``-th bundled text."""
    texts = udhr(udhr_languages()["code"][::step])
    return Candidates({code: as_written(text) for code, text in texts.items()}, order, backend)
