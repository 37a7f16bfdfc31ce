"""Training and selection on a local Dask cluster, beside the calling process alone: time, and each process's memory.

Each run is a process of its own, so that its peak memory is its own. The cluster is running before the clock starts.
"""

import argparse
import hashlib
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

from distributed import Client, LocalCluster
from measure import measure, peak_mb

import relang
from relang.files import write_lines
from relang.text import read_lines

QUIET = {"backend": "builtin", "progress": False}
FILES = 8


def fivegram(text: Path, client: Client | None, target: Path) -> None:
    relang.train(text, 5, tokenizer="whitespace", output=text.with_name("result"), executor=client, **QUIET)


def trigram(text: Path, client: Client | None, target: Path) -> None:
    relang.train(text, min_count=(1, 2), output=text.with_name("result"), executor=client, **QUIET)


def select(text: Path, client: Client | None, target: Path) -> None:
    picked = relang.select(target, pool=text, n=30_000, executor=client, **QUIET)
    write_lines(text.with_name("result"), picked.sentences)


#: Each job, with the lines of extra.pt that it reads.
JOBS = {"fivegram": (fivegram, 300_000), "trigram": (trigram, 1_208_176), "select": (select, 300_000)}


def write_files(source: Path, count: int, folder: Path) -> None:
    folder.mkdir()
    lines = read_lines(source)
    for number in range(FILES):
        write_lines(folder / f"part{number}.txt", islice(lines, count // FILES))


def warm_up(folder: Path) -> float:
    """Import relang and load its compiled code, as a worker that has done any work has. Gives its size in MB."""
    with tempfile.TemporaryDirectory(dir=folder) as own:
        relang.train(["a b c", "a b d"] * 20_000, output=Path(own, "warm.arpa"), **QUIET)
    return peak_mb()


def run(name: str, text: Path, target: Path, workers: int) -> str:
    """Time a job, and give a digest of its result."""
    job, _ = JOBS[name]
    output = text.with_name("result")
    with ExitStack() as stack:
        client = None
        if workers:
            local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
            cluster = stack.enter_context(LocalCluster(n_workers=workers, threads_per_worker=1, **local))
            client = stack.enter_context(Client(cluster))
            idle_workers = client.run(warm_up, text.parent)
        idle = warm_up(text.parent)
        with measure(f"{name}, {workers or 'no'} workers"):
            job(text, client, target)
        print(f"  MB above idle: the caller {peak_mb() - idle:,.0f}", flush=True)
        if client:
            above_idle = (f"{peak - idle_workers[worker]:,.0f}" for worker, peak in client.run(peak_mb).items())
            print(f"  MB above idle: the workers {', '.join(above_idle)}", flush=True)
    with output.open("rb") as file:
        digest = hashlib.file_digest(file, "sha1").hexdigest()
    output.unlink()
    return digest


def in_new_process(*arguments) -> str:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(run, *arguments).result()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("europarl", type=Path)
    parser.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--workers", type=int, nargs="+", default=[0, 2, 4], help="0 is the calling process alone")
    parser.add_argument("--runs", type=int, default=3, help="the numbers of workers take turns")
    arguments = parser.parse_args()
    spanish = arguments.europarl / "train.en-es.es.xz"
    for chosen in arguments.only:
        with tempfile.TemporaryDirectory() as temporary:
            portuguese = Path(temporary, "pt")
            write_files(arguments.europarl / "extra.pt.xz", JOBS[chosen][1], portuguese)
            turns = arguments.workers * arguments.runs
            results = {in_new_process(chosen, portuguese, spanish, workers) for workers in turns}
        print(f"{chosen}: the same file with any number of workers: {len(results) == 1}", flush=True)
