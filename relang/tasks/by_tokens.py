"""Whole words from a model that cannot be read a character at a time: one of subwords, or a KenLM binary.

It is a best-first search that asks the model only for the probabilities of its next tokens, and is far slower than the
beam search.
"""

import heapq
from collections.abc import Iterator, Sequence
from math import log10

import numpy as np

from relang._util.caching import once_for_each
from relang._util.types import Ints
from relang.lm import LanguageModel, likeliest
from relang.lm.hybrid import LETTER
from relang.lm.tokens import EOS, UNK, unescape
from relang.text import Tokenizer

#: The search follows this many tokens from each unfinished word, and gives up after this many steps.
_BRANCHES = 100
_MAX_STEPS = 5000


def strings_by_tokens(model: LanguageModel, history: list[str], prefix: str) -> Iterator[tuple[str, float]]:
    """The runs of letters that start with a prefix, likeliest first, each with its log10 probability."""
    pieces, inside = _pieces(model)
    space = _written(model.tokenizer, model.tokenizer("x"))[:-1]  # What a word starts with: a space, for subwords.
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
            ids = np.flatnonzero([piece != "" and piece[: len(rest)] == rest[: len(piece)] for piece in pieces])
        elif text != space:
            ending = max(probs.sum() - probs[inside].sum() - probs[UNK], probs[EOS])
            heapq.heappush(queue, (cost - log10(ending), text, tokens, True))
        for i in likeliest(probs, ids, _BRANCHES).tolist():
            heapq.heappush(queue, (cost - log10(probs[i]), text + pieces[i], [*tokens, model.words[i]], False))


@once_for_each
def _pieces(model: LanguageModel) -> tuple[list[str], Ints]:
    """The text of each token, and the ids of those that continue a word."""
    pieces = [_written(model.tokenizer, [unescape(word)]) if i > EOS else "" for i, word in enumerate(model.words)]
    return pieces, np.flatnonzero([piece != "" and all(map(LETTER.match, piece)) for piece in pieces])


def _written(tokenizer: Tokenizer, tokens: Sequence[str]) -> str:
    """Tokens as text. They are joined between two letters, so that no space is stripped from their ends."""
    return tokenizer.join(["x", *tokens, "x"])[1:-1]
