"""The likeliest whole words that start with a prefix, under a model of any unit."""

import heapq
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, pairwise
from math import log, log10

import numpy as np

from relang.errors import OptionError, RelangError
from relang.lm import LanguageModel, likeliest
from relang.lm.hybrid import LETTER, HybridModel, Stepper, is_of_words, stepper_of
from relang.lm.tokens import BOS, EOS, UNK, history_words, unescape
from relang.tasks.search import NO_LABEL, Frames, Labels, Limits, Weights, search
from relang.text import Tokenizer, as_read, is_word

#: A word, and the log10 probability of its tokens and of its ending there.
Completion = tuple[str, float]

#: The beam has this many places beyond the words that are wanted. More saved no more keystrokes.
_SPARE_BEAM = 4
#: The most letters that are added to a prefix, and the most words that are spelled when all are asked for.
_MAX_LETTERS = 40
_MAX_SPELLED = 1000
#: The search by tokens follows this many from each unfinished word, and gives up after this many steps.
_BRANCHES = 100
_MAX_STEPS = 5000

_LAST_CODE_POINT = "\U0010ffff"


def whole_words(model: LanguageModel, context: str, prefix: str, n: int | None, bos: bool) -> list[Completion]:
    """See `LanguageModel.predict`."""
    history = history_words(f"{context} " if isinstance(context, str) else context, model.tokenizer)
    return completions(model, history if bos else history[1:], as_spelled(model.tokenizer, prefix.strip()), n)


def as_spelled(tokenizer: Tokenizer, text: str) -> str:
    """A typed word, or its start, in the case and the spelling of a tokenizer's tokens."""
    text = as_read(text)
    # An apostrophe at the end of a word's start is inside the word, so it is spelled with a letter after it.
    apostrophes = tokenizer.orthography.apostrophes if tokenizer.orthography else ""
    extra = text[0] if text[:1].isalpha() and text[-1] in apostrophes else ""
    spelled = tokenizer.as_token(text + extra) if tokenizer.gives_words else tokenizer.join(tokenizer(text + extra))
    return spelled[:-1] if extra else spelled


def completions(
    model: LanguageModel, history: list[str], prefix: str, n: int | None, known_only: bool = False
) -> list[Completion]:
    """The ``n`` likeliest words that start with a prefix, after some tokens that end where a word may start."""
    likeliest_strings = _finder(model, history, prefix, known_only)
    if "borrowed words" not in model.caches:
        model.caches["borrowed words"] = frozenset(model.borrowed_words)
    left_out = model.caches["borrowed words"] if known_only and model.tokenizer.gives_words else ()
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
        return lambda n: list(islice(_by_tokens(model, history, prefix), n))


def _is_whole_word(text: str, tokenizer: Tokenizer) -> bool:
    """Whether a string is one word: no punctuation, number or marker, and no word with a mark attached."""
    return text.isalpha() or (
        is_word(text, tokenizer.orthography) and tokenizer.of_words().typed_tokens(text) == [text]
    )


def _from_vocabulary(model: LanguageModel, history: list[str], prefix: str) -> Callable[[int], list[Completion]]:
    if "sorted words" not in model.caches:
        ids = sorted(range(EOS + 1, len(model.words)), key=list(model.words).__getitem__)
        model.caches["sorted words"] = sorted(model.words[EOS + 1 :]), np.array(ids, np.int64)
    words, all_ids = model.caches["sorted words"]
    ids_with_prefix = all_ids[bisect_left(words, prefix) : bisect_left(words, prefix + _LAST_CODE_POINT)]
    probs = model.next_probs(history) if len(ids_with_prefix) else np.zeros(0)
    return lambda n: [(model.words[i], log10(probs[i])) for i in likeliest(probs, ids_with_prefix, n).tolist()]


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
    if "any letter" not in stepper.caches:
        stepper.caches["any letter"] = _any_letter(stepper)
    labels, frames = stepper.caches["any letter"]
    paths, scores = search(stepper, start, labels, frames, Weights(), Limits(n, n + _SPARE_BEAM, np.inf))
    scores = (scores + np.log(prefix_probs).sum()) / log(10)
    words = (prefix + "".join(stepper.symbols[i] for i in path if i != NO_LABEL) for path in paths.tolist())
    found = list(zip(words, scores.tolist(), strict=True))
    if not prefix and len(stepper.ideographs):
        probs = stepper.probs_after(start, stepper.ideographs)[0]
        best = likeliest(probs, np.flatnonzero(probs), n)
        found += [(stepper.symbols[stepper.ideographs[i]], log10(probs[i])) for i in best.tolist()]
    return sorted(found, key=lambda row: -row[1])[:n]


def _any_letter(stepper: Stepper) -> tuple[Labels, Frames]:
    """A label for each symbol, and frames that each offer the end of the word and the letters, commonest first."""
    offered = np.array([stepper.word_end, *stepper.letter_probs])
    starts = np.zeros(_MAX_LETTERS + 1, np.int64)
    frames = Frames(starts, starts + len(offered), offered, np.zeros(len(offered)), are_exclusive=True)
    return Labels.of([[i] for i in range(len(stepper.symbols))]), frames


def _by_tokens(model: LanguageModel, history: list[str], prefix: str) -> Iterator[Completion]:
    """A slower, best-first search that asks a model only for the probabilities of its next tokens."""
    tokenizer = model.tokenizer

    def written(tokens: Sequence[str]) -> str:  # Between two letters, so that no space is stripped from its ends.
        return tokenizer.join(["x", *tokens, "x"])[1:-1]

    if "pieces" not in model.caches:
        pieces = [written([unescape(word)]) if i > EOS else "" for i, word in enumerate(model.words)]
        model.caches["pieces"] = (
            pieces,
            np.flatnonzero([bool(piece) and all(map(LETTER.match, piece)) for piece in pieces]),
        )
    pieces, inside = model.caches["pieces"]
    space = written(tokenizer("x"))[:-1]  # What a word starts with: a space for subwords, otherwise nothing.
    start = space + prefix
    queue = [(0.0, "", history, False)]  # The cost, the text, its tokens, and whether the word has ended.
    found = set()
    for _ in range(_MAX_STEPS):
        if not queue:
            return
        cost, text, tokens, has_ended = heapq.heappop(queue)
        if has_ended:
            if text not in found:  # Subwords can spell a word in several ways.
                found.add(text)
                yield text.removeprefix(space), -cost
            continue
        probs = model.next_probs(tokens)
        ids = inside
        if rest := start[len(text) :]:
            ids = np.flatnonzero([bool(p) and (rest.startswith(p) or p.startswith(rest)) for p in pieces])
        elif text != space:
            ending = max(probs.sum() - probs[inside].sum() - probs[UNK], probs[EOS])
            heapq.heappush(queue, (cost - log10(ending), text, tokens, True))
        for i in likeliest(probs, ids, _BRANCHES).tolist():
            heapq.heappush(queue, (cost - log10(probs[i]), text + pieces[i], [*tokens, model.words[i]], False))
