"""The built-in backend on an executor: workers count shards, add up their counts, and one of them makes the model.

Kneser-Ney smoothing needs the n-grams that a cut-off drops: they are in the counts of counts, the continuation counts
and each context's total. So nothing is cut until the model has been estimated, and that too is done by a worker.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from relang._util.sharding import sum_shards
from relang._util.workers import ExecutorLike, workers_of
from relang.lm.ngrams import Backoff, CompactCounts, cuts_ngrams, estimate_with_unknown, without_rare_ngrams
from relang.lm.tokens import EOS, SpooledText, WordChoice, no_tokens, vocabulary_of
from relang.text import Corpus, Tokenizer
from relang.text.reading import TrainingShard, joined, training_shards


class ShardedText:
    """A training corpus that an executor's workers read."""

    def __init__(self, corpus: Corpus, encoding: str | None, executor: ExecutorLike, progress: bool) -> None:
        with workers_of(executor) as workers:
            shards = training_shards(corpus, encoding, workers.count())
        self._corpus, self._encoding = corpus, encoding
        self._sum = partial(sum_shards, pieces=shards, executor=executor, progress=progress)

    def learn(self, tokenizer: Tokenizer) -> Tokenizer:
        """The tokenizer, having learned from the whole text."""
        if tokenizer.learned:
            return tokenizer
        return self._sum(partial(_count_chunks, tokenizer, self._encoding), tokenizer.learn, label="reading")

    def train(self, tokenizer: Tokenizer, choice: WordChoice, smoothing: str, min_counts: Sequence[int]) -> Backoff:
        """The model, with an order for each entry of ``min_counts``."""
        count = partial(_count_ngrams, tokenizer, self._encoding, len(min_counts), choice)
        trained = self._sum(count, partial(_estimate, choice, smoothing, min_counts), label="counting")
        if trained is None:
            raise no_tokens(self._corpus, "the corpus")
        return trained


def _count_chunks(tokenizer: Tokenizer, encoding: str | None, shards: Sequence[TrainingShard]) -> Counter[str]:
    with SpooledText(joined(shards), tokenizer, encoding) as text:
        return Counter(text.chunk_counts())


def _count_ngrams(
    tokenizer: Tokenizer, encoding: str | None, order: int, choice: WordChoice, shards: Sequence[TrainingShard]
) -> CompactCounts:
    with SpooledText(joined(shards), tokenizer, encoding) as text:
        seen = text.word_counts(tokenizer).keys()
        words = vocabulary_of(seen if choice.given is None else seen & choice.given)
        return CompactCounts.of_batches(text.batches(tokenizer, words), order)


def _estimate(choice: WordChoice, smoothing: str, min_counts: Sequence[int], total: CompactCounts) -> Backoff | None:
    counts = total.counts()
    if not counts.counts[0].any():
        return None
    chosen = choice.choose(dict(zip(counts.words[EOS + 1 :], counts.counts[0][EOS + 1 :].tolist(), strict=True)))
    for words in (chosen.counted, chosen.words):
        if words != counts.words:
            counts = counts.with_words(words)
    model = estimate_with_unknown(counts, smoothing)
    return without_rare_ngrams(model, counts, min_counts) if cuts_ngrams(min_counts) else model
