"""What a model file holds besides its n-grams, as values that JSON can hold."""

import re
from collections.abc import Mapping, Sequence, Set
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from relang._util.version import __version__
from relang.errors import InputError
from relang.lm.tokens import SPECIALS, LazyWords, unescape
from relang.text import PRETOKENIZED, Tokenizer, TokenizerLike, get_tokenizer, tokenizer_from_data

# Settings whose values the file holds already are saved as references to them.
_OWN_TOKENIZER, _OWN_WORDS = {"same as": "tokenizer"}, {"same as": "words"}
#: All that format 1 kept of ``vocabulary=``.
_GIVEN_WORDS = re.compile(r"\d+ given words")
#: What format 1 listed among the settings, though they are not keywords.
_SRILM_FLAGS = ("train_flags", "score_flags")
#: The backend and the version of a model whose file does not say.
UNKNOWN = "unknown"


class Metadata(NamedTuple):
    """A model's tokenizer and settings, the backend and version that trained it, and its borrowed words.

    A file may be shared, so it holds neither the words that were cut from the vocabulary nor a local path.
    """

    tokenizer: Tokenizer
    settings: Mapping[str, Any]
    backend: str
    version: str = __version__
    borrowed_words: Sequence[str] = ()

    def to_data(self, words: Sequence[str]) -> dict[str, Any]:
        """The metadata of a model that has these words."""
        settings = dict(self.settings)
        if callable(settings.get("tokenizer")):
            settings["tokenizer"] = _OWN_TOKENIZER
        if not isinstance(settings.get("backend", ""), str):  # A file must not hold flags for a program.
            settings["backend"] = self.backend
        if isinstance(settings.get("weights"), Mapping):  # A mixture's parts are often named by their paths.
            settings["weights"] = list(settings["weights"].values())
        if isinstance(given := settings.get("vocabulary"), Sequence | Set) and set(given) == set(_tokens(words)):
            settings["vocabulary"] = _OWN_WORDS
        facts = {"backend": self.backend, "version": self.version, "settings": _plain(settings)}
        borrowed = {"borrowed_words": _to_mask(self.borrowed_words, words)} if self.borrowed_words else {}
        return {"tokenizer": self.tokenizer.to_data(), **facts, **borrowed}

    @classmethod
    def from_data(
        cls, data: Mapping[str, Any], words: Sequence[str], tokenizer: TokenizerLike | None, source: object
    ) -> "Metadata":
        """Read what `to_data` gave, or format 1's comment. Another tool's file has empty ``data``.

        ``tokenizer`` is the user's, which replaces the saved one. An error calls the file ``source``.
        """
        if not data:
            return cls(get_tokenizer(tokenizer or PRETOKENIZED), {}, UNKNOWN, UNKNOWN)
        chosen = tokenizer_from_data(data.get("tokenizer"), tokenizer, source)
        if not isinstance(data.get("settings", {}), dict):
            raise InputError(f"{source}: the saved settings are damaged")
        settings = {name: value for name, value in data.get("settings", {}).items() if name not in _SRILM_FLAGS}
        is_format_1 = data.get("format") == 1
        if settings.get("tokenizer") == _OWN_TOKENIZER or (is_format_1 and "smoothing" in settings):
            settings["tokenizer"] = chosen
        given = settings.get("vocabulary")
        if given == _OWN_WORDS or (is_format_1 and _GIVEN_WORDS.fullmatch(str(given))):
            settings["vocabulary"] = LazyWords.of(lambda: _tokens(words), len(words) - len(SPECIALS), {})
        version = "0.1.0" if is_format_1 else data.get("version", UNKNOWN)
        borrowed = _from_mask(data["borrowed_words"], words, source) if "borrowed_words" in data else ()
        return cls(chosen, settings, str(data.get("backend", UNKNOWN)), str(version), borrowed)


def _to_mask(some: Sequence[str], words: Sequence[str]) -> str:
    """Some of a model's words, as one bit for each word in sorted order, in hexadecimal."""
    members = set(some)
    return np.packbits([word in members for word in sorted(words)]).tobytes().hex()


def _from_mask(mask: object, words: Sequence[str], source: object) -> Sequence[str]:
    if not isinstance(mask, str) or not re.fullmatch("(?:[0-9a-f]{2})*", mask):
        raise InputError(f"{source}: the saved list of borrowed words is damaged")
    bits = np.unpackbits(np.frombuffer(bytes.fromhex(mask), np.uint8))
    if len(mask) != 2 * -(-len(words) // 8):  # Another tool has changed the vocabulary, and kept the comment.
        return ()
    return LazyWords.of(lambda: list(compress(sorted(words), bits)), int(bits.sum()), {})


def _tokens(words: Sequence[str]) -> list[str]:
    return sorted(map(unescape, words[len(SPECIALS) :]))


def _plain(value: Any) -> Any:
    """A setting as JSON can hold it. Of an object, such as a path or a transliterator, it keeps only the type."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Sequence | Set):
        return list(map(_plain, sorted(value, key=str) if isinstance(value, Set) else value))
    return f"<{type(value).__name__}>"
