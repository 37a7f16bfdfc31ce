"""The likeliest whole words that start with a prefix, under a model of any unit."""

import heapq
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from math import log, log10

import numpy as np

from relang._util.types import Ints
from relang.errors import OptionError, RelangError
from relang.lm import LanguageModel, likeliest
from relang.lm.hybrid import LETTER, HybridModel, Stepper, stepper_of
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
    # An apostrophe that ends a word's start is inside the word, so it is spelled with a letter after it.
    extra = text[0] if text[:1].isalpha() and text[-1] in "’ʼ‘`´ʻ" else ""
    spelled = tokenizer.as_token(text + extra) if tokenizer.gives_words else tokenizer.join(tokenizer(text + extra))
    return spelled[:-1] if extra else spelled


def completions(
    model: LanguageModel, history: list[str], prefix: str, n: int | None, known_only: bool = False
) -> list[Completion]:
    """The ``n`` likeliest words that start with a prefix, after some tokens that end where a word may start."""
    if model.tokenizer.gives_words:
        return _from_vocabulary(model, history, prefix, n, known_only)
    if known_only and not isinstance(model, HybridModel):
        raise OptionError(
            f"known_only=True needs a list of words, which a model of {model.tokenizer.unit}s lacks: mix a character "
            "model with a word model, by relang.interpolate([words, characters], dev=...)"
        )
    n = _MAX_SPELLED if n is None else n
    is_whole = _word_test(model)
    try:
        stepper = stepper_of(model, known_only)
    except RelangError:  # Its tokens are subwords, or it cannot list its n-grams.
        return list(islice((row for row in _by_tokens(model, history, prefix) if is_whole(row[0])), n))
    for wanted in (n, 2 * n + 8):  # Some of what is spelled is no word, such as a hyphen alone.
        spelled = _by_characters(stepper, history, prefix, wanted)
        words = [row for row in spelled if is_whole(row[0])]
        if len(words) >= n or len(spelled) < wanted:
            break
    return words[:n]


def _word_test(model: LanguageModel) -> Callable[[str], bool]:
    """Tells whether a string is one whole word: no punctuation, number or marker, and no word with a mark attached."""
    words = model.tokenizer.of_words()
    return lambda text: text.isalpha() or (is_word(text, words.orthography) and words.typed_tokens(text) == [text])


def _from_vocabulary(
    model: LanguageModel, history: list[str], prefix: str, n: int | None, known_only: bool
) -> list[Completion]:
    key = "known whole words" if known_only else "whole words"
    if key not in model.caches:
        model.caches[key] = _sorted_words(model, frozenset(model.borrowed_words if known_only else ()))
    words, ids = model.caches[key]
    ids = ids[bisect_left(words, prefix) : bisect_left(words, prefix + _LAST_CODE_POINT)]
    if not len(ids):
        return []
    probs = model.next_probs(history)
    return [(model.words[i], log10(probs[i])) for i in likeliest(probs, ids, n).tolist()]


def _sorted_words(model: LanguageModel, left_out: frozenset[str]) -> tuple[list[str], Ints]:
    """The whole words of a vocabulary in the order of their spellings, and their ids."""
    words = sorted(word for word in filter(_word_test(model), model.words) if word not in left_out)
    return words, np.fromiter(map(model.word_ids.__getitem__, words), np.int64, len(words))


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
    return list(zip(words, scores.tolist(), strict=True))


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
