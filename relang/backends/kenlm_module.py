"""KenLM's binary models, which are read and scored by the ``kenlm`` module."""

import struct
from importlib.util import find_spec
from itertools import chain, pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from relang._util.types import Floats, Ints
from relang.errors import BackendError, InputError
from relang.files import workspace
from relang.lm import SingleModel
from relang.lm.formats import FLOOR, Metadata, read_words, split_metadata
from relang.lm.ngrams import NEVER, Backoff
from relang.lm.tokens import BOS, SPECIALS, UNK
from relang.text import TokenizerLike
from relang.text.reading import unreadable

__all__ = ["BinaryModel", "is_binary"]

MISSING = (
    "the kenlm module is not installed: install relang's extra 'kenlm' (it needs a compiler, and Python below 3.13)"
)

# From KenLM's lm/binary_format.cc. The counts of n-grams follow a header of 88 bytes and parameters of 20.
_MAGIC = b"mmap lm http://kheafield.com/code format version"
_COUNTS_OFFSET = 108


def installed() -> bool:
    return find_spec("kenlm") is not None


def is_binary(path: Path) -> bool:
    """Whether a file is a KenLM binary. Whatever keeps it from being read is the other readers' to report."""
    try:
        if not path.is_file():  # What is read from a pipe is gone.
            return False
        with path.open("rb") as file:
            return file.read(len(_MAGIC)) == _MAGIC
    except OSError:
        return False


class BinaryModel(SingleModel):
    """A model in KenLM's binary format. It scores, predicts, mixes and pickles, but cannot be pruned or saved.

    The format holds hashes of the n-grams, which cannot be listed again.
    """

    scores_fragments = True

    def __init__(self, path: Path, tokenizer: TokenizerLike | None, encoding: str | None) -> None:
        if not installed():
            raise BackendError(f"{path} is a KenLM binary, and {MISSING}")
        try:
            self._content = path.read_bytes()
        except OSError as error:
            raise unreadable(path, error) from error
        self._loaded = _load(path)
        listed, data = split_metadata(_listed_words(self._content, path), path, self._content)
        decoded = _decoded(listed, None if data else encoding, path)
        names, words = read_words(decoded, data)
        spellings = dict(zip(names, listed, strict=True))
        metadata = Metadata.from_data(data, words, tokenizer, path)
        order = 1 if metadata.settings.get("order") == 1 else self._loaded.order  # It was saved with no bigrams.
        super().__init__(words, order, metadata.tokenizer, metadata.backend, metadata.settings, metadata.version)
        self._take_word_facts(metadata)
        self._spellings = np.array([_for_the_module(spellings.get(word, word.encode())) for word in words], object)

    def to_backoff(self) -> Backoff:
        raise BackendError("a KenLM binary cannot be listed as n-grams: use the same model as an ARPA or .relang file")

    def _score_ids(self, ids: Ints) -> Floats:
        words = self._spellings[ids].tolist()
        predicted = ids != BOS
        starts = np.flatnonzero(~predicted).tolist()
        before_first = (starts or [len(ids)])[0]
        tokens = chain(
            self._loaded.full_scores(b" ".join(words[:before_first]), bos=False, eos=False),
            chain.from_iterable(
                self._loaded.full_scores(b" ".join(words[start + 1 : end]), bos=True, eos=False)
                for start, end in pairwise([*starts, len(ids)])
            ),
        )
        scores = np.zeros(len(ids))
        scores[predicted] = np.fromiter(map(itemgetter(0), tokens), float)
        # KenLM takes the ARPA format's zero, -99, literally, and gives -100 where a model has no <unk>.
        return np.where(scores < NEVER + 20, FLOOR, scores)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_loaded": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if not installed():
            raise BackendError(f"the model is a KenLM binary, and {MISSING}")
        with workspace() as folder:
            (folder / "model.binary").write_bytes(self._content)
            self._loaded = _load(folder / "model.binary")


def _listed_words(content: bytes, path: Path) -> list[bytes]:
    """The words at the end of a file. Each is followed by a NUL, and the first is ``<unk>``."""
    [unigrams] = struct.unpack_from("Q", content, _COUNTS_OFFSET)
    start = len(content)
    while (start := content.rfind(b"<unk>\0", 0, start)) >= 0:
        words = content[start:].split(b"\0")
        if not words.pop() and len(words) - unigrams in (0, 1):  # KenLM adds <unk> to a model that lacks it.
            return words
        if len(words) > unigrams:
            break
    raise InputError(f"{path} does not hold all its words: it was cut short, or build_binary was run with -v")


def _decoded(words: list[bytes], encoding: str | None, path: Path) -> list[str]:
    try:
        return [word.decode(encoding or "utf-8") for word in words]
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"the words of {path} are not valid {encoding or 'utf-8'}. Name their encoding, as in encoding='cp1252'"
        ) from error


def _for_the_module(word: bytes) -> bytes:
    """A word as the module can look it up: it would split one at a vertical tab or a form feed."""
    return word if word.split() == [word] else SPECIALS[UNK].encode()


def _load(path: Path) -> Any:
    import kenlm

    config = kenlm.Config()
    config.show_progress = False
    config.load_method = kenlm.LoadMethod.READ  # Not mapped, so the file may change or go.
    try:
        return kenlm.Model(bytes(path), config)
    except (OSError, UnicodeError) as error:
        raise InputError(f"the kenlm module cannot load {path}: {error}") from error
