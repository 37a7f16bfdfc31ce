"""Scored batches of text, summed up as perplexities and tables."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from relang._util.progress import progress_bar
from relang._util.types import Bools, Floats
from relang.lm.tokens import SPECIALS, Encoded, StreamEncoder, unescape
from relang.text import Corpus, batches, read_text_blocks

if TYPE_CHECKING:
    import pandas as pd

OOV_CHOICES = ("score", "skip")


class Scored(NamedTuple):
    """Blocks of lines and their tokens, with each position's log10 probability and whether its word is unknown."""

    blocks: list[str]
    text: Encoded
    scores: Floats
    unknown: Bools


_NOTHING = Scored([], Encoded(SPECIALS, np.zeros(0, int), np.zeros(1, int)), np.zeros(0), np.zeros(0, bool))


def encoded_batches(
    corpus: Corpus, encoding: str | None, encoder: StreamEncoder, size: int, progress: bool
) -> Iterator[tuple[list[str], Encoded]]:
    """The blocks of a corpus in batches of about ``size`` characters, and their tokens."""
    with progress_bar(label="scoring", show=progress, unit="lines") as bar:
        for blocks in batches(read_text_blocks(corpus, encoding), size):
            text = encoder.encode_blocks(blocks)
            # The encoder's list of words goes on growing, perhaps while another thread scores this batch.
            yield blocks, replace(text, words=list(text.words))
            bar.update(text.lines)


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

    def summary(self) -> dict[str, Any]:
        return {
            "perplexity": float(perplexity(self.log10_prob, self.tokens)),
            "perplexity_skip": float(perplexity(self.known_log10_prob, self.tokens - self.oovs)),
            "log10_prob": self.log10_prob,
            "sentences": self.sentences,
            "tokens": self.tokens,
            "oovs": self.oovs,
            "oov_rate": self.oovs / (self.tokens - self.sentences),
        }


def totals(batch: Scored) -> Totals:
    tokens = int(np.count_nonzero(batch.text.predicted))
    return Totals(
        log10_prob=float(batch.scores.sum()),
        known_log10_prob=float(batch.scores[~batch.unknown].sum()),
        sentences=len(batch.scores) - tokens,
        tokens=tokens,
        oovs=int(np.count_nonzero(batch.unknown)),
    )


def sentence_table(batch: Scored) -> "pd.DataFrame":
    import pandas as pd

    scores, tokens, oovs = map(batch.text.line_sums, (batch.scores, batch.text.predicted, batch.unknown))
    columns = {"log10_prob": scores, "tokens": tokens, "oovs": oovs, "perplexity": perplexity(scores, tokens)}
    lines = [line for block in batch.blocks for line in block.split("\n")[:-1]]
    return pd.DataFrame({"sentence": lines, **columns})


def join_sentence_tables(tables: Iterable["pd.DataFrame"]) -> "pd.DataFrame":
    import pandas as pd

    return pd.concat(list(tables) or [sentence_table(_NOTHING)], ignore_index=True)


def token_table(batch: Scored) -> tuple[int, "pd.DataFrame"]:
    """How many lines a batch has, and its tokens."""
    import pandas as pd

    text = batch.text
    present, places = np.unique(text.ids[text.predicted], return_inverse=True)
    columns = {
        "sentence": np.repeat(np.arange(text.lines), np.diff(text.line_starts))[text.predicted],
        "token": np.array([unescape(text.words[i]) for i in present.tolist()], object)[places],
        "log10_prob": batch.scores[text.predicted],
        "oov": batch.unknown[text.predicted],
    }
    return text.lines, pd.DataFrame(columns)


def join_token_tables(parts: Iterable[tuple[int, "pd.DataFrame"]], corpus: Corpus) -> "pd.DataFrame":
    import pandas as pd

    tables = []
    lines_before = 0
    for lines, table in list(parts) or [token_table(_NOTHING)]:
        tables.append(table.assign(sentence=table["sentence"] + lines_before))
        lines_before += lines
    joined = pd.concat(tables, ignore_index=True)
    return joined.assign(sentence=line_index(corpus, lines_before).to_flat_index()[joined["sentence"]])


def line_index(corpus: object, lines: int) -> "pd.Index":
    """The labels for a result with a row for each line: those of a Series of sentences, or else numbers from 0."""
    import pandas as pd

    # A Series of paths has more lines than entries.
    return corpus.index if isinstance(corpus, pd.Series) and len(corpus) == lines else pd.RangeIndex(lines)
