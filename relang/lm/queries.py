"""What comes next: the likeliest tokens, the likeliest ways to finish a word, and random sentences."""

import heapq
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np
import pandas as pd
import regex

from relang._util.types import Floats, Ints
from relang.lm.distribution import Distribution
from relang.lm.ngrams import Backoff
from relang.lm.tokens import BOS, EOS, SPECIALS, UNK, unescape
from relang.text import Tokenizer, nfc

#: The search for whole words follows this many tokens from each unfinished word, and gives up after this many steps.
_BRANCHES, _MAX_STEPS = 100, 5000
#: How many probabilities are remembered while sampling, over all histories.
_REMEMBERED = 10_000_000
_INSIDE_A_WORD = regex.compile(r"[\w\u200c\u200d]+")


def backoff_next_probs(model: Backoff, unigrams: Floats, history: Sequence[int]) -> Floats:
    """The probability of each word after fewer words than the model's order. ``unigrams`` are not logarithms."""
    starts, words = model.index.starts, model.index.words
    log10_weight, listed = 0.0, []
    for first in range(len(history)):  # From the longest context to the shortest.
        row, level = history[first], 1
        for word in history[first + 1 :]:
            start, end = starts[level][row : row + 2]
            row = start + words[level][start:end].searchsorted(np.int32(word))
            if row == end or words[level][row] != word:
                break
            level += 1
        else:
            rows = slice(*starts[level][row : row + 2])
            listed.append((words[level][rows], np.add(model.probs[level][rows], log10_weight, dtype=float)))
            log10_weight += float(model.bows[level - 1][row])
    probs = unigrams * 10**log10_weight
    for ids, log10_probs in reversed(listed):
        probs[ids] = 10**log10_probs
    probs[BOS] = 0
    return probs


def predict(
    model: Distribution, tokenizer: Tokenizer, history: list[str], n: int | None, prefix: str | None
) -> pd.DataFrame:
    """See `LanguageModel.predict`."""
    if prefix is not None and tokenizer.unit != "word":
        rows = list(islice(_whole_words(model, tokenizer, history, prefix), n))
    else:
        probs, ids = model.next_probs(history), np.arange(EOS, len(model.words))
        if prefix is not None:
            start = tokenizer.as_token(nfc(prefix.strip()))
            ids = np.flatnonzero([word.startswith(start) for word in model.words])
            ids = ids[ids > EOS]
        ids = _likeliest(probs, ids, n)
        rows = list(zip((unescape(model.words[i]) for i in ids.tolist()), np.log10(probs[ids]), strict=True))
    return pd.DataFrame(rows, columns=["token", "log10_prob"]).astype({"log10_prob": float})


def _likeliest(probs: Floats, ids: Ints, n: int | None) -> Ints:
    """The ``n`` most probable of some ids, in descending order."""
    if n is not None and n < len(ids):
        ids = ids[probs[ids] >= np.partition(probs[ids], -n)[-n]]
    return ids[np.argsort(-probs[ids], kind="stable")[:n]]


def _whole_words(
    model: Distribution, tokenizer: Tokenizer, history: list[str], prefix: str
) -> Iterator[tuple[str, float]]:
    """The words that start with a prefix, likeliest first, by best-first search over characters or subwords."""

    def written(tokens: Sequence[str]) -> str:  # Between two letters, so that no space is stripped from its ends.
        return tokenizer.join(["x", *tokens, "x"])[1:-1]

    pieces = [written([unescape(word)]) if i > EOS else "" for i, word in enumerate(model.words)]
    inside = np.flatnonzero([bool(_INSIDE_A_WORD.fullmatch(piece)) for piece in pieces])
    space = written(tokenizer("x"))[:-1]  # What a word starts with: a space for subwords, otherwise nothing.
    start = written(tokenizer(nfc(prefix))) or space
    if tokenizer.word_sentences:
        history = history[:1]
    elif tokenizer.separator and history[-1:] not in ([], [SPECIALS[BOS]], [tokenizer.separator]):
        history = [*history, tokenizer.separator]
    queue: list[tuple[float, str, list[str], bool]] = [(0.0, "", history, False)]  # Cost, text, tokens, finished.
    found = set()
    for _ in range(_MAX_STEPS):
        if not queue:
            return
        cost, text, tokens, finished = heapq.heappop(queue)
        if finished:
            if text not in found:  # Subwords can spell a word in several ways.
                found.add(text)
                yield text.removeprefix(space), -cost
            continue
        probs, ids = model.next_probs(tokens), inside
        if rest := start[len(text) :]:
            ids = np.flatnonzero([bool(p) and (rest.startswith(p) or p.startswith(rest)) for p in pieces])
        elif text != space:
            ends = probs.sum() - probs[inside].sum() - probs[UNK]
            heapq.heappush(queue, (cost - np.log10(max(ends, probs[EOS])), text, tokens, True))
        for i in _likeliest(probs, ids, _BRANCHES).tolist():
            heapq.heappush(queue, (cost - np.log10(probs[i]), text + pieces[i], [*tokens, model.words[i]], False))


def sample(
    model: Distribution, history: list[str], max_tokens: int, random: np.random.Generator
) -> Iterator[list[str]]:
    """Random continuations of a history, each up to ``</s>``. ``<unk>`` is never drawn."""

    @lru_cache(1 + _REMEMBERED // len(model.words))
    def cumulative(recent: tuple[str, ...]) -> Floats:
        # A model cannot see further back than its order, so the sentence may as well start there.
        return model.next_probs((SPECIALS[BOS], *recent))[EOS:].cumsum()

    while True:
        words = history[1:]
        for _ in range(max_tokens):
            sums = cumulative(tuple(words[max(0, len(words) - model.order + 1) :]))
            drawn = EOS + int(sums.searchsorted(random.random() * sums[-1]))
            if drawn == EOS:
                break
            words.append(model.words[drawn])
        yield list(map(unescape, words))
