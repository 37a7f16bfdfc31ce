"""Training in parts: the same model however it is cut, within its memory, and with nothing left behind."""

import errno
import pickle
import random
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from slow_models import SlowModel, random_corpus
from toolkits import needs_lmplz, token_log10_probs

import relang
from relang.backends.corrections import without_rare_ngrams
from relang.lm.ngrams import SMOOTHINGS, count_ngrams, estimate, parts
from relang.lm.tokens import encode
from relang.text import get_tokenizer
from relang.training.pipeline import train_in_parts

pytestmark = pytest.mark.usefixtures("builtin_backend")


@pytest.fixture
def temporary(monkeypatch, tmp_path):
    """The folder for temporary files."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


@pytest.fixture
def tiny_parts(monkeypatch):
    """Parts of 30 tokens, in which common words merge their windows and rare ones share a part."""
    for module in "pipeline", "reading":
        monkeypatch.setattr(f"relang.training.{module}.part_size", lambda *_: 30)


@pytest.fixture(scope="module")
def lines():
    return "\n".join(relang.datasets.udhr(["spa", "fin", "tur", "eus", "hun", "deu_1996"]).values()).splitlines()


def arrays(table):
    return np.hstack(table.index.keys + table.probs + table.bows)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("order", [1, 2, 3, 5])
def test_equals_the_slow_obvious_model(tiny_parts, order, smoothing):
    text = random_corpus(order, 80, 25)
    test = [*random_corpus(100, 10, 40), *text[:5]]
    slow = SlowModel(text, order, smoothing)
    found = token_log10_probs(relang.train(text, order, smoothing, "whitespace"), test)
    np.testing.assert_allclose(found, [score for line in test for score in slow.log10_probs(line)], atol=1e-7)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("min_count", [(1, 2, 2, 3), (6, 1, 1, 2), (1, 1000, 1000, 1000)])
def test_cut_offs_equal_those_made_in_the_whole_model(tiny_parts, smoothing, min_count):
    text = random_corpus(0, 80, 25)
    found = relang.train(text, 4, smoothing, "whitespace", min_count=min_count).to_backoff()
    counts = count_ngrams(encode(text, get_tokenizer("whitespace")).with_words(found.words), 4)
    expected = without_rare_ngrams(estimate(counts, smoothing), counts, min_count)
    np.testing.assert_allclose(arrays(found), arrays(expected), atol=1e-9)


@pytest.mark.parametrize("name", ["m.arpa", "m.arpa.gz", "m.relang", pytest.param("m.klm", marks=needs_lmplz)])
@pytest.mark.parametrize("options", [{"order": 4, "min_count": (1, 1, 2)}, {"order": 1}])
def test_output_is_the_file_that_save_writes(lines, temporary, name, options):
    whole = relang.train(lines, **options)
    Path("saved").mkdir()
    whole.save(Path("saved", name))
    written = relang.train(lines, memory="1M", output=name, **options)
    assert Path(name).read_bytes() == Path("saved", name).read_bytes()
    assert (written.settings, written.tokenizer, written.capitals) == (whole.settings, whole.tokenizer, whole.capitals)
    assert written.perplexity(lines[:20]) == pytest.approx(whole.perplexity(lines[:20]), rel=1e-5)
    assert not list(temporary.iterdir())


def test_output_keeps_a_function_as_the_tokenizer():
    assert relang.train("A-B", tokenizer=lambda line: line.split("-"), output="m.relang").evaluate("B-A")["oovs"] == 0


def test_output_is_checked_before_the_corpus_is_read():
    Path("text.arpa").write_text("a b")
    with pytest.raises(relang.OutputError, match="also an input"):
        relang.train(Path("text.arpa"), output="text.arpa")
    with pytest.raises(relang.OptionError, match="ending"):
        relang.train(map(pytest.fail, ["read"]), output="model.png")


def test_a_model_larger_than_memory_is_mapped_from_files_without_names(lines, temporary):
    mapped = relang.train(lines, 7, memory="1M")
    assert isinstance(mapped.to_backoff().scorer.probs.base, np.memmap)
    assert not list(temporary.iterdir())
    expected = arrays(relang.train(lines, 7).to_backoff())
    np.testing.assert_array_equal(arrays(pickle.loads(pickle.dumps(mapped)).to_backoff()), expected)


def test_memory_does_not_follow_the_model(monkeypatch):
    def traced(*arguments):
        tracemalloc.start()  # Reading takes a fixed amount, which is more than this small model's.
        return train_in_parts(*arguments)

    rng = random.Random(0)
    text = [" ".join(map(str, rng.choices(range(2000), k=20))) for _ in range(15_000)]
    relang.train("a b", output="m.relang")  # Loads the compiled code.
    monkeypatch.setattr("relang.training.models.train_in_parts", traced)
    try:
        relang.train(text, 8, tokenizer="whitespace", memory="8M", output="m.relang")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 10e6 < 25e6 < Path("m.relang").stat().st_size


def test_a_full_disk_is_a_clear_error_and_leaves_the_old_model(lines, temporary, monkeypatch):
    def fill_up(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("m.arpa").write_text("old")
    monkeypatch.setattr("relang._util.store.pickle.dump", fill_up)
    with pytest.raises(relang.OutputError, match=r"No space left.*TMPDIR"):
        relang.train(lines, 5, memory="1M", output="m.arpa")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("m.arpa", "old")]
    assert not list(temporary.iterdir())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_while_reading_is_the_same_error(lines, monkeypatch):
    monkeypatch.setattr("relang.lm.tokens.corpus._MEMORY_BYTES", 1)
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: Path("/dev/full").open("wb"))  # noqa: SIM115
    with pytest.raises(relang.OutputError, match=r"No space left.*TMPDIR"):
        relang.train(lines[:5])


def test_ctrl_c_leaves_no_file(lines, temporary, monkeypatch):
    def interrupt(*_):
        assert list(temporary.rglob("*/*"))
        raise KeyboardInterrupt

    monkeypatch.setattr(parts, "smooth", interrupt)
    with pytest.raises(KeyboardInterrupt):
        relang.train(lines, 5, memory="1M", output="m.arpa")
    assert not [*Path().iterdir(), *temporary.iterdir()]
