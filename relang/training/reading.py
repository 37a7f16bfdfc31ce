"""From a corpus to the runs of word ids that the pipeline takes: in this process, or shard by shard on workers."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from relang._util.arrays import Numbering
from relang._util.stages import Handle, Handles, LocalStages, Stages, Task
from relang._util.types import Ints
from relang.backends import TrainingText
from relang.lm.ngrams import parts
from relang.lm.tokens import SPECIALS, Chunker, Chunks, ChunkTokens, Encoded, WordChoice, WordTable, read_chunks
from relang.text import Corpus, Tokenizer
from relang.training.pipeline import StoredText, part_size

#: A window has an id for each order and for the word before, and each takes up to so many bytes.
_BYTES_PER_ID = 4
#: What a worker takes for each byte of its shard. Words and characters measure up to 3, and the allocator holds more.
_BYTES_PER_SHARD_BYTE = 5


def store_text(stages: LocalStages, text: TrainingText) -> StoredText:
    """A text that this process has read."""
    size = part_size(stages, text.tokens, text.order)
    stages.store.expect(_BYTES_PER_ID * (text.order + 1) * text.tokens)
    frequencies = np.zeros(len(text.words), np.int64)
    runs = []
    for ids in _regrouped(text.batches(), size):
        np.add.at(frequencies, ids, 1)
        runs += [stages.store.keep([run]).pop(0) for run in parts.overlapping_runs(ids, text.order, 2 * size)]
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


class _Tally(NamedTuple):
    """Some chunks or words, and how often each occurs."""

    texts: list[str]
    counts: Ints

    @classmethod
    def of(cls, texts: list[str], batches: Iterable[Ints]) -> Self:
        counts = np.zeros(len(texts), np.int64)
        for numbers in batches:
            np.add.at(counts, numbers, 1)
        return cls(texts, counts)


class _Shard(NamedTuple):
    """Handles for the `_Tally` of a shard's chunks or words, and for its text as their numbers."""

    tally: Handle
    numbers: Handle

    @classmethod
    def each_of(cls, results: list[Handles]) -> list[Self]:
        return [cls(handles.pop(0), handles.pop(1)) for handles in results]


class _Addend(NamedTuple):
    """The place in a sum of tallies of each of one tally's texts, and that tally's total count."""

    places: Ints
    total: int


def shard_size(stages: Stages) -> int:
    """How many bytes of text one task has the memory to read."""
    return stages.task_memory() // _BYTES_PER_SHARD_BYTE


class ShardedText:
    """A corpus that the workers have read, and hold shard by shard as numbered chunks. See `SpooledText`."""

    def __init__(self, stages: Stages, tokenizer: Tokenizer, shards: list[_Shard]) -> None:
        self._stages = stages
        self._tokenizer = tokenizer
        self._shards = shards

    @classmethod
    def read(cls, stages: Stages, shards: Sequence[Corpus], tokenizer: Tokenizer, encoding: str | None) -> Self:
        """Let the workers read some `training_shards`."""
        shared = stages.workers.share(tokenizer)
        tasks = (Task((stages.workers.share(shard), shared), 2) for shard in shards)
        results = stages.run("reading", partial(_read, encoding), tasks, len(shards))
        return cls(stages, tokenizer, _Shard.each_of(results))

    def learn(self) -> Tokenizer:
        """The tokenizer, having learned from the whole text."""
        if self._tokenizer.learned:
            return self._tokenizer
        chunks, _ = self._add_up([shard.tally for shard in self._shards])
        return self._tokenizer.learn(dict(zip(chunks.texts, chunks.counts.tolist(), strict=True)))

    def store(self, tokenizer: Tokenizer, choice: WordChoice, order: int) -> StoredText:
        """The text in the words that are chosen for it. This uses up the chunks."""
        stages = self._stages
        shared = stages.workers.share(tokenizer)
        tokenizing = (Task((shared, *shard), 2) for shard in self._shards)
        encoded = _Shard.each_of(stages.run("tokenizing", _encode, tokenizing, len(self._shards)))
        self._shards.clear()

        seen, own_words = self._add_up([shard.tally for shard in encoded])
        counted = zip(seen.texts[len(SPECIALS) :], seen.counts[len(SPECIALS) :].tolist(), strict=True)
        chosen = choice.choose({word: count for word, count in counted if count})
        new_ids = WordTable(chosen.counted).ids(seen.texts)
        if chosen.counted is not chosen.words:
            new_ids = WordTable(chosen.words).ids(chosen.counted).take(new_ids)
        frequencies = np.zeros(len(chosen.words), np.int64)
        np.add.at(frequencies, new_ids, seen.counts)

        size = part_size(stages, int(frequencies.sum()), order)
        tasks = []
        for shard, own in zip(encoded, own_words, strict=True):
            if own.total:
                own_ids = stages.workers.share(parts.narrowed(new_ids.take(own.places)))
                tasks.append(Task((own_ids, shard.numbers), math.ceil(own.total / size)))
        if not tasks:
            return StoredText(chosen.words, frequencies, [])
        numbered = stages.run("numbering", partial(_to_runs, order, size), tasks, len(tasks))
        runs = [results.pop(run) for results, task in zip(numbered, tasks, strict=True) for run in range(task.values)]
        return StoredText(chosen.words, frequencies, runs)

    def _add_up(self, tallies: Sequence[Handle]) -> tuple[_Tally, list[_Addend]]:
        """The sum of the shards' tallies, which are fetched one at a time, and what each one added."""
        numbering = Numbering()
        counts = np.zeros(0, np.int64)
        addends = []
        for handle in tallies:
            [tally] = self._stages.fetch([handle])
            places = numbering.numbers(tally.texts)
            counts = np.pad(counts, (0, len(numbering) - len(counts)))
            np.add.at(counts, places, tally.counts)
            addends.append(_Addend(places, int(tally.counts.sum())))
        return _Tally(list(numbering), counts), addends


def _read(encoding: str | None, shard: Corpus, tokenizer: Tokenizer) -> list[Any]:
    """The tally of a shard's chunks, and its batches of them."""
    chunker = Chunker(tokenizer)
    batches = tuple(read_chunks(shard, chunker, encoding, "the corpus", progress=False))
    return [_Tally.of(chunker.texts(), (batch.numbers for batch in batches)), batches]


def _encode(tokenizer: Tokenizer, chunks: _Tally, batches: Sequence[Chunks]) -> list[Any]:
    """The tally of a shard's words, which start with ``SPECIALS``, and its tokens as places among them."""
    tokens = ChunkTokens(tokenizer)
    tokens.add(chunks.texts)
    ids = [parts.narrowed(tokens.sentences(batch)[0]) for batch in batches]
    return [_Tally.of(tokens.words, ids), np.concatenate([np.empty(0, np.uint8), *ids])]


def _to_runs(order: int, size: int, new_ids: Ints, ids: Ints) -> list[Ints]:
    return list(parts.overlapping_runs(new_ids[ids], order, size))
