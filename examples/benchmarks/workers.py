"""Selection on a local Dask cluster: one and two workers, then ten copies of the pool to show that memory is flat."""

import argparse
import tempfile
from itertools import islice
from pathlib import Path

from distributed import Client, LocalCluster
from measure import measure

import relang
from relang._util.writing import write_lines
from relang.text import read_lines

LINES_PER_FILE = 152_000


def split(pool: Path, folder: Path) -> list[Path]:
    lines, files = read_lines(pool), []
    while piece := list(islice(lines, LINES_PER_FILE)):
        files.append(folder / f"part{len(files)}.txt")
        write_lines(files[-1], piece)
    return files


def worker_peak_mb(dask_worker) -> float:
    """From Dask's own samples, because the system's figure for a new process starts at that of its parent."""
    return max(dask_worker.monitor.quantities["memory"]) / 2**20


def run(target: Path, files: list[Path], workers: int) -> list[str]:
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=workers, **options) as cluster, Client(cluster) as client:
        with measure(f"{len(files)} files, {workers} worker(s)"):
            picked = relang.select(target, pool=files, n=30_000, backend="builtin", executor=client, progress=False)
        print(f"  {picked.pool_size:,} lines; largest worker: {max(client.run(worker_peak_mb).values()):,.0f} MB")
    return picked.sentences


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("europarl", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    arguments = parser.parse_args()
    spanish = arguments.europarl / "train.en-es.es.xz"
    with tempfile.TemporaryDirectory() as name:
        parts = split(arguments.europarl / "extra.pt.xz", Path(name))
        results = [run(spanish, parts, 1), run(spanish, parts, 2), run(spanish, parts * arguments.copies, 2)]
        with measure(f"{len(parts)} files, in this process"):
            here = relang.select(spanish, pool=parts, n=30_000, backend="builtin", progress=False).sentences
    print("all four select the same lines:", all(result == here for result in results))
