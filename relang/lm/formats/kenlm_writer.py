"""Writing KenLM's binary format, through its program ``build_binary``."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from relang.errors import BackendError
from relang.files import PathLike, find_program, run, workspace, write_bytes
from relang.lm.formats.arpa_writer import arpa_blocks
from relang.lm.formats.kenlm_metadata import fill_slots, metadata_word, slot_values
from relang.lm.formats.versions import text_format
from relang.lm.ngrams import NEVER, Backoff, NgramIndex, resized, with_ngrams, with_suffixes
from relang.lm.tokens import BOS, SPECIALS, UNK

#: The highest order that KenLM takes, as it is usually built.
MAX_KENLM_ORDER = 6
#: Slots of a hash table for each n-gram, which is KenLM's own default.
_SLOTS_PER_NGRAM = 1.5


def check_kenlm_output(path: PathLike, order: int | None) -> Path:
    """Refuse a KenLM binary that cannot be built, or else give the program that builds it."""
    if (program := find_program("build_binary")) is None:
        raise BackendError(
            f"cannot write {path} without KenLM's build_binary: run `make kenlm` in a clone of relang, put your own "
            f"build on PATH, or save as .relang or .arpa"
        )
    if order is not None and order > MAX_KENLM_ORDER:
        raise BackendError(
            f"cannot write {path}: KenLM takes orders up to {MAX_KENLM_ORDER}, and this model's is {order}. "
            f"Train it with order={MAX_KENLM_ORDER}, or save it as .relang or .arpa"
        )
    return program


def write_kenlm(path: PathLike, model: Backoff, words: Sequence[str], metadata: Mapping[str, Any]) -> None:
    """Write a model in KenLM's probing format, with ``words`` as the file is to spell them."""
    program = check_kenlm_output(path, model.order)
    data = {"format": text_format(metadata), **metadata}
    model = _with_bigrams(Backoff(words, model.index, model.probs, model.bows))
    values = slot_values(data) if all(len(word) == 1 for word in words[len(SPECIALS) :]) else None
    if values is None:
        model = _with_word(model, metadata_word(data))
        slots = _slots_per_ngram(model)
    else:
        model = _with_a_longest_ngram(model)
        slots = max(_slots_per_ngram(model), 1.01 + (len(values) + 1) / model.sizes[-1])  # 0.01 for KenLM's rounding.
    with workspace() as folder:
        with (folder / "model.arpa").open("wb") as file:
            file.writelines(arpa_blocks(model))
        run(program, ["-p", round(slots, 3), "probing", "model.arpa", "model.klm"], folder)
        with (folder / "model.klm").open("rb") as built, write_bytes(path) as output:
            if values is None:
                shutil.copyfileobj(built, output)
            else:
                content = bytearray(built.read())
                fill_slots(content, [word.encode() for word in words], values)
                output.write(content)


def _with_bigrams(model: Backoff) -> Backoff:
    """The model with bigrams, if only none, since KenLM takes no order below 2."""
    if model.order > 1:
        return model
    index = NgramIndex(model.index.size, [np.empty(0, np.int64)])
    return Backoff(model.words, index, [model.probs[0], np.empty(0)], [np.zeros(index.size)])


def _with_word(model: Backoff, word: str) -> Backoff:
    """The model with a word that never occurs."""
    probs = [np.append(model.probs[0], NEVER), *model.probs[1:]]
    bows = [np.append(model.bows[0], 0), *model.bows[1:]]
    return Backoff([*model.words, word], resized(model.index, model.index.size + 1), probs, bows)


def _with_a_longest_ngram(model: Backoff) -> Backoff:
    """The same distribution with an n-gram of the highest order, without which that table would have one slot."""
    if model.sizes[-1]:
        return model
    return with_suffixes(with_ngrams(model, [np.array([[BOS, *[UNK] * (model.order - 1)]])]))


def _slots_per_ngram(model: Backoff) -> float:
    """KenLM adds the suffixes that a model lacks, and they need slots too."""
    lacking = np.cumsum([np.count_nonzero(rows < 0) for rows in model.index.suffixes[:1:-1]])[::-1]
    shares = [count / max(size, 1) for count, size in zip(lacking.tolist(), model.sizes[1:], strict=False)]
    return _SLOTS_PER_NGRAM * (1 + max(shares, default=0))
