"""Training, scoring, selection and transliteration give the same result on any executor as in one process."""

import errno
import os
import pickle
import signal
import tempfile
import threading
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import dask
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster, get_worker

import relang
from relang._util.sharding import map_shards
from relang.training.model_in_parts import ModelInParts
from relang.training.pipeline import train_in_parts

CODES = ["ita", "spa", "por_PT", "cat", "fra", "ron_2006"]
QUIET = {"label": "", "progress": False}


def local_cluster(folder, **options):
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    return LocalCluster(threads_per_worker=1, local_directory=str(folder), **local, **options)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    cluster = local_cluster(tmp_path_factory.mktemp("dask"), n_workers=2)
    with cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        yield pool


@pytest.fixture
def threads():
    with ThreadPoolExecutor(3) as pool:
        yield pool


@pytest.fixture(params=["threads", "client"])
def executor(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def files():
    for code, text in relang.datasets.udhr(CODES).items():
        Path(f"{code}.txt").write_text(text + "\n\n", encoding="utf-8")
    return Path("*.txt")


@pytest.fixture(params=["files", "one text"])
def corpus(request, monkeypatch):
    if request.param == "files":
        return request.getfixturevalue("files")
    monkeypatch.setattr("relang.text.reading.sharding.SHARD_SIZE", 9000)
    return "\n".join(relang.datasets.udhr(CODES).values())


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


def deadly_tokenizer(killed):
    """It kills the first worker that gets to a certain line."""
    parent = os.getpid()

    def tokenizer(line):
        if "Article 20" in line and os.getpid() != parent and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return line.split()

    return tokenizer


def test_a_worker_killed_while_selecting(client, galician, tmp_path):
    pool = list(relang.datasets.udhr(CODES).values())[3].splitlines()
    options = {"pool": pool, "n": 10, "tokenizer": deadly_tokenizer(tmp_path / "killed"), "backend": "builtin"}
    there, here = (relang.select(galician, executor=one, **options) for one in (client, None))
    assert (tmp_path / "killed").exists()
    pd.testing.assert_frame_equal(there.scores, here.scores)


def assert_same_model(corpus, executor, **options):
    there = relang.train(corpus, executor=executor, memory="1M", **options)  # In several parts.
    here = relang.train(corpus, backend="builtin", **options)
    assert (there.backend, there.tokenizer, there.settings) == ("builtin", here.tokenizer, here.settings)
    assert (there.words, there.capitals) == (here.words, here.capitals)
    tables = there.to_backoff(), here.to_backoff()
    np.testing.assert_array_equal(*(np.hstack(table.index.keys + table.probs + table.bows) for table in tables))


def test_training(executor, corpus):
    assert_same_model(corpus, executor, order=4, min_count=(2, 2, 3))


@pytest.mark.parametrize(
    "options",
    [
        {"max_words": 300, "smoothing": "good-turing"},
        {"vocabulary": ["de", "la", "article", "diritto", "zebra"], "min_count": 40, "smoothing": "witten-bell"},
        {"tokenizer": "characters", "order": 4},
        {"tokenizer": "letters", "order": 1},
    ],
)
def test_training_with_every_option(threads, files, options):
    assert_same_model(files, threads, **options)


def test_workers_share_one_file_and_some_may_get_none_of_it(threads, monkeypatch):
    monkeypatch.setattr("relang.text.reading.sharding.STRIPED_BYTES", 0)
    text = "\n".join(relang.datasets.udhr(CODES).values())
    Path("book.txt").write_text(f"Licence\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n{text * 3}", "utf-16")
    assert_same_model(Path("book.txt"), threads, encoding="utf-16")


def test_a_worker_killed_while_counting(client, files, tmp_path):
    assert_same_model(files, client, tokenizer=deadly_tokenizer(tmp_path / "killed"), min_count=(1, 2))
    assert (tmp_path / "killed").exists()


def test_parts_that_are_lost_with_a_worker_are_made_again(client, files, monkeypatch):
    def blocks_after_a_death(model, **options):
        os.kill(next(iter(client.run(os.getpid).values())), signal.SIGKILL)
        return blocks(model, **options)

    relang.train(files, 4, backend="builtin", output="here.relang")
    blocks = ModelInParts.blocks
    monkeypatch.setattr(ModelInParts, "blocks", blocks_after_a_death)
    client.wait_for_workers(2)
    relang.train(files, 4, executor=client, memory="1M", output="there.relang")
    assert Path("there.relang").read_bytes() == Path("here.relang").read_bytes()


def test_ctrl_c_leaves_nothing_on_a_cluster(client, files, monkeypatch):
    def interrupted(model, **options):
        raise KeyboardInterrupt
        yield

    monkeypatch.setattr(ModelInParts, "blocks", interrupted)
    with pytest.raises(KeyboardInterrupt) as caught:  # Its traceback keeps every handle alive.
        relang.train(files, executor=client, output="model.arpa")
    deadline = time.monotonic() + 20
    while any(key.startswith("relang") for key in client.who_has()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert caught.traceback and not any(key.startswith("relang") for key in client.who_has())
    assert {path.suffix for path in Path().iterdir()} == {".txt"}


def test_a_failure_leaves_the_client_its_other_work(client, files, monkeypatch):
    def fail(stages, text, *options):
        held.extend(text.runs)  # As a traceback may, long after their tasks' results were dropped.
        held.append(train_in_parts(stages, text, *options))
        raise MemoryError

    held = []
    other = client.submit(abs, -1)
    monkeypatch.setattr("relang.training.models.train_in_parts", fail)
    with pytest.raises(MemoryError):
        relang.train(files, executor=client)
    assert (client.submit(abs, -2).result(10), other.result(10)) == (2, 1)


def test_workers_with_a_full_disk_are_a_clear_error_and_leave_no_file(files, tmp_path, monkeypatch):
    def fill_up(file, key, value):
        Path(file.directory, f"{key}#0").touch()  # As zict does, it leaves the file that it began.
        failed.append(key)
        raise OSError(errno.ENOSPC, "No space left on device")

    def size(monitor):
        return 9e9 if any(key.startswith("relang") for key in failed) else 0

    failed = []
    monkeypatch.setattr("zict.File.__setitem__", fill_up)
    monkeypatch.setattr("distributed.system_monitor.SystemMonitor.get_process_memory", size)
    monkeypatch.setattr("relang._util.stages.cluster._STUCK_SECONDS", 0.3)
    Path("model.arpa").write_text("old")
    spill_at_once = {"distributed.worker.memory.target": 1e-9, "distributed.worker.memory.monitor-interval": "1ms"}
    options = {"n_workers": 1, "processes": False, "protocol": "tcp://", "memory_limit": 1e10}
    with dask.config.set(spill_at_once), local_cluster(tmp_path, **options) as cluster, Client(cluster) as client:
        with pytest.raises(relang.BackendError, match="disk"):
            relang.train(files, executor=client, output="model.arpa")
        assert failed and not list(tmp_path.rglob("relang*"))
    assert [path.read_text() for path in Path().iterdir() if path.suffix != ".txt"] == ["old"]


def test_an_executor_of_any_other_kind(files):
    class AtOnce(Executor):
        def submit(self, function, *arguments):
            future = Future()
            future.set_result(function(*pickle.loads(pickle.dumps(arguments))))
            return future

    assert_same_model(files, AtOnce(), order=4)


def test_training_refuses_an_empty_text_and_a_toolkit(threads, monkeypatch):
    with pytest.raises(relang.InputError, match="no tokens"):
        relang.train(["", " "], executor=threads)
    monkeypatch.setattr(relang.backends.KenLM, "why_not_train", lambda *_: None)
    with pytest.raises(relang.BackendError, match="executor"):
        relang.train("a b", backend="kenlm", executor=threads)


def test_a_process_pool_takes_a_lambda_and_leaves_no_file(processes, files, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert_same_model(files, processes, tokenizer=lambda line: line.lower().split())
    assert not list(tmp_path.iterdir())
    model = relang.train(files, tokenizer=lambda line: line.lower().split(), backend="builtin")
    assert model.perplexity(files, executor=processes) == pytest.approx(model.perplexity(files), rel=1e-12)


def test_what_cannot_be_sent_to_a_process_is_a_clear_error(processes):
    lock = threading.Lock()
    with pytest.raises(relang.OptionError, match="tokenizer="):
        relang.train("a b", tokenizer=lambda line: lock and line.split(), executor=processes)


def test_a_dead_process_pool_is_a_clear_error_and_leaves_no_file(processes, files, monkeypatch, tmp_path):
    """This ends the pool, so it is the last test that uses it."""
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    with pytest.raises(relang.BackendError, match="memory"):
        relang.train(files, tokenizer=deadly_tokenizer(tmp_path / "killed"), executor=processes, output="model.arpa")
    assert not list((tmp_path / "tmp").iterdir())
    assert {path.suffix for path in Path().iterdir()} == {".txt"}


def test_an_adaptive_cluster_grows(tmp_path, files):
    def slow_while_alone(line):
        (tmp_path / "seen" / str(get_worker().name)).touch()
        if len(list((tmp_path / "seen").iterdir())) < 2:
            time.sleep(0.05)
        return line.split()

    (tmp_path / "seen").mkdir()
    with local_cluster(tmp_path, n_workers=1, processes=False, protocol="tcp://") as cluster, Client(cluster) as client:
        cluster.adapt(minimum=1, maximum=2, interval="100ms", target_duration="100ms", wait_count=1000)
        relang.train(files, tokenizer=slow_while_alone, executor=client)
    assert len(list((tmp_path / "seen").iterdir())) == 2


def test_workers_that_join_after_the_call_are_used(tmp_path):
    def job(piece):
        """Waits until five pieces have been started."""
        tempfile.mkdtemp(dir=tmp_path / "started")
        for _ in range(400):
            if len(list((tmp_path / "started").iterdir())) >= 5:
                return 1
            time.sleep(0.05)
        raise TimeoutError

    (tmp_path / "started").mkdir()
    with local_cluster(tmp_path, n_workers=0, processes=False, protocol="tcp://") as cluster, Client(cluster) as client:
        threading.Timer(0.3, cluster.scale, [5]).start()
        assert sum(map_shards(job, [[]] * 12, client, **QUIET)) == 12
