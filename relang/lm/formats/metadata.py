"""What a model file holds besides its n-grams, as values that JSON can hold."""

import base64
import io
import re
import zlib
from collections.abc import Mapping, Sequence, Set
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from relang._util.version import __version__
from relang.errors import InputError
from relang.lm.formats.binary_reader import table_from_bytes
from relang.lm.formats.binary_writer import write_table
from relang.lm.formats.blocks import blocks_of
from relang.lm.formats.versions import COMBINATION
from relang.lm.ngrams import Backoff
from relang.lm.tokens import SPECIALS, LazyWords, unescape
from relang.text import PRETOKENIZED, Tokenizer, TokenizerLike, get_tokenizer, in_nfc, tokenizer_from_data

# Settings whose values the file holds already are saved as references to them.
_OWN_TOKENIZER = {"same as": "tokenizer"}
_OWN_WORDS = {"same as": "words"}
#: All that format 1 kept of ``vocabulary=``.
_GIVEN_WORDS = re.compile(r"\d+ given words")
#: What format 1 listed among the settings, though they are not keywords.
_SRILM_FLAGS = ("train_flags", "score_flags")
#: White space at which KenLM and SRILM do not split text, such as the no-break space.
_OTHER_SPACE = re.compile(r"[^\S \t\n\r\v\f]")
#: The backend and the version of a model whose file does not say.
_UNKNOWN = "unknown"


class Metadata(NamedTuple):
    """All of a model but its n-grams. See `LanguageModel` and `Distribution` for most of the fields.

    A file may be shared, so it holds neither the words that were cut from the vocabulary nor a local path.

    Attributes
    ----------
    letters
        The table of the model's own `Speller`, if it has one.
    combination
        On the first of a file's two tables, the parameters that make one model of them.
    """

    tokenizer: Tokenizer
    settings: Mapping[str, Any]
    backend: str
    version: str = __version__
    borrowed_words: Sequence[str] = ()
    capitals: Sequence[str] = ()
    letters: Backoff | None = None
    combination: Any = None

    def to_data(self, words: Sequence[str]) -> dict[str, Any]:
        """The metadata of a model that has these words."""
        data = {
            "tokenizer": self.tokenizer.to_data(),
            "backend": self.backend,
            "version": self.version,
            "settings": self._settings_to_data(words),
        }
        if self.borrowed_words:
            data["borrowed_words"] = _to_mask(self.borrowed_words, words)
        if self.capitals:
            data["capitals"] = list(self.capitals)
        if self.letters is not None:
            data["speller"] = _table_to_text(self.letters)
        if self.combination is not None:
            data[COMBINATION] = self.combination
        return data

    def _settings_to_data(self, words: Sequence[str]) -> Any:
        settings = dict(self.settings)
        if callable(settings.get("tokenizer")):
            settings["tokenizer"] = _OWN_TOKENIZER
        if not isinstance(settings.get("backend", ""), str):  # A file must not hold flags for a program.
            settings["backend"] = self.backend
        if isinstance(settings.get("weights"), Mapping):  # A mixture's parts are often named by their paths.
            settings["weights"] = list(settings["weights"].values())
        if isinstance(given := settings.get("vocabulary"), Sequence | Set) and set(given) == set(_tokens(words)):
            settings["vocabulary"] = _OWN_WORDS
        return _plain(settings)

    @classmethod
    def from_data(
        cls, data: Mapping[str, Any], words: Sequence[str], tokenizer: TokenizerLike | None, source: object
    ) -> "Metadata":
        """Read what `to_data` gave, or format 1's comment. Another tool's file has empty ``data``.

        ``tokenizer`` is the user's, which replaces the saved one. An error calls the file ``source``.
        """
        if not data:
            return cls(in_nfc(get_tokenizer(tokenizer or _tokenizer_of_toolkits(words))), {}, _UNKNOWN, _UNKNOWN)
        chosen = tokenizer_from_data(data.get("tokenizer"), tokenizer, source)
        capitals = data.get("capitals", [])
        if not isinstance(capitals, list) or not all(isinstance(form, str) for form in capitals):
            raise InputError(f"{source}: the saved list of capitalised words is damaged")
        return cls(
            chosen,
            _settings_from_data(data, words, chosen, source),
            backend=str(data.get("backend", _UNKNOWN)),
            version="0.1.0" if data.get("format") == 1 else str(data.get("version", _UNKNOWN)),
            borrowed_words=_from_mask(data["borrowed_words"], words, source) if "borrowed_words" in data else (),
            capitals=capitals or (),
            letters=_table_from_text(data["speller"], source) if "speller" in data else None,
            combination=data.get(COMBINATION),
        )


def _tokenizer_of_toolkits(words: Sequence[str]) -> str:
    """The tokenizer for another tool's words. If one holds a no-break space or the like, text is not split there."""
    escaped = (unescape(word) for word in words if word.startswith("<esc:"))
    return f"{PRETOKENIZED}:ascii" if any(map(_OTHER_SPACE.search, escaped)) else PRETOKENIZED


def _settings_from_data(
    data: Mapping[str, Any], words: Sequence[str], tokenizer: Tokenizer, source: object
) -> dict[str, Any]:
    if not isinstance(data.get("settings", {}), dict):
        raise InputError(f"{source}: the saved settings are damaged")
    settings = {name: value for name, value in data.get("settings", {}).items() if name not in _SRILM_FLAGS}
    is_format_1 = data.get("format") == 1
    if settings.get("tokenizer") == _OWN_TOKENIZER or (is_format_1 and "smoothing" in settings):
        settings["tokenizer"] = tokenizer
    given = settings.get("vocabulary")
    if given == _OWN_WORDS or (is_format_1 and _GIVEN_WORDS.fullmatch(str(given))):
        settings["vocabulary"] = LazyWords.of(lambda: _tokens(words), len(words) - len(SPECIALS), {})
    return settings


def _to_mask(some: Sequence[str], words: Sequence[str]) -> str:
    """Some of a model's words, as one bit for each word in sorted order, in hexadecimal."""
    members = set(some)
    return np.packbits([word in members for word in sorted(words)]).tobytes().hex()


def _from_mask(mask: object, words: Sequence[str], source: object) -> Sequence[str]:
    if not isinstance(mask, str) or not re.fullmatch("(?:[0-9a-f]{2})*", mask):
        raise InputError(f"{source}: the saved list of borrowed words is damaged")
    bits = np.unpackbits(np.frombuffer(bytes.fromhex(mask), np.uint8))
    if not 0 <= len(bits) - len(words) < 8:  # Another tool has changed the vocabulary, and kept the comment.
        return ()
    return LazyWords.of(lambda: list(compress(sorted(words), bits)), int(bits.sum()), {})


def _table_to_text(table: Backoff) -> str:
    """A small model as a binary file, compressed and in base 64."""
    file = io.BytesIO()
    write_table(file, table.words, table.sizes, {}, blocks_of(table, last_word_only=True))
    return base64.b64encode(zlib.compress(file.getvalue())).decode()


def _table_from_text(text: Any, source: object) -> Backoff:
    try:
        data = zlib.decompress(base64.b64decode(text, validate=True))
    except (ValueError, TypeError, zlib.error):
        raise InputError(f"{source}: the saved letter model is damaged") from None
    return table_from_bytes(data, source)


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
