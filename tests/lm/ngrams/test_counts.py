"""Counting and indexing, against dictionaries of tuples."""

import pickle
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from relang.lm.ngrams import count_batches, count_ngrams, estimate, lookup, parts, shared_index, sorting_order
from relang.lm.ngrams import counts as counts_module
from relang.lm.tokens import encode, encode_words
from relang.text import get_tokenizer


def random_lines(rng, count):
    words = rng.sample("abcdefghij", rng.randint(1, 8))
    return [" ".join(rng.choices(words, k=rng.randint(1, 7))) for _ in range(count)]


def counted(lines, order):
    return count_ngrams(encode(lines, get_tokenizer("whitespace")), order)


def listed(part, level):
    return [tuple(part.words[i] for i in row) for row in part.index.ngrams(level)]


def as_dict(counts):
    pairs = (zip(listed(counts, level), values.tolist(), strict=True) for level, values in enumerate(counts.counts))
    return {ngram: count for level in pairs for ngram, count in level if count}


def slow_counts(lines, order):
    sentences = [("<s>", *line.split(), "</s>") for line in lines]
    counts = Counter(s[i : i + n] for s in sentences for n in range(1, order + 1) for i in range(len(s) - n + 1))
    del counts["<s>",]
    return counts


@pytest.mark.parametrize("seed", range(20))
def test_counts_and_suffixes_equal_those_in_a_dictionary(seed):
    rng = random.Random(seed)
    lines = random_lines(rng, rng.randint(1, 30))
    order = seed % 10 + 1
    counts = counted(lines, order)
    assert as_dict(counts) == slow_counts(lines, order)
    for level in range(1, order):
        shorter = listed(counts, level - 1)
        assert [shorter[row] for row in counts.index.suffixes[level]] == [one[1:] for one in listed(counts, level)]


@pytest.mark.parametrize("top", [2, 1000, 2**31])
def test_sorting_order_is_lexsort(top):
    table = np.random.default_rng(0).integers(0, top, (100, 6)).repeat(2, axis=0)
    table[::3, :3] = 0
    np.testing.assert_array_equal(sorting_order(table, range(1, 6)), np.lexsort(table.T[:0:-1]))


def test_a_common_word_is_shared_out_among_parts():
    ids = np.random.default_rng(0).zipf(1.5, 10_000).clip(max=1000) + 2  # The commonest is 38% of the text.
    ids[1:][ids[:-1] == 4] += 500  # What follows the second commonest is rare elsewhere, as after <s>.
    partition = parts.Partition.of(np.bincount(ids), 300, *parts.sample_run(300, ids))
    found = partition.parts_of(ids[:-1], ids[1:])
    np.testing.assert_array_equal(found, partition.bounds.searchsorted(ids[:-1] << 32 | ids[1:], "right") - 1)
    _, pair_counts = np.unique(ids[:-1] << 32 | ids[1:], return_counts=True)
    assert np.bincount(found).max() < pair_counts.max() + 400
    assert len(set(found[ids[:-1] == 4])) >= 3


@pytest.mark.parametrize(("words", "order"), [(3, 1), (3, 10), (7, 4), (60, 9), (60, 10)])
def test_merged_windows_count_as_the_text_does(words, order):
    rng = random.Random(order)
    lines = [[str(rng.randrange(words)) for _ in range(rng.randrange(1, 15))] for _ in range(500)]
    text = encode(list(map(" ".join, lines)), get_tokenizer("whitespace"))
    weights = np.arange(len(lines)) % 3 + 1
    counts = count_ngrams(replace(text, weights=weights), order)
    expected = Counter()
    for line, weight in zip(lines, weights, strict=True):
        tokens = ["<s>", *line, "</s>"]
        for start in range(order == 1, len(tokens) - order + 1):
            expected[tuple(tokens[start : start + order])] += weight
    ngrams = (tuple(counts.words[word] for word in row) for row in counts.index.ngrams(order - 1))
    assert +Counter(dict(zip(ngrams, counts.counts[-1], strict=True))) == expected


def test_consecutive_rows_are_listed_as_any_others():
    index = counted(random_lines(random.Random(5), 60), 4).index
    for level, size in enumerate(index.sizes):
        for rows in slice(0, size), slice(size // 3, size // 2), slice(size - 1, size), slice(2, 2):
            np.testing.assert_array_equal(index.ngrams(level, rows), index.ngrams(level, np.arange(size)[rows]))


def test_batches_and_streams_give_the_same_counts(monkeypatch):
    lines, types = random_lines(random.Random(1), 200), {"abba": 3, "b": 2, "cabacabacabacabac": 1, "ca": 7}
    weighted = as_dict(count_ngrams(encode_words(types), 3))
    monkeypatch.setattr(counts_module, "_RUN", 2)
    assert as_dict(counted(lines, 4)) == slow_counts(lines, 4)
    text = encode(lines, get_tokenizer("whitespace"))
    assert as_dict(count_batches((text.take(np.array([i])) for i in range(200)), 4)) == slow_counts(lines, 4)
    assert as_dict(count_ngrams(encode_words(types), 3)) == weighted


def test_a_shared_index_has_every_ngram_once():
    rng = random.Random(2)
    texts = [counted(random_lines(rng, 20), order) for order in (3, 1, 4)]
    words, index, rows = shared_index(texts)
    for part, part_rows in zip(texts, rows, strict=True):
        for level, level_rows in enumerate(part_rows):
            assert [tuple(words[i] for i in row) for row in index.ngrams(level, level_rows)] == listed(part, level)
        np.testing.assert_equal(index.rows_of(part.index, part_rows[0]), part_rows)
    assert index.sizes[2] == len(set(listed(texts[0], 2) + listed(texts[2], 2)))
    np.testing.assert_equal(pickle.loads(pickle.dumps(index)).keys, index.keys)


def test_a_subset_hands_down_its_suffixes():
    index = counted(random_lines(random.Random(4), 60), 4).index
    kept = [np.arange(index.sizes[1]) % 3 > 0]
    for level in 2, 3:
        kept.append(index.per_row(level, kept[-1]) & (np.arange(index.sizes[level]) % 4 > 0))
    found_anew = index.subset(kept).suffixes
    assert min(index.suffixes[3]) >= 0 > min(found_anew[3])
    np.testing.assert_equal(index.subset(kept).suffixes, found_anew)


def test_a_text_scores_the_same_in_pieces_and_by_the_sentence(monkeypatch):
    lines = random_lines(random.Random(3), 300)
    model = estimate(counted(lines[:100], 4), "kneser-ney")
    text = encode(lines[100:], get_tokenizer("whitespace")).with_words(model.words)
    whole, first = model.score(text.ids), text.line_starts[1]
    monkeypatch.setattr(lookup, "_PIECE", 7)
    np.testing.assert_array_equal(model.score(text.ids), whole)
    assert model.scorer.total(text.ids[:first].tolist()) == pytest.approx(whole[:first].sum())
    assert model.scorer.total([]) == len(model.score(text.ids[:0])) == 0
