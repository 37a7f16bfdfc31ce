"""Merged counts against those of the whole text."""

import random

import numpy as np
import pytest

from relang.lm import count_ngrams, encode
from relang.lm.ngrams.compact_counts import CompactCounts
from relang.text import get_tokenizer

SPLIT = get_tokenizer("whitespace")


def assert_same(found, expected):
    assert list(found.words) == list(expected.words)
    for ours, theirs in zip(found.index.keys + found.counts, expected.index.keys + expected.counts, strict=True):
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("seed", range(25))
def test_parts_with_other_vocabularies_add_up_to_the_whole(seed):
    rng = random.Random(seed)
    parts = []
    for _ in range(3):
        words = rng.sample([*"abcdefgé", "<unk>"], rng.randint(1, 6))
        # 200 copies of a line twice over pass what the narrowest integer holds.
        parts.append([" ".join(rng.choices(words, k=rng.randint(1, 6))) for _ in range(rng.randint(1, 20))])
        parts[-1] += ["a b"] * rng.choice([0, 200])
    order = 1 + seed % 5
    first, second, third = (CompactCounts(count_ngrams(encode(part, SPLIT), order)) for part in parts)
    whole = count_ngrams(encode([line for part in parts for line in part], SPLIT), order)
    assert_same((first + second + third).counts(), whole)


def test_a_long_text_is_counted_in_parts(monkeypatch):
    monkeypatch.setattr("relang.lm.ngrams.compact_counts.PART_TOKENS", 40)
    rng = random.Random(0)
    text = encode([" ".join(rng.choices("abcde", k=5)) for _ in range(200)], SPLIT)
    batches = (text.take(np.arange(start, start + 4)) for start in range(0, 200, 4))
    assert_same(CompactCounts.of_batches(batches, 3).counts(), count_ngrams(text, 3))
