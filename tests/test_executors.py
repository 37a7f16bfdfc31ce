"""Scoring, selection and transliteration give the same result on any executor as in one process."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from distributed import Client, LocalCluster

import relang

CODES = ["ita", "spa", "por_PT", "cat", "fra", "ron_2006"]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path_factory.mktemp("dask"))}
    scheduler = {"dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(params=["threads", "dask"])
def executor(request):
    with ThreadPoolExecutor(2) as threads:
        yield threads if request.param == "threads" else request.getfixturevalue("client")


@pytest.fixture(params=["files", "one text"])
def corpus(request, monkeypatch):
    texts = relang.datasets.udhr(CODES)
    if request.param == "one text":
        monkeypatch.setattr("relang.text.sharding.SHARD_SIZE", 9000)
        return "\n".join(texts.values())
    for code, text in texts.items():
        Path(f"{code}.txt").write_text(text + "\n\n", encoding="utf-8")
    return Path("*.txt")


@pytest.fixture(scope="module")
def galician():
    return relang.datasets.udhr(["glg"])["glg"]


def test_scoring(executor, corpus, galician):
    model = relang.train(galician)
    assert model.perplexity(corpus, executor=executor) == pytest.approx(model.perplexity(corpus), rel=1e-12)
    pd.testing.assert_frame_equal(model.score_tokens(corpus, executor=executor), model.score_tokens(corpus))


def test_selection(executor, corpus, galician):
    there, here = (relang.select(galician, pool=corpus, n=40, executor=one).scores for one in (executor, None))
    pd.testing.assert_frame_equal(there, here)


def test_transliteration(executor, corpus):
    rules = relang.Transliterator.builtin("it", "es")
    expected = [rules(line) for line in relang.text.read_lines(corpus)]
    assert relang.transliterate(corpus, rules, executor=executor) == expected
    for one in (executor, None):
        relang.transliterate(corpus, rules, output="out.gz", executor=one)
        assert list(relang.text.read_lines(Path("out.gz"))) == expected
    assert not list(Path().glob(".*"))


def test_a_workers_error_reaches_the_caller_and_the_old_output_stays(executor):
    Path("a.txt").write_text("uno")
    Path("b.txt").write_bytes(b"\xff")
    Path("out").write_text("old")
    with pytest.raises(relang.InputError, match=r"b\.txt, line 1"):
        relang.transliterate(Path("*.txt"), relang.Transliterator.builtin("it", "es"), output="out", executor=executor)
    assert Path("out").read_text() == "old"


def test_a_worker_killed_midway(client, corpus, galician, tmp_path):
    parent, killed = os.getpid(), tmp_path / "killed"

    def tokenizer(line):
        if "Article 20" in line and os.getpid() != parent and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return line.split()

    there, here = (relang.select(galician, pool=corpus, n=40, tokenizer=tokenizer, executor=e) for e in (client, None))
    assert killed.exists()
    pd.testing.assert_frame_equal(there.scores, here.scores)
