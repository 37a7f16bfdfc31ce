"""Related pairs, made to look like the target language and narrowed to the most useful."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from relang.errors import OptionError
from relang.smt.bitext import Pairs, as_parallel
from relang.text import Parallel, TokenizerLike

Rewrite: TypeAlias = Callable[[str], str]
Transliterate: TypeAlias = bool | Rewrite | Mapping[str, bool | Rewrite]

#: What reports call the target language's own corpus.
TARGET = "target"
#: The least confidence of a dictionary entry. Tuned on the dev perplexity of rewritten text, in six language pairs.
_MIN_CONFIDENCE = 0.25


def check_related(related: Mapping[str, Parallel] | None, transliterate: Transliterate) -> dict[str, bool | Rewrite]:
    """How each related corpus is to be rewritten."""
    if related is not None and not (isinstance(related, Mapping) and all(isinstance(name, str) for name in related)):
        raise OptionError(
            "related= must map names to pairs, as in related={'pt': relang.Parallel(english, portuguese)}"
        )
    names = list(related or {})
    if TARGET in names:
        raise OptionError(f"the name {TARGET!r} is kept for the target language: give the related corpus another")
    given = transliterate if isinstance(transliterate, Mapping) else dict.fromkeys(names, transliterate)
    for name, method in given.items():
        if name not in names:
            raise OptionError(f"transliterate= names {name!r}, but the related corpora are {names}")
        if not (isinstance(method, bool) or callable(method)):
            raise OptionError(f"transliterate= takes True, False or a relang.Transliterator, not {method!r:.40}")
    return {name: given.get(name, True) for name in names}


def prepare_related(
    own: Pairs,
    text: list[str],
    related: Mapping[str, Pairs],
    methods: Mapping[str, bool | Rewrite],
    keep: int | None,
    tokenizer: TokenizerLike,
    seed: int,
    progress: bool,
) -> tuple[dict[str, Pairs], dict[str, Rewrite]]:
    """The rewritten pairs to use of each related corpus, and its transliterator. ``text`` is all the target text.

    ``tokenizer`` splits words.
    """
    options: dict[str, Any] = {"tokenizer": tokenizer, "seed": seed, "progress": progress}
    prepared: dict[str, Pairs] = {}
    transliterators: dict[str, Rewrite] = {}
    for name, pairs in related.items():
        method = methods[name]
        if method is True:
            from relang.adapt.transliteration.learning import learn_transliterator

            both = as_parallel(own), as_parallel(pairs)
            transliterators[name] = learn_transliterator(
                text, related=both[1].target, parallel=both, min_confidence=_MIN_CONFIDENCE, **options
            )
        elif method is not False:
            transliterators[name] = method
        if method is not False:
            pairs = [(source, transliterators[name](target)) for source, target in pairs]
        if keep is not None and keep < len(pairs):
            from relang.adapt.selection import select

            picked = select(as_parallel(own), pool=as_parallel(pairs), n=keep, backend="builtin", **options)
            pairs = [pairs[line - 1] for line in picked.scores["line"]]
        prepared[name] = pairs
    return prepared, transliterators
