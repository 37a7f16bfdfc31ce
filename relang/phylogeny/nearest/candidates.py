"""The texts that `nearest` ranks, with their letter models in each spelling."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial

import numpy as np

from relang.backends import BackendLike, choose_trainer
from relang.datasets import udhr
from relang.phylogeny.letters import Sample, TrainedTexts, respelled
from relang.phylogeny.nearest.cache import cached_arrays
from relang.phylogeny.nearest.model_bank import ModelBank
from relang.phylogeny.nearest.spellings import read_text, spelled

#: It names the language of about 1% more sentences than Witten-Bell, which `cluster` uses.
SMOOTHING = "kneser-ney"


class CandidateTexts:
    """Some texts, which are read and trained on only when their models in a spelling are first needed.

    With a ``cache_name``, the models are kept on disk for later processes.
    """

    def __init__(
        self, read: Callable[[], Sequence[Sample]], order: int, backend: BackendLike, cache_name: str | None = None
    ) -> None:
        self._read = read
        self._order = order
        self._backend = backend
        self._cache_name = cache_name
        self._banks: dict[str, ModelBank] = {}

    def bank(self, spelling: str, progress: bool) -> ModelBank:
        """The models of the texts in a spelling."""
        if spelling not in self._banks:
            train = partial(self._train, spelling, progress)
            if self._cache_name is None:
                self._banks[spelling] = train()
            else:
                arrays = cached_arrays(f"{self._cache_name}-{spelling}", lambda: train().to_arrays())
                self._banks[spelling] = ModelBank.from_arrays(arrays)
        return self._banks[spelling]

    @cached_property
    def _samples(self) -> Sequence[Sample]:
        return self._read()

    def _train(self, spelling: str, progress: bool) -> ModelBank:
        as_written = [sample.without_names() for sample in self._samples]
        texts = [respelled(text, spelled(text, spelling)) for text in as_written]
        trainer = choose_trainer(self._backend, self._order, SMOOTHING, many=True)
        scripts = np.array([sample.script for sample in self._samples])
        return ModelBank.of(TrainedTexts(texts, self._order, SMOOTHING, trainer, progress), scripts)


@lru_cache(maxsize=3)
def bundled(step: int, order: int, backend: BackendLike) -> CandidateTexts:
    """Every ``step``-th bundled text. A toolkit's models are not cached, since the toolkit may change."""
    cache_name = f"udhr-every{step}-order{order}" if backend == "builtin" else None
    return CandidateTexts(lambda: list(map(read_text, [*udhr("all").values()][::step])), order, backend, cache_name)
