"""`mine`: sample a pool, learn the seed's language against the sample, and keep the pool's lines in that language."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Real

import numpy as np
from scipy.special import expit, logit

from relang._util.sharding import ExecutorLike
from relang._util.types import Floats
from relang.adapt.mining.classifier import Classifier
from relang.adapt.mining.features import MAX_CHARACTERS
from relang.adapt.mining.learning import learn
from relang.adapt.mining.result import MinedLines
from relang.adapt.selection import (
    ALL_ROWS,
    TARGET,
    Pool,
    PoolLike,
    RandomRanker,
    evenly_spaced,
    has_no_blank_side,
    scores_table,
    side_of,
)
from relang.errors import OptionError
from relang.text import Corpus, Tokenizer, TokenizerLike, batches, learn_tokenizer, read_lines
from relang.text.reading import reads_files

#: Lines in each sample of the pool. Learning from one takes about a second.
SAMPLE_LINES = 25_000
#: More lines of a seed than this add time, and no accuracy.
_MAX_SEED_LINES = 5000
#: Characters that are scored at once. Their features take about 50 times as many bytes.
_BATCH_SIZE = 2_000_000


@reads_files()
def mine(
    target: Corpus,
    *,
    pool: PoolLike,
    min_probability: float = 0.5,
    tokenizer: TokenizerLike | None = None,
    encoding: str | None = None,
    seed: int = 0,
    executor: ExecutorLike = None,
    progress: bool = True,
) -> MinedLines:
    """Find the lines of a pool, such as a crawl, that are in the language of some known sentences.

    The pool needs no labels, and may hold the language's closest relatives. Files are streamed, so memory depends on
    what is kept. A repeated line is kept once.

    Parameters
    ----------
    target
        The seed: about 300 sentences or more in the language, one to a line.
    pool
        A corpus (also a glob or a list of paths), or a mapping from names to several. A `Parallel` is judged by its
        target side.
    min_probability
        The least probability of a line that is kept. With 0, every line is scored and kept.
    tokenizer
        What a line's words are, as for `relang.train`. It learns from the seed, and one of smaller units gives the
        words that those are cut from. The default is runs of letters in lower case, which is faster.
    encoding
        The encoding of the files.
    seed
        Fixes the random samples of the pool.
    executor
        A ``concurrent.futures.Executor`` or a Dask ``Client`` to score the pool on.
    progress
        Whether to show progress bars.

    Returns
    -------
    MinedLines
        The lines, likeliest first, with their probabilities and places. There may be none.

    Raises
    ------
    InputError
        If a corpus cannot be read, the pool is empty, or the seed has fewer than two lines with letters.
    OptionError
        If an argument is not allowed.

    See Also
    --------
    relang.select : Ranks a pool by its likeness to a text, in topic as much as in language.
    relang.nearest : Names the language of each line, among languages for which there are texts.

    Examples
    --------
    >>> from relang.datasets import udhr
    >>> texts = udhr(["fi", "et", "hu", "sv"])
    >>> crawl = {code: texts[code] for code in ("et", "hu", "sv")}
    >>> crawl["mixed"] = ["Barnen leker på stranden.", "Jokaisella lapsella on oikeus käydä koulua ja saada opetusta."]
    >>> mine(texts["fi"], pool=crawl).scores[["origin", "line"]]
      origin  line
    0  mixed     2
    """
    if isinstance(min_probability, bool) or not (isinstance(min_probability, Real) and 0 <= min_probability <= 1):
        raise OptionError(f"min_probability={min_probability!r} is not allowed: give a number from 0 to 1")
    at_random = RandomRanker.seeded(seed)
    random = np.random.default_rng(at_random.seed)
    seed_lines = _seed_lines(target, encoding, at_random)
    learned = None if tokenizer is None else _word_tokenizer(seed_lines, tokenizer)
    opened = Pool.of(pool, encoding, executor, progress)

    sample = opened.best(at_random, SAMPLE_LINES, label="sampling the pool").rows
    classifier = learn(seed_lines, _distinct(row.text for row in sample), learned, random)
    if len(sample) == SAMPLE_LINES:
        # A close relative may be too rare for a random sample to show how it differs.
        sample += opened.best(_CloseLineRanker(classifier, at_random), SAMPLE_LINES, label="finding close lines").rows
        classifier = learn(seed_lines, _distinct(row.text for row in sample), learned, random)

    ranker = _LanguageRanker(classifier, logit(float(min_probability)))
    found, pool_size = opened.best(ranker, ALL_ROWS, label="scoring the pool", cut_off=-ranker.least_log_odds)
    scores = scores_table(found, opened).rename(columns={"score": "probability"})
    scores["probability"] = expit(-scores["probability"].to_numpy())
    settings = {"min_probability": min_probability, "tokenizer": tokenizer, "seed": at_random.seed}
    return MinedLines(scores, pool_size, settings)


@dataclass(frozen=True)
class _LanguageRanker:
    """Scores a row by the log odds against its being in the language."""

    classifier: Classifier
    least_log_odds: float

    def __call__(self, rows: Iterable[str]) -> Iterator[tuple[list[str], Floats]]:
        for batch in batches(rows, _BATCH_SIZE):
            log_odds = self.classifier.log_odds(_as_judged(batch), self.least_log_odds)
            yield batch, np.where(has_no_blank_side(batch), -log_odds, np.nan)


@dataclass(frozen=True)
class _CloseLineRanker:
    """Draws rows in proportion to their probability of being in the language, by priority sampling."""

    classifier: Classifier
    at_random: RandomRanker

    def __call__(self, rows: Iterable[str]) -> Iterator[tuple[list[str], Floats]]:
        for batch, log_odds_against in _LanguageRanker(self.classifier, least_log_odds=0)(rows):
            yield batch, self.at_random.draws(batch) / expit(-log_odds_against)


def _word_tokenizer(seed_lines: list[str], tokenizer: TokenizerLike) -> Tokenizer:
    learned = learn_tokenizer(seed_lines, tokenizer)
    return learned if learned.gives_words else learn_tokenizer(seed_lines, learned.of_words())


def _as_judged(rows: Iterable[str]) -> list[str]:
    """The part of each row that the classifier reads. Rows that differ only in spacing are the same."""
    return [evenly_spaced(line)[:MAX_CHARACTERS] for line in side_of(rows, TARGET)]


def _distinct(rows: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(_as_judged(rows)))


def _seed_lines(target: Corpus, encoding: str | None, at_random: RandomRanker) -> list[str]:
    """The distinct lines, in an order that depends only on their text."""
    lines = _distinct(filter(str.strip, read_lines(target, encoding, strip_gutenberg=True)))
    return [lines[place] for place in np.argsort(at_random.draws(lines))[:_MAX_SEED_LINES].tolist()]
