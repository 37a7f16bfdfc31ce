"""Vocabularies: the three reserved words, the order of the others, and words that a model file could not hold."""

import re
from collections import UserList
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from relang._util.fields import FieldTable, lines_as_fields
from relang._util.types import Ints
from relang.text import MARKERS as TYPED_MARKERS
from relang.text import NUMBER, SENTENCE_END, SENTENCE_START, UNKNOWN_WORD, Tokenizer, nfc

SPECIALS = (UNKNOWN_WORD, SENTENCE_START, SENTENCE_END)
UNK, BOS, EOS = range(3)
#: The id of each token that is no ordinary word, for a tokenizer with ``markers``. KenLM too knows both ``<unk>``.
MARKERS = {typed: SPECIALS.index(marker) for typed, marker in TYPED_MARKERS.items()}

_UNSAFE = re.compile(rf"[\s\0\ufeff\ud800-\udfff]|\A(?:<esc:|(?:{'|'.join(MARKERS)})\Z)")
#: Only ASCII's white space separates the words of a file, so it can hold a no-break space.
_UNSAFE_IN_FILE = re.compile(_UNSAFE.pattern, re.ASCII)
_ESCAPED = re.compile(r"<esc:((?:[0-9a-f]{2})+)>")


def marker_ids(tokenizer: Tokenizer) -> Mapping[str, int]:
    """The ids of a tokenizer's tokens that are no ordinary words. A word as a sentence ends in ``</s>``."""
    return MARKERS if tokenizer.markers or tokenizer.word_sentences else {}


def escape(token: str) -> str:
    """A token as a vocabulary holds it: ``<esc:HEX>`` if it is a reserved word, or has white space or the like."""
    if _is_plain(token) or not _UNSAFE.search(token):
        return token
    return f"<esc:{token.encode(errors='surrogatepass').hex()}>"


def escape_all(tokens: list[str]) -> list[str]:
    """`escape` for each token, which is quick where none needs it."""
    return tokens if _is_plain("".join(tokens).replace(NUMBER, "0")) else list(map(escape, tokens))


def _is_plain(text: str) -> bool:
    return text.isprintable() and " " not in text and "<" not in text


def unescape(word: str) -> str:
    """The token that a vocabulary's word stands for."""
    match = _ESCAPED.fullmatch(word)
    return bytes.fromhex(match[1]).decode(errors="replace") if match else word


def vocabulary_of(*word_lists: Iterable[str]) -> list[str]:
    """``SPECIALS``, then the union of the lists, sorted. Words from other tools' files keep their spellings."""
    # A dict keeps the lists' order, and lists that are sorted already are merged in linear time.
    union: dict[str, None] = {}
    spellings: dict[str, str] = {}
    for words in word_lists:
        union |= dict.fromkeys(words)
        spellings |= spellings_of(words)
    for word in SPECIALS:
        union.pop(word, None)
        spellings.pop(word, None)
    words = [*SPECIALS, *sorted(union)]
    # A spelling that another list has as a word of its own would make the two one word in a file.
    spellings = {word: spelling for word, spelling in spellings.items() if spelling not in union}
    return Respelled(words, spellings) if spellings else words


def vocabulary_as_spelled(words: Iterable[str], word_lists: Iterable[Iterable[str]]) -> list[str]:
    """The vocabulary of ``words``, each with the spelling that it has in another tool's file among ``word_lists``."""
    chosen = dict.fromkeys(words)
    spellings = {word: spelling for own in word_lists for word, spelling in spellings_of(own).items() if word in chosen}
    return vocabulary_of(Respelled(list(chosen), spellings))


def word_ids(words: Sequence[str]) -> dict[str, int]:
    """The id of each word of a vocabulary."""
    return dict(zip(words, range(len(words)), strict=True))


class WordTable:
    """Like `word_ids`, but in a compiled table that finds many words at once."""

    def __init__(self, words: Sequence[str]) -> None:
        self._table = FieldTable()
        fields = lines_as_fields(words)
        numbers = self._table.add(fields.data, fields.spans)
        self._ids = np.full(len(self._table) + 1, UNK, np.int32)  # The last is for the number -1.
        self._ids[numbers] = np.arange(len(numbers))

    def ids(self, words: Sequence[str]) -> Ints:
        """The id of each word, or ``UNK``."""
        fields = lines_as_fields(words)
        return self._ids[self._table.find(fields.data, fields.spans)]


class Respelled(list[str]):
    """A vocabulary from another tool's file. ``spellings`` has what the file calls each word that relang renamed."""

    def __init__(self, words: Iterable[str], spellings: Mapping[str, str]) -> None:
        super().__init__(words)
        self.spellings = spellings


class LazyWords(UserList[str]):
    """A list of words that is made when it is first read, so that opening a large model takes no time."""

    _make: Callable[[], list[str]]
    _length: int
    spellings: Mapping[str, str]

    @classmethod
    def of(cls, make: Callable[[], list[str]], length: int, spellings: Mapping[str, str]) -> "LazyWords":
        words = cls.__new__(cls)
        words._make = make
        words._length = length
        words.spellings = spellings
        return words

    @cached_property
    def data(self) -> list[str]:  # type: ignore[override]
        return self._make()

    def __len__(self) -> int:
        return len(self.data) if "data" in vars(self) else self._length

    def __iter__(self) -> Iterator[str]:
        return iter(self.data)

    def __getitem__(self, place: Any) -> Any:
        return self.data[place]

    def __reduce__(self) -> tuple[Any, ...]:
        return Respelled, (self.data, spellings_of(self))


def spellings_of(words: object) -> Mapping[str, str]:
    """The words of a vocabulary that are written differently in a file, with how they are written."""
    return getattr(words, "spellings", {})


def as_written(words: Sequence[str]) -> Sequence[str]:
    """A vocabulary as a model file spells it. Other programs look up tokens, so few are left in `escape`'s form."""
    if spellings := spellings_of(words):
        return [spellings.get(word) or _in_file(word) for word in words]
    return list(map(_in_file, words)) if "<esc:" in "".join(words) else words


def _in_file(word: str) -> str:
    token = unescape(word)
    return token if escape(token) == word and not _UNSAFE_IN_FILE.search(token) else word


def own_names(words: Sequence[str], *, normalise: bool = True) -> list[str]:
    """A file's words as relang's tokenizers would give them, except where two would then become one."""
    names = nfc("\n".join(words)).split("\n") if normalise and words else list(words)
    changed = [i for i, name in enumerate(names) if name != words[i] or "<" in name or not name.isprintable()]
    taken = set(words)
    for i in changed:
        name = SPECIALS[UNK] if MARKERS.get(names[i]) == UNK else names[i]
        if name not in SPECIALS and not name.startswith("<esc:"):
            name = escape(name)
        names[i] = words[i] if name in taken else name
        taken.add(names[i])
    return names
