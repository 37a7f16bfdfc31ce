"""A model's ``settings`` as a file holds them, and back.

A file has the model's tokenizer and its words already, so the settings only point to them.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from relang.text import Tokenizer

#: Stands for a ``vocabulary=`` that is the model's own. File format 1 has another string here, with the same meaning.
_OWN = "the model's own"
#: Flags for SRILM's programs, in format 1 by these names. They are not read back, as a file must not steer a program.
_PROGRAM_FLAGS = ("backend", "train_flags", "score_flags")


def settings_to_data(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings as values that JSON can hold."""
    data = dict(settings)
    if data.get("vocabulary") is not None:
        data["vocabulary"] = _OWN
    if not isinstance(data.get("tokenizer", ""), str):
        del data["tokenizer"]
    if "backend" in data:
        data["backend"] = str(data["backend"])
    return data


def settings_from_data(data: Mapping[str, Any], tokenizer: Tokenizer, words: Sequence[str]) -> dict[str, Any]:
    """The settings of a loaded model with this tokenizer and these words. Another tool's model has none."""
    settings = {name: value for name, value in data.items() if name not in _PROGRAM_FLAGS}
    if isinstance(settings.get("vocabulary"), str):
        settings["vocabulary"] = words
    if settings and (settings.get("tokenizer") != tokenizer.name or tokenizer.function):
        settings["tokenizer"] = tokenizer
    return settings
