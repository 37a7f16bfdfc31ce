"""Checking the arguments of `borrow`, before any text is read."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any

from relang.adapt.borrowing.report import ALL, TARGET
from relang.adapt.borrowing.texts import NewWords
from relang.adapt.borrowing.units import parse_tokenizer
from relang.adapt.transliteration import Transliterator
from relang.backends import BackendLike, choose_trainer
from relang.errors import OptionError, check_choice, check_integer
from relang.text import Corpus, TokenizerLike


def named_corpora(related: Any) -> dict[Hashable, Corpus]:
    corpora = dict(related) if isinstance(related, Mapping) else {"related": related}
    if TARGET in corpora or ALL in corpora:
        raise OptionError(f"the report uses the names {TARGET!r} and {ALL!r}: give the related language another")
    return corpora


def checked_keep(keep: Any, names: Collection[Hashable]) -> list[Hashable]:
    """``keep=`` as a list. A ``str`` is one name."""
    listed = list(keep) if isinstance(keep, Iterable) and not isinstance(keep, str) else [keep]
    if unknown := [name for name in listed if name not in list(names)]:
        raise OptionError(f"keep= has {unknown[0]!r}, which is not among the names of related=: {list(names)}")
    return listed


def checked_transliterators(given: Any, names: Collection[Hashable]) -> dict[Hashable, Transliterator]:
    if given is None:
        return {}
    if not isinstance(given, Mapping) or not all(
        name in names and isinstance(rules, Transliterator) for name, rules in given.items()
    ):
        raise OptionError(f"transliterators= must map names among {list(names)} to Transliterator objects")
    return dict(given)


def check_options(
    tokenizer: TokenizerLike,
    order: int | None,
    shortlist: int | str,
    vocabulary: Corpus | None,
    new_words: NewWords,
    backend: BackendLike,
    seed: int,
) -> None:
    first, _ = parse_tokenizer(tokenizer)
    choose_trainer(backend, first.default_order if order is None else order)
    check_integer("seed", seed, 0)
    _check_count("shortlist", shortlist, ["all"])
    _check_count("new_words", new_words, ["auto", "all"])
    if new_words != "auto" and (vocabulary is not None or not first.gives_words):
        raise OptionError("new_words= is for word models without vocabulary=: leave it out")


def _check_count(name: str, value: int | str, choices: list[str]) -> None:
    if isinstance(value, str):
        check_choice(name, value, choices)
    else:
        check_integer(name, value, 0)
