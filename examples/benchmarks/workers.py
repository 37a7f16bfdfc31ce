"""Training and selection on a local Dask cluster: one and two workers, then ten copies to show that memory is flat.

Each run is a process of its own, so that its peak memory is its own.
"""

import argparse
import hashlib
import resource
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from distributed import Client, LocalCluster
from measure import measure, peak_mb

import relang
from relang.files.writing import write_lines
from relang.text import read_lines

FILES = 8


def split(pool: Path, folder: Path, total: int) -> list[Path]:
    lines, files = read_lines(pool), [folder / f"part{number}.txt" for number in range(FILES)]
    for file in files:
        write_lines(file, islice(lines, -(-total // FILES)))
    return files


def train(files: list[Path], target: Path, client: Client | None) -> bytes:
    # With cut-offs in step with the copies, every run keeps the same n-grams.
    min_count = (1, 2 * len(files) // FILES)
    table = relang.train(files, min_count=min_count, backend="builtin", executor=client, progress=False).to_backoff()
    return np.hstack(table.probs + table.bows).tobytes()


def select(files: list[Path], target: Path, client: Client | None) -> bytes:
    picked = relang.select(target, pool=files, n=30_000, backend="builtin", executor=client, progress=False)
    return "\n".join(picked.sentences).encode()


def warm_up() -> None:
    """Import relang and load its compiled code, as a worker that has done any work has."""
    relang.train(["a b c", "a b d"], min_count=(1, 2), backend="builtin", progress=False).score("a b")


def run(job, files: list[Path], target: Path, workers: int) -> str:
    """Time a job, and give a digest of its result."""
    with ExitStack() as stack:
        client = None
        if workers:
            options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
            client = stack.enter_context(Client(stack.enter_context(LocalCluster(n_workers=workers, **options))))
            client.run(warm_up)
        warm_up()
        with measure(f"{job.__name__}, {len(files)} files, {workers or 'no'} worker(s)"):
            result = job(files, target, client)
        if client:
            usage = client.run(resource.getrusage, resource.RUSAGE_SELF).values()
            print(
                f"  workers: {sum(one.ru_utime + one.ru_stime for one in usage):.1f} s CPU with their start; "
                f"peak of the largest {max(map(peak_mb, usage)):,.0f} MB",
                flush=True,
            )
    return hashlib.sha256(result).hexdigest()


def in_new_process(*arguments) -> str:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(run, *arguments).result()


if __name__ == "__main__":
    jobs = {"train": train, "select": select}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("europarl", type=Path)
    parser.add_argument("--only", choices=jobs)
    parser.add_argument("--workers", type=int, nargs="+", default=[0, 1, 2], help="0 is the calling process alone")
    parser.add_argument("--copies", type=int, default=10, help="1 leaves those runs out")
    parser.add_argument("--lines", type=int, default=1_208_176, help="of extra.pt; the default is all")
    arguments = parser.parse_args()
    spanish = arguments.europarl / "train.en-es.es.xz"
    with tempfile.TemporaryDirectory() as name:
        parts = split(arguments.europarl / "extra.pt.xz", Path(name), arguments.lines)
        for job in [jobs[arguments.only]] if arguments.only else jobs.values():
            results = {in_new_process(job, parts, spanish, workers) for workers in arguments.workers}
            print(f"{job.__name__}: the same result with any number of workers: {len(results) == 1}", flush=True)
            for workers in arguments.workers if arguments.copies > 1 else []:
                if workers == max(arguments.workers) or (workers == 0 and job is train):
                    in_new_process(job, parts * arguments.copies, spanish, workers)
