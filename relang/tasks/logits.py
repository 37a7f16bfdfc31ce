"""An acoustic model's output, checked and turned into the frames of the search."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from itertools import zip_longest
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from relang._util.arrays import best_of_groups
from relang._util.types import Floats
from relang.errors import InputError
from relang.tasks.search import Frames

#: A frame offers the labels that are within this many nats of its best, and at most this many of them.
_LABEL_MARGIN = 10.0
_MAX_LABELS = 24


def read_logits(path: Path) -> Iterator[tuple[str, Any]]:
    """The recordings in a ``.npy`` or ``.npz`` file, in the file's order, each with a name.

    An array of three dimensions is a batch of recordings.
    """
    try:
        loaded = np.load(path, allow_pickle=False)
        with nullcontext({path.name: loaded}) if isinstance(loaded, np.ndarray) else loaded as arrays:
            for name, array in arrays.items():
                if np.ndim(array) == 3:
                    yield from ((f"{name}:{number}", logits) for number, logits in enumerate(array))
                else:
                    yield name, array
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except (ValueError, EOFError, BadZipFile, zlib.error):
        raise InputError(f"{path} holds no arrays of numbers: write it with numpy.save or numpy.savez") from None


def recordings(batch: Iterable[Any], lengths: Iterable[int] | None = None) -> Iterator[Any]:
    """The logits of each recording, without padding. A mapping, such as an open ``.npz`` file, gives its values."""
    if isinstance(batch, str) or not isinstance(batch, Iterable):
        raise InputError(f"give an array of logits for each recording, not a {type(batch).__name__}")
    arrays = batch.values() if isinstance(batch, Mapping) else batch
    if lengths is None:
        return iter(arrays)
    pairs = list(zip_longest(arrays, map(int, lengths)))
    if not all(array is not None and length is not None and 0 <= length <= len(array) for array, length in pairs):
        raise InputError("lengths must have a number for each recording, which is at most its number of frames")
    return (array[:length] for array, length in pairs)


def _below_best(logits: Any, columns: int) -> Floats:
    """Each logit less the best of its frame, from raw logits, log probabilities or probabilities."""
    if hasattr(logits, "detach"):  # A tensor of PyTorch's, perhaps on another device.
        logits = logits.detach().cpu().float()
    try:
        values = np.asarray(logits, float)
    except (TypeError, ValueError):
        raise InputError(
            "logits must be an array of numbers, frames by labels. For several, use decode_batch"
        ) from None
    if values.ndim == 3 and len(values) == 1:
        values = values[0]
    if values.shape == (0,):
        values = values.reshape(0, columns)
    if values.ndim != 2 or values.shape[1] != columns:
        raise InputError(
            f"logits must be frames by {columns} labels, not of shape {values.shape}{_advice(values, columns)}"
        )
    values = _without_padding(values)
    if values.size and values.min() >= 0 and np.allclose(values.sum(axis=1), 1, atol=0.01):
        with np.errstate(divide="ignore"):
            values = np.log(values)
    best = values.max(axis=1, keepdims=True)
    if not np.isfinite(best).all():
        frame = np.flatnonzero(~np.isfinite(best))[0]
        raise InputError(f"frame {frame} of the logits has NaN or infinity: check the audio and the model's precision")
    return values - best


def _without_padding(values: Floats) -> Floats:
    """Without the last frames, as far as each has one number throughout. Hugging Face's ``Trainer`` pads with -100."""
    is_padding = (values == values[:, :1]).all(axis=1) & np.isfinite(values[:, 0])
    return values[: np.flatnonzero(~is_padding).max(initial=-1) + 1]


def _advice(values: Floats, columns: int) -> str:
    if values.ndim == 3:
        return ". For several recordings, use decode_batch"
    if values.ndim != 2:
        return ""
    if len(values) == columns and abs(values.shape[1] - columns) > 1:
        return ". Transpose them"
    if values.shape[1] == columns - 1:
        return ". If one of the labels is the blank, name it with blank="
    advice = ". Give all the acoustic model's labels, with its special tokens"
    return f"{advice}, or blank={columns} if the blank comes after them" if values.shape[1] == columns + 1 else advice


def frames_of(logits: Any, columns: int) -> Frames:
    """The likely labels of each frame, and then one frame that offers only the label after the last column."""
    below_best = _below_best(logits, columns)
    rows, labels = np.nonzero(below_best >= -_LABEL_MARGIN)
    log_totals = np.log(np.exp(below_best).sum(axis=1))
    values = below_best[rows, labels] - log_totals[rows]
    kept = best_of_groups(rows, values, _MAX_LABELS)
    bounds = np.append(np.searchsorted(rows[kept], np.arange(len(below_best) + 1)), len(kept) + 1)
    return Frames(bounds[:-1], bounds[1:], np.append(labels[kept], columns), np.append(values[kept], 0.0))
