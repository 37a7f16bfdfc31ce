"""The tokenizers by name."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from relang.errors import InputError, OptionError
from relang.text.chunks import chunk_counts
from relang.text.orthography import BASIC_ORTHOGRAPHY
from relang.text.reading import Corpus
from relang.text.tokenizers.base import TOKENIZERS, Tokenizer
from relang.text.tokenizers.characters import Characters
from relang.text.tokenizers.function import FunctionTokenizer
from relang.text.tokenizers.letters import Letters
from relang.text.tokenizers.speech import Speech
from relang.text.tokenizers.subwords import Subwords
from relang.text.tokenizers.whitespace import AsciiWhitespace, Whitespace
from relang.text.tokenizers.words import Words

TOKENIZERS.update(
    {
        "words": Words,
        "whitespace": Whitespace,
        "whitespace:ascii": AsciiWhitespace,
        "speech": Speech,
        "subwords": Subwords,
        "characters": Characters,
        "characters:cased": Characters,
        "letters": Letters,
        "letters:plain": Letters,
        "letters:archiphoneme": Letters,
        "letters:cv": Letters,
    }
)
Tokenizer._function_class = FunctionTokenizer

#: The name of a function that was given none.
CUSTOM = "custom"
#: The tokenizer for text that is tokenized already, and so for a model that another tool wrote.
PRETOKENIZED = "whitespace"

TokenizerLike: TypeAlias = str | Tokenizer | Callable[[str], Iterable[str]]

# In file format 1, any other name is that of a user's function.
_FORMAT_1_NAMES = ("words", "whitespace", "letters", "letters:plain", "letters:archiphoneme", "letters:cv")


def get_tokenizer(tokenizer: TokenizerLike) -> Tokenizer:
    """The `Tokenizer` for a ``tokenizer=`` argument.

    Parameters
    ----------
    tokenizer
        A name in ``TOKENIZERS``, a function from a line to its tokens, or a `Tokenizer`.

    Returns
    -------
    Tokenizer
        If it was given by name, it has learned nothing yet.

    Raises
    ------
    OptionError
        If the name is not known.

    See Also
    --------
    learn_tokenizer : The same, having learned from a corpus.

    Examples
    --------
    >>> get_tokenizer("words")("En 1948, la ONU.")
    ['en', '<num>', ',', 'la', 'onu', '.']
    """
    if isinstance(tokenizer, Tokenizer):
        return tokenizer
    if callable(tokenizer):
        return FunctionTokenizer(CUSTOM, tokenizer)
    return Tokenizer(tokenizer)


def learn_tokenizer(corpus: Corpus, tokenizer: TokenizerLike = "words", *, encoding: str | None = None) -> Tokenizer:
    """The tokenizer that `relang.train` would learn from a corpus.

    Parameters
    ----------
    corpus
        The training text. It is not read if the tokenizer has nothing to learn.
    tokenizer
        As for `get_tokenizer`.
    encoding
        The encoding of the files. The default is UTF-8.

    Returns
    -------
    Tokenizer
        It learns nothing more, so as ``tokenizer=`` it makes several models share their tokens.

    Raises
    ------
    InputError
        If the corpus cannot be read.

    See Also
    --------
    get_tokenizer : A tokenizer that has learned nothing yet.

    Examples
    --------
    >>> learn_tokenizer("Kapıyı açtı, ışık yandı.")("Işık")
    ['ışık']
    """
    chosen = get_tokenizer(tokenizer)
    return chosen if chosen.learned else chosen.learn(chunk_counts(corpus, encoding))


def tokenizer_from_data(data: Any, given: TokenizerLike | None = None, source: object = "the model") -> Tokenizer:
    """The tokenizer that was saved in a file.

    Parameters
    ----------
    data
        What `Tokenizer.to_data` gave, or the bare name that file format 1 holds, which keeps that format's rules.
    given
        The user's ``tokenizer=``. It replaces the saved one, unless it only repeats its name.
    source
        What an error calls the file.

    Returns
    -------
    Tokenizer
        It splits text as the saved one did.

    Raises
    ------
    InputError
        If the data are damaged, or name a tokenizer that this version lacks.
    OptionError
        If the saved tokenizer was a function, and none is given.

    See Also
    --------
    Tokenizer.to_data : The opposite.
    """
    if isinstance(data, str):
        data = _format_1_data(data)
    if not isinstance(data, dict) or not isinstance(name := data.get("name"), str):
        raise InputError(f"{source}: the saved tokenizer is damaged")
    if data.get("function"):
        if given is None:
            named = "" if name == CUSTOM else f" ({name!r:.40})"
            raise OptionError(
                f"{source} was trained with a function as its tokenizer{named}: pass the same one as tokenizer="
            )
        chosen = get_tokenizer(given)
        if chosen.function is None:
            return chosen
        return FunctionTokenizer(name, chosen.function, bool(data.get("markers")), bool(data.get("nfc", True)))
    if given is not None and given != name:
        return get_tokenizer(given)
    if name not in TOKENIZERS:
        raise InputError(f"{source} has the tokenizer {name!r:.40}, which is not known: it may need a newer relang")
    try:
        return TOKENIZERS[name].from_data(data)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{source}: the saved tokenizer is damaged") from error


def _format_1_data(name: str) -> dict[str, Any]:
    """The data of a tokenizer that file format 1 gave by its name alone."""
    is_function = name not in _FORMAT_1_NAMES
    return {"name": name, "orthography": BASIC_ORTHOGRAPHY.to_data(), "markers": False, "function": is_function}
