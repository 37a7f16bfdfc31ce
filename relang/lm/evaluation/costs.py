"""What each line of a test text costs under each of several models, with an open or a closed vocabulary."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from relang._util.types import Floats, Ints
from relang.errors import OptionError
from relang.lm.evaluation.held_out import HeldOut
from relang.lm.evaluation.model_sets import Named, tokenizers_of
from relang.lm.language_model import LanguageModel
from relang.lm.model import SingleModel
from relang.lm.spelling import Speller
from relang.lm.tokens import EOS, UNK, Encoded, encode
from relang.lm.vocabularies import is_outside
from relang.text import Tokenizer, TokenizerLike

Value = TypeVar("Value")


class LineCosts(NamedTuple):
    """One model's costs, as -log10 probabilities.

    Attributes
    ----------
    total, words
        Each line's cost, and the number of words that it pays for.
    facts
        The counts and the settings that `compare` shows beside the cost.
    spelling, characters
        With an open vocabulary: the part of each line's cost that spells unknown words, and the length of the text.
    """

    total: Floats
    words: Ints
    facts: dict[str, Any]
    spelling: Floats | None = None
    characters: int = 0


def open_costs(
    models: Named,
    lines: list[str],
    dev_lines: list[str] | None,
    spelling_lines: list[str] | None,
    given: TokenizerLike | None,
) -> Iterator[LineCosts]:
    """Each model pays for the whole text, and spells the words that it lacks."""
    tokenizers = [_tokenizer_of(model, given) for model in models.values()]
    tests = _for_each(tokenizers, partial(HeldOut, lines))
    if not all(map(tests[0].is_same_text, tests)):
        raise OptionError(
            f"the models' tokenizers keep different parts of the text ({tokenizers_of(models)}), so their costs "
            "cannot be compared: pass tokenizer= to say which one applies to all, or train them with one"
        )
    devs = _for_each(tokenizers, lambda tokenizer: None if dev_lines is None else HeldOut(dev_lines, tokenizer, "dev"))
    spellers = _for_each(tokenizers, partial(_speller, spelling_lines))
    for model, test, dev, speller in zip(models.values(), tests, devs, spellers, strict=True):
        factor = None if dev is None else dev.scores(model).best_factor()
        scores = test.scores(model, speller)
        text = test.text
        yield LineCosts(
            total=text.line_sums(-scores.log10_probs(factor)),
            words=test.line_words,
            facts=_facts(model, text, text.predicted.sum(), scores.unknown.sum()),
            spelling=text.line_sums(np.abs(scores.spelling)),
            characters=test.characters,
        )


def closed_costs(models: Named, text: Encoded, words: frozenset[str] | None, skip: bool) -> Iterator[LineCosts]:
    """All other words than ``words``, or than those that every model knows, are one event or are skipped."""
    counted = frozenset.intersection(*(model.vocabulary for model in models.values())) if words is None else words
    scored = text.predicted & ~is_outside(text.words, counted)[text.ids] if skip else text.predicted
    for model in models.values():
        # Where the words outside are skipped, their probabilities need not be added up.
        vocabulary = words | model.vocabulary if words and skip and isinstance(model, SingleModel) else words
        costs = np.where(scored, -model.log10_probs(text, vocabulary), 0)
        oovs = np.count_nonzero(model.ids_of(text) == UNK)
        yield LineCosts(text.line_sums(costs), text.line_sums(scored), _facts(model, text, scored.sum(), oovs))


def _for_each(tokenizers: list[Tokenizer], make: Callable[[Tokenizer], Value]) -> list[Value]:
    """A value for each tokenizer, made once for those that are equal."""
    values: list[Value] = []
    for tokenizer in tokenizers:
        first = tokenizers.index(tokenizer)
        values.append(values[first] if first < len(values) else make(tokenizer))
    return values


def _speller(lines: list[str] | None, tokenizer: Tokenizer) -> Speller | None:
    """The letter model of a text's words, for a model of words; otherwise the model spells with its own."""
    return Speller(encode(lines, tokenizer).words) if lines and tokenizer.gives_words else None


def _tokenizer_of(model: LanguageModel, given: TokenizerLike | None) -> Tokenizer:
    """The tokenizer by which a model reads the text. Words would mean nothing to a model of characters or subwords."""
    chosen = model.tokenizer_for(given)
    reads_words = model.tokenizer.gives_words or model.tokenizer.word_sentences
    return model.tokenizer if chosen.gives_words and not reads_words else chosen


def _facts(model: LanguageModel, text: Encoded, tokens: Any, oovs: Any) -> dict[str, Any]:
    return {
        "tokens": tokens,
        "oovs": oovs,
        "oov_rate": oovs / max(1, np.count_nonzero(text.predicted & (text.ids != EOS))),
        "vocabulary": len(model.vocabulary),
        "order": model.order,
        "backend": model.backend,
    }
