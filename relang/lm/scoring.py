"""Scored batches of text, summed up as perplexities and tables."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from relang._util.progress import progress_bar
from relang._util.types import Bools, Floats
from relang.lm.tokens import SPECIALS, Encoded, StreamEncoder, unescape
from relang.text import Corpus, batches, read_text_blocks

OOV_CHOICES = ("score", "skip")


class Scored(NamedTuple):
    """Some lines and their tokens, with each position's log10 probability and whether its word is unknown."""

    lines: list[str]
    text: Encoded
    scores: Floats
    unknown: Bools


_NOTHING = Scored([], Encoded(SPECIALS, np.zeros(0, int), np.zeros(1, int)), np.zeros(0), np.zeros(0, bool))


def encoded_batches(
    corpus: Corpus, encoding: str | None, encoder: StreamEncoder, size: int, progress: bool
) -> Iterator[tuple[list[str], Encoded]]:
    """The lines of a corpus in batches of about ``size`` characters, and their tokens."""
    with progress_bar(label="scoring", show=progress, unit="lines") as bar:
        for blocks in batches(read_text_blocks(corpus, encoding), size):
            lines = [line for block in blocks for line in block.split("\n")[:-1]]
            text = encoder.encode(lines)
            # The encoder's list of words goes on growing, perhaps while another thread scores this batch.
            yield lines, replace(text, words=list(text.words))
            bar.update(len(lines))


def perplexity(log10_prob: Any, tokens: Any) -> Any:
    """The perplexity of tokens with this total log10 probability, for numbers or arrays; NaN for no tokens."""
    with np.errstate(invalid="ignore", over="ignore"):
        return 10 ** -np.divide(log10_prob, tokens)


@dataclass(frozen=True)
class Totals:
    """The sums that perplexities are computed from."""

    log10_prob: float = 0.0
    known_log10_prob: float = 0.0
    sentences: int = 0
    tokens: int = 0
    oovs: int = 0

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def summary(self) -> pd.Series:
        values = {
            "perplexity": float(perplexity(self.log10_prob, self.tokens)),
            "perplexity_skip": float(perplexity(self.known_log10_prob, self.tokens - self.oovs)),
            "log10_prob": self.log10_prob,
            "sentences": self.sentences,
            "tokens": self.tokens,
            "oovs": self.oovs,
            "oov_rate": self.oovs / (self.tokens - self.sentences),
        }
        return pd.Series(values, dtype=object)


def totals(batch: Scored) -> Totals:
    tokens = int(batch.text.predicted.sum())
    log10_prob, known = float(batch.scores.sum()), float(batch.scores[~batch.unknown].sum())
    return Totals(log10_prob, known, len(batch.scores) - tokens, tokens, int(batch.unknown.sum()))


def sentence_table(batch: Scored) -> pd.DataFrame:
    scores, tokens, oovs = map(batch.text.line_sums, (batch.scores, batch.text.predicted, batch.unknown))
    columns = {"log10_prob": scores, "tokens": tokens, "oovs": oovs, "perplexity": perplexity(scores, tokens)}
    return pd.DataFrame({"sentence": batch.lines, **columns})


def join_sentence_tables(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(list(tables) or [sentence_table(_NOTHING)], ignore_index=True)


def token_table(batch: Scored) -> tuple[int, pd.DataFrame]:
    """How many lines a batch has, and its tokens."""
    text, predicted = batch.text, batch.text.predicted
    present, places = np.unique(text.ids[predicted], return_inverse=True)
    columns = {
        "sentence": np.repeat(np.arange(text.lines), np.diff(text.line_starts))[predicted],
        "token": np.array([unescape(text.words[i]) for i in present.tolist()], object)[places],
        "log10_prob": batch.scores[predicted],
        "oov": batch.unknown[predicted],
    }
    return text.lines, pd.DataFrame(columns)


def join_token_tables(parts: Iterable[tuple[int, pd.DataFrame]]) -> pd.DataFrame:
    tables, first = [], 0
    for lines, table in list(parts) or [token_table(_NOTHING)]:
        tables.append(table.assign(sentence=table["sentence"] + first))
        first += lines
    return pd.concat(tables, ignore_index=True)
