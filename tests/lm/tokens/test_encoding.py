"""Text to ids, against calling the tokenizer on each line."""

import random
import sys
import tracemalloc
from collections import Counter

import numpy as np
import pytest

import relang
from relang.lm.tokens import (
    Encoder,
    SentenceEncoder,
    SpooledText,
    corpus,
    encode,
    encode_training,
    escape,
    retokenized,
    vocabulary_of,
    word_ids,
)
from relang.text import get_tokenizer, read_lines, read_text_blocks
from relang.text.reading import corpus as reading

SPACES = [c for c in map(chr, range(sys.maxunicode + 1)) if c.isspace()]
TOKENIZERS = [
    "words",
    "whitespace",
    "speech",
    "characters",
    "subwords",
    "letters",
    "letters:cv",
    lambda s: s.split("a"),
]


def random_lines(seed, count=150):
    rng = random.Random(seed)
    pieces = [*"aabIé’.3\0\u200b日😀\ud800", "<esc:", "abcdefgh", "abcdefgh" * 2, " ", " ", " "]
    return list(
        read_lines("".join(rng.choices([*pieces, rng.choice(SPACES)], k=rng.randrange(25))) for _ in range(count))
    )


def streamed_counts(lines, name):
    """The counts of the words: as a spooled text knows them, and from a pass over its batches."""
    with SpooledText(lines, get_tokenizer(name)) as text:
        word_counts = text.word_counts(tokenizer := text.learn())
        batches = text.batches(tokenizer, vocabulary_of(word_counts))
        return word_counts, sum(batch.word_frequencies() for batch in batches)


def lines_of(text):
    return [[text.words[i] for i in ids] for ids in np.split(text.ids, text.line_starts[1:-1])]


@pytest.mark.parametrize("name", TOKENIZERS)
def test_ids_are_the_tokenizers_tokens(name, monkeypatch):
    monkeypatch.setattr(corpus, "_BATCH_CHARACTERS", 500)
    monkeypatch.setattr(reading, "_BLOCK_CHARACTERS", 500)
    monkeypatch.setattr(corpus, "_MEMORY_BYTES", 100)
    lines = random_lines(0)
    tokenizer, text = encode_training(iter(lines), get_tokenizer(name))
    assert tokenizer == get_tokenizer(name).learn(Counter(" ".join(lines).split()))
    expected = [[w for s in tokenizer.sentences(line) for w in ("<s>", *map(escape, s), "</s>")] for line in lines]
    assert lines_of(text) == lines_of(encode(lines, tokenizer)) == expected
    assert lines_of(Encoder(tokenizer).encode_blocks(list(read_text_blocks(lines)))) == expected
    assert list(text.words[3:]) == sorted({word for line in expected for word in line} - {"<s>", "</s>"})
    word_counts, streamed = streamed_counts(iter(lines), name)
    assert word_counts == Counter(word for line in expected for word in line if word not in ("<s>", "</s>"))
    np.testing.assert_equal(streamed, text.word_frequencies())


@pytest.mark.parametrize("name", TOKENIZERS)
def test_one_sentence_gets_the_ids_that_it_has_in_a_corpus(name):
    lines = [*random_lines(1, 60), "\ufeff a b", "a\ufeffb e\u0301", "a </s> <unk> b", "a\nb", ""]
    tokenizer, text = encode_training(lines[::2], get_tokenizer(name))
    ids = word_ids(text.words)
    one_by_one = SentenceEncoder(tokenizer, ids)
    together = Encoder(tokenizer, empty_sentences=True).encode(list(read_lines(lines)))
    for _ in range(2):  # The second time, the chunks are remembered.
        assert np.concatenate(list(map(one_by_one, lines))).tolist() == together.ids_in(ids).tolist()


def test_tokens_can_be_split_again():
    text = retokenized(encode(["a-b c", "", "- c"], get_tokenizer("whitespace")), lambda token: token.split("-")[:2])
    assert lines_of(text)[:2] == [["<s>", "a", "b", "c", "</s>"], []]


def test_lines_are_split_at_every_kind_of_white_space():
    assert lines_of(Encoder(get_tokenizer("whitespace")).encode([f"a{c}b" for c in SPACES])) == [
        ["<s>", "a", "b", "</s>"]
    ] * len(SPACES)


def test_many_chunks_that_begin_alike_stay_distinct():
    chunks = [f"{'x' * (n % 20)}{n}" for n in range(5000)]
    encoder = Encoder(get_tokenizer("whitespace"))
    for line in (chunks[:3000], chunks[::-1], chunks):
        assert lines_of(encoder.encode([" ".join(line)]))[0][1:-1] == line
    assert len(encoder.words) == 3 + len(chunks)


@pytest.mark.parametrize("tokenizer", ["whitespace", "words", "speech", str.split])
def test_markers_in_the_text_are_the_boundaries_and_the_unknown_word(tokenizer):
    marked = ["<s> sol mar </s>", "<s> <unk> sol </s>", "<s> </s>", "sol </s> <s> mar", "<s> <s> sol"]
    assert [" ".join(line) for line in lines_of(encode(marked, get_tokenizer(tokenizer)))] == [
        "<s> sol mar </s>",
        "<s> <unk> sol </s>",
        "",
        "<s> sol </s> <s> mar </s>",
        "<s> sol </s>",
    ]


def test_a_blank_line_can_be_the_empty_sentence():
    encoder = Encoder(get_tokenizer("speech"), empty_sentences=True)
    assert lines_of(encoder.encode(["", "a", " ?"])) == [["<s>", "</s>"], ["<s>", "a", "</s>"], ["<s>", "</s>"]]
    assert encoder.encode([]).lines == 0


def test_a_spooled_text_gives_unknown_words_and_can_be_read_again():
    tokenizer, words = get_tokenizer("whitespace"), ["<unk>", "<s>", "</s>", "b"]
    with SpooledText(iter(["a b", "", "b"]), tokenizer) as text:
        assert text.chunk_counts() == {"a": 1, "b": 2}
        assert text.head == ["a b\n\nb\n"]
        for _ in range(2):
            assert [batch.ids.tolist() for batch in text.batches(tokenizer, words)] == [[1, 0, 3, 2, 1, 3, 2]]


@pytest.mark.parametrize("lines", [[], ["", " "]])
def test_a_corpus_without_tokens_is_refused(lines):
    for read in encode, encode_training:
        with pytest.raises(relang.InputError, match="no tokens"):
            read(lines, get_tokenizer("words"))


def test_memory_follows_the_distinct_chunks(monkeypatch):
    monkeypatch.setattr(corpus, "_BATCH_CHARACTERS", 10_000)
    monkeypatch.setattr(reading, "_BLOCK_CHARACTERS", 10_000)
    monkeypatch.setattr(corpus, "_HEAD_CHARACTERS", 10_000)
    monkeypatch.setattr(corpus, "_MEMORY_BYTES", 1000)
    rng = random.Random(0)
    lines = [" ".join(str(rng.randrange(300)) for _ in range(20)) for _ in range(1500)]

    def peak(copies):
        tracemalloc.start()
        streamed_counts((line for _ in range(copies) for line in lines), "whitespace")
        result = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return result

    peak(1)  # Compiles.
    assert peak(10) < 1.05 * peak(1)
