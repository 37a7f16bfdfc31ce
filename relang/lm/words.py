"""Vocabularies: the three reserved words, the order of the others, and words that a model file could not hold."""

import re
from collections.abc import Iterable, Sequence

SPECIALS = ("<unk>", "<s>", "</s>")
UNK, BOS, EOS = range(3)
#: The id of each token that is no ordinary word, for a tokenizer with ``markers``. KenLM too knows both ``<unk>``.
MARKERS = {"<unk>": UNK, "<UNK>": UNK, "<s>": BOS, "</s>": EOS}

_UNSAFE = re.compile(r"[\s\0\ufeff\ud800-\udfff]|\A(?:<esc:|(?:<unk>|<UNK>|</?s>)\Z)")
_ESCAPED = re.compile(r"<esc:((?:[0-9a-f]{2})+)>")


def escape(token: str) -> str:
    """A token as a vocabulary holds it: ``<esc:HEX>`` if it is a reserved word or an ARPA file could not hold it."""
    if (token.isprintable() and " " not in token and "<" not in token) or not _UNSAFE.search(token):
        return token
    return f"<esc:{token.encode(errors='surrogatepass').hex()}>"


def unescape(word: str) -> str:
    """The token that a vocabulary's word stands for."""
    match = _ESCAPED.fullmatch(word)
    return bytes.fromhex(match[1]).decode(errors="replace") if match else word


def vocabulary_of(*word_lists: Iterable[str]) -> list[str]:
    """``SPECIALS``, then the union of the lists, sorted."""
    # A dict keeps the lists' order, and lists that are sorted already are merged in linear time.
    union: dict[str, None] = {}
    for words in word_lists:
        union |= dict.fromkeys(words)
    for word in SPECIALS:
        union.pop(word, None)
    return [*SPECIALS, *sorted(union)]


def word_ids(words: Sequence[str]) -> dict[str, int]:
    """The id of each word of a vocabulary."""
    return dict(zip(words, range(len(words)), strict=True))
