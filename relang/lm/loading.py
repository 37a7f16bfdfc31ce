"""The model that an ARPA file or a ``.relang`` file holds."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from relang.errors import InputError
from relang.lm.formats import read_tables
from relang.lm.hybrid import HybridModel
from relang.lm.language_model import LanguageModel
from relang.lm.model import NgramModel, ToolkitScorer
from relang.lm.ngrams import Backoff
from relang.text import TokenizerLike
from relang.text.reading import sources_of


def read_language_model(
    path: Path,
    encoding: str | None,
    tokenizer: TokenizerLike | None,
    scorer_for: Callable[[Backoff], ToolkitScorer | None] | None = None,
    dtype: Any = float,
) -> LanguageModel:
    """See `relang.load` and `read_tables`. ``scorer_for`` gives the toolkit that is to score corpora, if any."""
    tables = read_tables(path, encoding, tokenizer, dtype)
    table, metadata = tables[0]
    if len(tables) == 1:
        return NgramModel.from_metadata(table, metadata, scorer_for(table) if scorer_for else None)
    words, characters = (NgramModel.from_metadata(*pair) for pair in tables)
    try:
        model = HybridModel(words, characters, metadata.combination["word_weight"])
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged: its two tables do not make a model of words and characters") from error
    model.version = metadata.version
    for part in words, characters:  # So that neither is saved over the file that holds both.
        part.add_sources(sources_of([path]))
    return model
