"""The .relang file: it keeps a model, and no damage to it gives a crash or a wrong score."""

import gzip
import json
import os
import pickle
import random
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from slow_models import context_sums, random_corpus
from toolkits import AWKWARD

import relang
from relang.lm.formats import binary_reader

pytestmark = pytest.mark.usefixtures("builtin_backend")
TEXT = ["a b c", "b c d a", "é a b", "c"]


@pytest.fixture
def saved():
    relang.train(TEXT).save("m.relang")
    return Path("m.relang").read_bytes()


def load(data):
    Path("damaged.relang").unlink(missing_ok=True)
    Path("damaged.relang").write_bytes(data)
    return relang.load("damaged.relang")


@pytest.mark.parametrize("order", [1, 2, 10])
@pytest.mark.parametrize("tokenizer", ["words", "whitespace", "speech", "characters", "subwords", "letters"])
def test_a_model_comes_back_whole(tokenizer, order):
    model, test = relang.train(AWKWARD + TEXT, order, tokenizer=tokenizer), [*AWKWARD, "Ünseen a b"]
    model.save("m.relang")
    loaded = relang.load("m.relang")
    for again in loaded, pickle.loads(pickle.dumps(loaded)):
        assert (again.tokenizer, again.settings, repr(again)) == (model.tokenizer, model.settings, repr(model))
        assert again.words == model.words
        np.testing.assert_allclose(*(m.score_tokens(test)["log10_prob"] for m in (again, model)), atol=1e-5)
    loaded.save("again.relang")
    assert Path("again.relang").read_bytes() == Path("m.relang").read_bytes()


def test_a_mapped_model_answers_every_query():
    model = relang.train(random_corpus(3, 200, 30))
    model.save("m.relang")
    mapped = relang.load("m.relang")
    np.testing.assert_allclose(*(m.predict("t1", 5)["log10_prob"] for m in (mapped, model)), atol=1e-5)
    assert mapped.sample(3) == model.sample(3)
    np.testing.assert_allclose(context_sums(mapped.prune(max_ngrams=100)), 1, atol=1e-5)
    mixture = relang.interpolate([mapped, model], weights=[0.5, 0.5])
    assert mixture.perplexity("t1 t2 t3") == pytest.approx(model.perplexity("t1 t2 t3"), rel=1e-5)


@pytest.mark.parametrize(
    "options", [{"order": 1}, {"order": 2}, {"order": 10}, {"tokenizer": "subwords"}, {"order": 2, "min_count": 2}]
)
def test_a_file_takes_at_most_20_bytes_for_each_ngram(options):
    model = relang.train(relang.datasets.udhr(["hin"])["hin"], **options)
    model.save("m.relang")
    assert Path("m.relang").stat().st_size <= 20 * model.ngrams.sum()


def test_a_cut_or_a_changed_byte_is_an_error(saved):
    rng = random.Random(0)
    for place in [*range(24), *range(24, len(saved), 3)]:
        changed = bytes([saved[place] ^ 1 << rng.randrange(8)])
        for data in saved[:place], saved[:place] + changed + saved[place + 1 :]:
            with pytest.raises(relang.InputError, match=r"damaged or cut short|upgrade relang"):
                load(data)
    with pytest.raises(relang.InputError, match="damaged"):
        load(saved + b"\0")


def test_a_large_file_is_verified_before_its_first_use(saved, monkeypatch):
    monkeypatch.setattr(binary_reader, "_VERIFIED_AT_ONCE", 0)
    model = load(saved[:-40] + bytes([saved[-40] ^ 1]) + saved[-39:])
    uses = [model.score, model.perplexity, model.predict, lambda _: model.save("x.arpa"), lambda _: pickle.dumps(model)]
    for use in uses:
        with pytest.raises(relang.InputError, match="checksum"):
            use("a b")


def forged(data, rng):
    """A file with a wrong value in its header or its arrays, and checksums that hide it."""
    (length,) = struct.unpack_from("<I", data, 12)
    header, body = json.loads(zlib.decompress(data[20 : 20 + length])), bytearray(data[20 + length :])
    sizes = header["sizes"]
    ends = np.cumsum([0, sum(sizes[:-1]) + len(sizes) - 1, sum(sizes[1:]), sum(sizes), sum(sizes[:-1])]) * 4
    if rng.random() < 0.6:
        struct.pack_into(
            "<i", body, 4 * rng.randrange(len(body) // 4), rng.choice([-1, 0, 1, 5, 9, 2**31 - 1, -(2**31)])
        )
    else:
        part = rng.choice([header, header["model"], header["model"]["tokenizer"], header["model"]["settings"]])
        part[rng.choice(list(part))] = rng.choice([None, -1, 2**70, 1.5, "", "\ud800", [], [3], [[]], {}, {"a": 1}])
    if isinstance(header["checksums"], list):
        header["checksums"] = [zlib.crc32(body[a:b]) for a, b in zip(ends, [*ends[1:], None], strict=True)]
    packed = zlib.compress(json.dumps(header).encode())
    packed += bytes(-(20 + len(packed)) % 8)
    return data[:12] + struct.pack("<II", len(packed), zlib.crc32(packed)) + packed + body


def test_forged_checksums_give_an_error_or_finite_scores(saved):
    rng, loaded = random.Random(0), 0
    for _ in range(200):
        try:
            model = load(forged(saved, rng))
            scores = [*map(model.score, [*TEXT, "d d z"]), *model.predict("a b")["log10_prob"]]
            model.save("again.arpa")
        except relang.RelangError:
            continue
        loaded += 1
        assert np.isfinite(scores).all()
    assert 10 < loaded < 150


def test_saving_over_a_mapped_file_leaves_its_model_as_it_was(saved):
    model = relang.load("m.relang")
    relang.train("other words").save("m.relang")
    assert model.perplexity(TEXT) == pytest.approx(relang.train(TEXT).perplexity(TEXT), rel=1e-5)
    assert relang.load("m.relang").vocabulary == {"other", "words"}


@pytest.mark.parametrize("length", [0, None])
def test_a_file_that_is_overwritten_in_place_is_noticed(saved, length):
    model = relang.load("m.relang")
    score = model.score("a b")
    os.utime("m.relang", (1, 1))
    assert model.score("a b") == score
    Path("m.relang").write_bytes(saved[::-1][:length])
    for use in model.score, model.perplexity, model.predict:
        with pytest.raises(relang.InputError, match="overwritten"):
            use("a b")


def test_a_compressed_file_is_refused(saved):
    Path("m.relang.gz").write_bytes(gzip.compress(saved))
    with pytest.raises(relang.InputError, match="uncompressed"):
        relang.load("m.relang.gz")


def test_a_later_format_asks_for_an_upgrade(saved):
    with pytest.raises(relang.InputError, match="upgrade relang"):
        load(saved[:8] + struct.pack("<I", 3) + saved[12:])


def test_a_given_vocabulary_is_saved_once():
    model = relang.train(TEXT, vocabulary=[f"{a}{b}" for a in "abcdefghij" for b in "abcdefghijklmnopqrstuvwxyz"])
    for path in "m.arpa", "m.relang":
        model.save(path)
        assert relang.load(path).settings == model.settings
    assert Path("m.arpa").read_text().count("jz") == 1


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="counts descriptors as Linux lists them")
def test_a_loaded_model_holds_one_descriptor(saved):
    before = len(list(Path("/proc/self/fd").iterdir()))
    models = [relang.load("m.relang") for _ in range(20)]
    assert len({model.score("a b") for model in models}) == 1
    assert len(list(Path("/proc/self/fd").iterdir())) <= before + 20


def test_a_renamed_file_goes_on_scoring_until_it_is_cut(saved):
    model = relang.load("m.relang")
    score = model.score("a b")
    Path("m.relang").rename("moved")
    assert model.score("a b") == score
    Path("moved").write_bytes(b"")
    with pytest.raises(relang.InputError, match="overwritten"):
        model.score("a b")


def test_a_model_of_words_and_characters_is_one_file():
    parts = [relang.train(TEXT), relang.train(TEXT, tokenizer="characters")]
    model = relang.interpolate(parts, weights=[1, 3])
    model.save("both.relang")
    again = relang.load("both.relang")
    assert (again.word_weight, again.word_model.vocabulary) == (0.25, parts[0].vocabulary)
    assert again.score("a bé c") == pytest.approx(model.score("a bé c"), abs=1e-4)
    data = Path("both.relang").read_bytes()
    assert data[8:12] == struct.pack("<I", 2)
    for length in range(0, len(data), 7):
        with pytest.raises(relang.InputError, match="damaged or cut short"):
            load(data[:length])
    with pytest.raises(relang.OptionError, match=r"only a \.relang file"):
        model.save("both.arpa")
    with pytest.raises(relang.OutputError, match="also an input"):
        again.word_model.save("both.relang")


def test_the_words_of_such_a_model_may_have_been_split_by_a_function():
    parts = [relang.train(TEXT, tokenizer=str.split), relang.train(TEXT, tokenizer="characters")]
    model = relang.interpolate(parts, weights=[1, 3])
    model.save("both.relang")
    assert relang.load("both.relang", tokenizer=str.split).score("a bé") == pytest.approx(model.score("a bé"), abs=1e-4)
