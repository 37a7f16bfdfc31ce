"""What every tokenizer can do."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from relang.errors import OptionError, check_choice
from relang.text.orthography import Orthography

#: The class of each built-in tokenizer, which is called with the name. ``registry.py`` fills it.
TOKENIZERS: dict[str, Any] = {}


@dataclass(frozen=True, repr=False)
class Tokenizer:
    """Splits a line into tokens when called, and joins tokens into text.

    `get_tokenizer` gives a built-in one. ``Tokenizer(name, function)`` gives your own function a name.

    A new kind of tokenizer is a subclass that defines `split_chunks`, and a line in ``TOKENIZERS``.

    Attributes
    ----------
    name : str
        What ``tokenizer=`` calls it.
    unit : {"word", "subword", "character", "letter"}
        What a token is called.
    default_order : int
        The order of a model of these tokens, unless one is given.
    chunkwise : bool
        Whether a line's tokens are those of its chunks, one after another. A chunk is what white space separates.
    separator : str or None
        The token that stands between the tokens of two chunks.
    word_sentences : bool
        Whether each word is a sentence of its own.
    markers : bool
        Whether the tokens ``<s>``, ``</s>`` and ``<unk>`` are sentence boundaries and the unknown word.
    collapses_numbers : bool
        Whether each number is written ``<num>``.
    standard_text : bool
        Whether the tokens keep the whole text, in lower case, so that the costs of different units can be compared.

    Examples
    --------
    >>> Tokenizer("fields", lambda line: line.split(";"))("a;b")
    ['a', 'b']
    """

    name: str

    unit: ClassVar[Literal["word", "subword", "character", "letter"]] = "word"
    default_order: ClassVar[int] = 3
    chunkwise: ClassVar[bool] = True
    separator: ClassVar[str | None] = None
    word_sentences: ClassVar[bool] = False
    collapses_numbers: ClassVar[bool] = False
    _function_class: ClassVar[type["Tokenizer"]]  # Set by ``registry.py``.

    def __new__(cls, name: str = "", function: Any = None, *args: Any, **kwargs: Any) -> Any:
        """``Tokenizer(name)`` and ``Tokenizer(name, function)`` make the subclass that they describe."""
        if cls is not Tokenizer:
            return super().__new__(cls)
        if function is None:
            return super().__new__(TOKENIZERS[check_choice("tokenizer", name, TOKENIZERS)])
        if not isinstance(name, str) or not callable(function):
            raise OptionError("a tokenizer of your own is Tokenizer(name, function), with a str and a function")
        return super().__new__(cls._function_class)

    def __call__(self, line: str) -> list[str]:
        """The tokens of a line."""
        tokens: list[str] = []
        for piece in filter(None, self.split_chunks(line.split())):
            if tokens and self.separator:
                tokens.append(self.separator)
            tokens += piece
        return tokens

    def split_chunks(self, chunks: Sequence[str]) -> list[list[str]]:
        """The tokens of each of many chunks, which is faster than a call for each.

        If `word_sentences`, it gives each chunk's words, whose characters are the tokens.
        """
        raise NotImplementedError

    def sentences(self, line: str) -> list[list[str]]:
        """The sentences of a line: itself, or its words if `word_sentences`. None is empty."""
        return [tokens] if (tokens := self(line)) else []

    def join(self, tokens: Iterable[str]) -> str:
        """Readable text that splits into the tokens of one sentence."""
        return " ".join(tokens)

    def typed_tokens(self, line: str) -> list[str]:
        """The tokens of a line before `as_token` changes their case, spelling and numbers."""
        return self(line)

    def as_token(self, word: str) -> str:
        """A typed token, or an entry of a vocabulary, in the form that this tokenizer gives it."""
        return word

    @property
    def gives_words(self) -> bool:
        """Whether a token is a whole word. If not, a model spells every word from smaller tokens."""
        return self.unit == "word"

    @property
    def gives_characters(self) -> bool:
        """Whether a token is one character."""
        return self.unit in ("character", "letter")

    @property
    def markers(self) -> bool:
        return False

    @property
    def standard_text(self) -> bool:
        return False

    @property
    def alphabet(self) -> str | None:
        """The alphabet of a letter tokenizer; otherwise ``None``."""
        return None

    @property
    def function(self) -> Callable[[str], Iterable[str]] | None:
        """The user's function, which a file cannot hold; ``None`` for a built-in tokenizer."""
        return None

    @property
    def orthography(self) -> Orthography | None:
        """The rules by which it finds and spells words; ``None`` if it takes text as it is."""
        return None

    @property
    def learned(self) -> bool:
        """Whether it has nothing left to learn."""
        return True

    def learn(self, chunk_counts: Mapping[str, int]) -> "Tokenizer":
        """A tokenizer that has learned from the counts of a training text's chunks; itself if it is `learned`."""
        return self

    def of_words(self) -> "Tokenizer":
        """The ``"words"`` tokenizer with this one's orthography. If there is none, it has yet to learn."""
        return TOKENIZERS["words"]("words", self.orthography if self.learned else None)

    def of_characters(self) -> "Tokenizer":
        """Like `of_words`, for the ``"characters"`` tokenizer."""
        return TOKENIZERS["characters"]("characters", self.orthography if self.learned else None)

    def same_tokens_as(self, other: "Tokenizer") -> bool:
        """Whether models with these two tokenizers can be mixed: they differ at most in their orthographies."""
        return self.name == other.name and self.function == other.function

    def to_data(self) -> dict[str, Any]:
        """Its name and all that it has learned, as values that JSON can hold. `tokenizer_from_data` reads them."""
        return {"name": self.name}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Tokenizer":
        """The opposite of `to_data`. Damaged data raise ``KeyError``, ``TypeError`` or ``ValueError``."""
        return cls(data["name"])

    def __repr__(self) -> str:
        return f"<Tokenizer {self.name!r}{'' if self.learned else ', not learned'}>"
