"""The likeliest whole words that start with a prefix, under a model of any unit."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from itertools import islice, pairwise
from math import log, log10

import numpy as np

from relang._util.caching import once_for_each
from relang._util.types import Ints
from relang.errors import OptionError, RelangError
from relang.lm import LanguageModel, likeliest
from relang.lm.hybrid import HybridModel, Stepper, is_of_words, stepper_of
from relang.lm.tokens import BOS, EOS, UNK, history_words
from relang.tasks.by_tokens import strings_by_tokens
from relang.tasks.search import NO_LABEL, Frames, Labels, Limits, Weights, search
from relang.text import Tokenizer, as_read, is_word

#: A word, and the log10 probability of its tokens and of its ending there.
Completion = tuple[str, float]

#: The beam has this many places beyond the words that are wanted. More saved no more keystrokes.
_SPARE_BEAM = 4
#: The most letters that are added to a prefix, and the most words that are spelled when all are asked for.
_MAX_LETTERS = 40
_MAX_SPELLED = 1000

_LAST_CODE_POINT = "\U0010ffff"
_OTHERWISE_AT_END = "Σ\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"


def whole_words(model: LanguageModel, context: str, prefix: str, n: int | None, bos: bool) -> list[Completion]:
    """See `LanguageModel.predict`."""
    history = history_words(f"{context} " if isinstance(context, str) else context, model.tokenizer)
    return completions(model, history if bos else history[1:], as_spelled(model.tokenizer, prefix.strip()), n)


def as_spelled(tokenizer: Tokenizer, text: str) -> str:
    """A typed word, or its start, in the case and the spelling of a tokenizer's tokens."""
    text = as_read(text)
    # Some characters are spelled otherwise at a word's end. Here the word goes on, so a letter is put after them.
    rules = tokenizer.orthography
    goes_on = rules is not None and text.endswith((*rules.apostrophes, *rules.extra_letters, *_OTHERWISE_AT_END))
    extra = next(filter(str.isalpha, text), "a") if goes_on else ""
    spelled = tokenizer.as_token(text + extra) if tokenizer.gives_words else tokenizer.join(tokenizer(text + extra))
    return spelled[:-1] if extra else spelled


def completions(
    model: LanguageModel, history: list[str], prefix: str, n: int | None, known_only: bool = False
) -> list[Completion]:
    """The ``n`` likeliest words that start with a prefix, after some tokens that end where a word may start."""
    likeliest_strings = _finder(model, history, prefix, known_only)
    left_out = _borrowed_words(model) if known_only and model.tokenizer.gives_words else ()
    most = len(model.words) if model.tokenizer.gives_words else _MAX_SPELLED
    wanted = most if n is None else n
    while True:
        found = likeliest_strings(wanted)
        words = [row for row in found if row[0] not in left_out and _is_whole_word(row[0], model.tokenizer)]
        if n is None or len(words) >= n or len(found) < wanted or wanted >= most:
            return words[:n]
        wanted = 2 * wanted + _SPARE_BEAM


def _finder(
    model: LanguageModel, history: list[str], prefix: str, known_only: bool
) -> Callable[[int], list[Completion]]:
    """A function that gives so many of the likeliest strings. Not all need be words."""
    if is_of_words(model):
        return _from_vocabulary(model, history, prefix)
    if model.tokenizer.function is not None:
        raise OptionError("words cannot be put together from a function's subwords: train with tokenizer='characters'")
    if known_only and not isinstance(model, HybridModel):
        raise OptionError(
            f"known_only= needs a list of words, which a model of {model.tokenizer.unit}s lacks: mix a character "
            "model with a word model, by relang.interpolate([words, characters], dev=...)"
        )
    try:
        return partial(_by_characters, stepper_of(model, known_only), history, prefix)
    except RelangError:  # Its tokens are subwords, or it cannot list its n-grams.
        return lambda n: list(islice(strings_by_tokens(model, history, prefix), n))


def _is_whole_word(text: str, tokenizer: Tokenizer) -> bool:
    """Whether a string is one word: no punctuation, number or marker, and no word with a mark attached."""
    if text.isalpha():
        return True
    return is_word(text, tokenizer.orthography) and tokenizer.of_words().typed_tokens(text) == [text]


@once_for_each
def _borrowed_words(model: LanguageModel) -> frozenset[str]:
    return frozenset(model.borrowed_words)


def _from_vocabulary(model: LanguageModel, history: list[str], prefix: str) -> Callable[[int], list[Completion]]:
    words, all_ids = _sorted_words(model)
    ids = all_ids[bisect_left(words, prefix) : bisect_left(words, prefix + _LAST_CODE_POINT)]
    probs = model.next_probs(history) if len(ids) else np.zeros(0)
    return lambda n: [(model.words[i], log10(probs[i])) for i in likeliest(probs, ids, n).tolist()]


@once_for_each
def _sorted_words(model: LanguageModel) -> tuple[list[str], Ints]:
    """A model's words in the order of their spellings, and their ids."""
    words = list(model.words)
    ids = sorted(range(EOS + 1, len(words)), key=words.__getitem__)
    return [words[i] for i in ids], np.array(ids, np.int64)


def _by_characters(stepper: Stepper, history: list[str], prefix: str, n: int) -> list[Completion]:
    """A beam search in which every frame offers every letter, and the end of the word."""
    letters = [stepper.ids.get(letter, UNK) for letter in prefix]
    if UNK in letters:
        return []
    # Punctuation that the model lacks is read as a space, but never as a second one.
    pairs = pairwise([BOS, *stepper.ids_of(history)])
    context = [symbol for before, symbol in pairs if symbol != stepper.space or before not in (BOS, symbol)]
    states, probs = stepper.read([*context, *letters])
    prefix_probs = probs[len(context) :]
    if not prefix_probs.all():
        return []
    start = states[-1:] if len(states) else stepper.state_after([])
    labels, frames = _any_letter(stepper)
    paths, scores = search(stepper, start, labels, frames, Weights(), Limits(n, n + _SPARE_BEAM, np.inf))
    scores = (scores + np.log(prefix_probs).sum()) / log(10)
    words = (prefix + "".join(stepper.symbols[i] for i in path if i != NO_LABEL) for path in paths.tolist())
    found = list(zip(words, scores.tolist(), strict=True))
    if not prefix and len(stepper.ideographs):  # Each of those is a word by itself.
        probs = stepper.probs_after(start, stepper.ideographs)[0]
        best = likeliest(probs, np.flatnonzero(probs), n)
        found += [(stepper.symbols[stepper.ideographs[i]], log10(probs[i])) for i in best.tolist()]
    return sorted(found, key=lambda row: -row[1])[:n]


@once_for_each
def _any_letter(stepper: Stepper) -> tuple[Labels, Frames]:
    """A label for each symbol, and frames that each offer the end of the word and the letters, commonest first."""
    offered = np.array([stepper.word_end, *stepper.letter_probs])
    starts = np.zeros(_MAX_LETTERS + 1, np.int64)
    frames = Frames(starts, starts + len(offered), offered, np.zeros(len(offered)), are_exclusive=True)
    return Labels.of([[i] for i in range(len(stepper.symbols))]), frames
