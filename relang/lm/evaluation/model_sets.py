"""Several models as one argument, and the tokenizer that they share."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeAlias

from relang._util.result import Result
from relang.errors import OptionError
from relang.lm.language_model import LanguageModel, as_model
from relang.text import Tokenizer, TokenizerLike, get_tokenizer

#: Each is a `LanguageModel`, or a result that holds one.
Models: TypeAlias = Mapping[str, Result] | Iterable[Result]
Named: TypeAlias = dict[Hashable, LanguageModel]


def named_models(models: Models) -> Named:
    """A mapping of models as it is, and a list of them by position."""
    if isinstance(models, str) or not isinstance(models, Iterable):
        raise OptionError(f"give the models as a dict by name or as a list, not as {type(models).__name__}")
    pairs = models.items() if isinstance(models, Mapping) else enumerate(models)
    named: Named = {name: as_model(model, repr(name)) for name, model in pairs}
    if not named:
        raise OptionError("give at least one model")
    return named


def shared_tokenizer(models: Named, given: TokenizerLike | None, leader: int = 0) -> Tokenizer:
    """The one tokenizer for models that are to score the same tokens.

    It is the given one, or else that of the model at the place ``leader``, from which the others' may differ only in
    the orthography that they learned.
    """
    own = [model.tokenizer for model in models.values()]
    own.insert(0, own.pop(leader))
    if given is not None and not isinstance(given, str):
        return get_tokenizer(given)
    named = [tokenizer for tokenizer in own if given in (None, tokenizer.name)]
    if not named:
        return get_tokenizer(given or "")
    if all(map(named[0].same_tokens_as, named)):
        return named[0]
    if not any(tokenizer.gives_words or tokenizer.gives_characters for tokenizer in named):
        raise OptionError(
            "the models have learned different subwords. Train one, and give the others its pieces: "
            "relang.train(corpus, tokenizer=first.tokenizer)"
        )
    if len({tokenizer.unit for tokenizer in named}) > 1:
        raise OptionError(f"the models' tokens are different units ({tokenizers_of(models)}): train them with one")
    raise OptionError(
        f"the models' tokenizers differ ({tokenizers_of(models)}): pass tokenizer= to say which one applies to all"
    )


def tokenizers_of(models: Named) -> str:
    return ", ".join(f"{name!r} has {model.tokenizer.name!r}" for name, model in models.items())
