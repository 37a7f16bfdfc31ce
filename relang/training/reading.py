"""From a corpus to the runs of word ids that the pipeline takes: in this process, or shard by shard on workers."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from relang._util.stages import LocalStages, Stages, Task
from relang._util.types import Ints
from relang.backends import TrainingText
from relang.lm.ngrams import parts
from relang.lm.tokens import SPECIALS, Encoded, SpooledText, WordChoice, WordTable
from relang.text import Corpus, Tokenizer
from relang.training.pipeline import StoredText, part_size


def store_text(stages: LocalStages, text: TrainingText) -> StoredText:
    """A text that this process has read."""
    size = part_size(stages, text.tokens, text.order)
    frequencies = np.zeros(len(text.words), np.int64)
    runs = []
    for ids in _regrouped(text.batches(), size):
        np.add.at(frequencies, ids, 1)
        runs += [stages.store.keep([run])[0] for run in parts.overlapping_runs(ids, text.order, 2 * size)]
    return StoredText(text.words, frequencies, runs)


def _regrouped(batches: Iterable[Encoded], size: int) -> Iterator[Ints]:
    """The tokens in batches of at least ``size``, but for the last."""
    held: list[Ints] = []
    for batch in batches:
        held.append(batch.ids)
        if sum(map(len, held)) >= size:
            yield np.concatenate(held)
            held.clear()
    if held:
        yield np.concatenate(held)


class ShardedText:
    """A corpus in shards, which the workers read."""

    def __init__(self, stages: Stages, shards: Sequence[Corpus], encoding: str | None) -> None:
        self._stages = stages
        self._shards = shards
        self._encoding = encoding

    def learn(self, tokenizer: Tokenizer) -> Tokenizer:
        """The tokenizer, having learned from the whole text."""
        if tokenizer.learned:
            return tokenizer
        total: Counter[str] = Counter()
        for results in self._on_each_shard(_count_chunks, tokenizer, 1):
            total.update(*self._stages.fetch([results[0]]))
        return tokenizer.learn(total)

    def store(self, tokenizer: Tokenizer, choice: WordChoice, order: int) -> StoredText:
        """The text in the words that are chosen for it."""
        stages = self._stages
        encoded = self._on_each_shard(_encode, tokenizer, 2)
        word_counts: Counter[str] = Counter()
        lengths = []
        for results in encoded:
            [(own_counts, length)] = stages.fetch([results[0]])
            word_counts.update(own_counts)
            lengths.append(length)
        chosen = choice.choose(word_counts)

        size = 2 * part_size(stages, sum(lengths), order)
        run_counts = [math.ceil(length / size) for length in lengths]
        shared = stages.workers.share(tuple(chosen))
        tasks = [Task((shared, results[1]), 1 + count) for results, count in zip(encoded, run_counts, strict=True)]
        frequencies = np.zeros(len(chosen.words), np.int64)
        runs = []
        numbered = stages.run("numbering", partial(_to_runs, order, size), tasks)
        for results, count in zip(numbered, run_counts, strict=True):
            frequencies += stages.fetch([results[0]])[0]
            runs += [results[1 + number] for number in range(count)]
        return StoredText(chosen.words, frequencies, runs)

    def _on_each_shard(self, function: Any, tokenizer: Tokenizer, values: int) -> list[Any]:
        share = self._stages.workers.share
        shared = share(tokenizer)
        tasks = (Task((share(shard), shared), values) for shard in self._shards)
        return self._stages.run("reading", partial(function, self._encoding), tasks)


def _count_chunks(encoding: str | None, shard: Corpus, tokenizer: Tokenizer) -> list[dict[str, int]]:
    with SpooledText(shard, tokenizer, encoding) as text:
        return [text.chunk_counts()]


def _encode(encoding: str | None, shard: Corpus, tokenizer: Tokenizer) -> list[Any]:
    """A shard's word counts with its number of tokens, and its words with its tokens as their ids."""
    with SpooledText(shard, tokenizer, encoding) as text:
        word_counts = text.word_counts(tokenizer)
        words = [*SPECIALS, *word_counts]
        ids = np.concatenate([batch.ids for batch in text.batches(tokenizer, words)])
    return [(word_counts, len(ids)), (words, ids)]


def _to_runs(order: int, size: int, chosen: tuple[list[str], list[str]], shard: tuple[list[str], Ints]) -> list[Ints]:
    """How often each of the model's words occurs in a shard, then the shard's runs."""
    words, counted = chosen
    own_words, ids = shard
    new_ids = WordTable(counted).ids(own_words)
    if counted is not words:
        new_ids = WordTable(words).ids(counted).take(new_ids)
    frequencies = np.zeros(len(words), np.int64)
    ids = new_ids[ids]
    np.add.at(frequencies, ids, 1)
    return [frequencies, *parts.overlapping_runs(ids, order, size)]
