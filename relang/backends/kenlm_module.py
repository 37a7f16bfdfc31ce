"""Scoring through the ``kenlm`` module, and KenLM's binary models, which only that module can read."""

from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from relang._util.programs import workspace
from relang._util.types import Floats, Ints
from relang.errors import BackendError, InputError
from relang.lm import BOS, EOS, Backoff, vocabulary_of
from relang.lm.arpa_reader import FLOOR, own_names
from relang.lm.backoff import NEVER
from relang.lm.model import SingleModel
from relang.text import Tokenizer

MISSING = (
    "the kenlm module is not installed: install relang's extra 'kenlm' (it needs a compiler, and Python below 3.13)"
)

_BINARY_MAGIC = b"mmap lm http://kheafield.com/code"


def installed() -> bool:
    return find_spec("kenlm") is not None


def is_binary(path: Path) -> bool:
    """Whether a file is a KenLM binary. Whatever keeps it from being read is the ARPA reader's to report."""
    try:
        with path.open("rb") as file:
            return path.is_file() and file.read(len(_BINARY_MAGIC)) == _BINARY_MAGIC
    except OSError:
        return False


class BinaryModel(SingleModel):
    """A model in KenLM's binary format. It scores, mixes and pickles like any other, but cannot be saved as ARPA."""

    def __init__(self, path: Path, tokenizer: Tokenizer) -> None:
        if not installed():
            raise BackendError(f"{path} is a KenLM binary, and {MISSING}")
        self._content = path.read_bytes()
        self._loaded = _load(path)
        # The file ends with its words, each followed by a NUL.
        start = self._content.rfind(b"<unk>\0")
        if start < 0:
            raise InputError(f"{path} does not hold its vocabulary: run build_binary again without -v")
        listed = self._content[start:].decode(errors="replace").rstrip("\0").split("\0")
        spellings = dict(zip(own_names(listed), listed, strict=True))
        super().__init__(vocabulary_of(spellings), self._loaded.order, tokenizer, "kenlm", {})
        self._spellings = _for_the_module([spellings.get(word, word) for word in self.words])

    def to_backoff(self) -> Backoff:
        raise BackendError("a KenLM binary cannot be listed as n-grams: load the ARPA file that it was built from")

    def _score_ids(self, ids: Ints) -> Floats:
        scores = _score(self._loaded, ids, self._spellings)
        # KenLM takes the ARPA format's zero, -99, literally, and gives -100 where a model has no <unk>.
        return np.where(scores < NEVER + 20, FLOOR, scores)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_loaded": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        with workspace() as folder:
            (folder / "model.binary").write_bytes(self._content)
            self._loaded = _load(folder / "model.binary")


def _for_the_module(words: Iterable[str]) -> Sequence[str]:
    """Words as the module can look them up: it would split one at a vertical tab or a form feed."""
    return ["<unk>" if "\v" in word or "\f" in word else word for word in words]


def _load(path: Path) -> Any:
    import kenlm

    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    config.load_method = kenlm.LoadMethod.READ  # Not mapped, so the file may change or go.
    try:
        return kenlm.Model(str(path), config)
    except (OSError, UnicodeError) as error:
        raise InputError(f"the kenlm module cannot load {path}: {error}") from error


def _score(loaded: Any, ids: Ints, words: Sequence[str]) -> Floats:
    names = np.array([f"{word} " for word in words], object)
    names[BOS], names[EOS] = "", "\n"
    scores, text = np.zeros(len(ids)), "".join(names[ids].tolist())
    tokens = chain.from_iterable(map(loaded.full_scores, text.split("\n")[:-1]))
    scores[ids != BOS] = np.fromiter(map(itemgetter(0), tokens), float)
    return scores
