"""The CPU time to read a million sentences in each format, and to train on them, beside pandas."""

import argparse
import hashlib
import json
import tempfile
import time
import tracemalloc
from collections import deque
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import pandas as pd

import relang
from relang.text import read_lines

COMMON_VOICE = "client_id path sentence_id sentence sentence_domain up_votes down_votes age gender accents locale"


def write_files(sentences: list[str], folder: Path) -> dict[str, Path]:
    speaker = hashlib.sha512(b"speaker").hexdigest()
    layouts: dict[str, tuple[str, Callable[[int, str], str]]] = {
        "plain.txt": ("", lambda number, text: text),
        "id-and-text.tsv": ("id\ttext\n", lambda number, text: f"{number}\t{text}"),
        "common-voice.tsv": (
            COMMON_VOICE.replace(" ", "\t") + "\n",
            lambda number, text: f"{speaker}\tclip_{number}.mp3\t{speaker[:64]}\t{text}\t\t2\t0\t\t\t\tpt",
        ),
        "id-and-text.jsonl": ("", lambda number, text: json.dumps({"id": number, "text": text})),
        "id-and-text.csv": ("id,text\n", lambda number, text: '{},"{}"'.format(number, text.replace('"', '""'))),
    }
    for name, (header, row) in layouts.items():
        with (folder / name).open("w", encoding="utf-8") as file:
            file.write(header)
            file.writelines(row(number, text) + "\n" for number, text in enumerate(sentences))
    pd.DataFrame({"text": sentences}).to_parquet(folder / "text.parquet")
    return {name: folder / name for name in [*layouts, "text.parquet"]}


def with_pandas(path: Path) -> list[str]:
    """The same lines as a user would get them, though not normalised."""
    if path.suffix == ".jsonl":
        return pd.read_json(path, lines=True)["text"].tolist()
    if path.suffix == ".parquet":
        return pd.read_parquet(path)["text"].tolist()
    options = {"sep": "\t", "quoting": 3} if path.suffix == ".tsv" else {}
    return pd.read_csv(path, usecols=lambda name: name in ("text", "sentence"), **options).iloc[:, 0].tolist()


def stream(path: Path) -> None:
    deque(read_lines(path), maxlen=0)


def train(path: Path) -> None:
    relang.train(path, order=1, backend="builtin", progress=False)


def seconds(job: Callable[[Path], object], path: Path, repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        job(path)
        times.append(time.process_time() - start)
    return min(times)


def peak_mb(path: Path) -> float:
    """The most memory that Python holds while the first 100,000 lines are streamed."""
    tracemalloc.start()
    deque(islice(read_lines(path), 100_000), maxlen=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("europarl", type=Path, help="the folder with extra.pt.xz")
    parser.add_argument("--lines", type=int, default=1_000_000)
    args = parser.parse_args()
    relang.train("a warm start", order=1, backend="builtin", progress=False)
    with tempfile.TemporaryDirectory() as folder:
        files = write_files(list(islice(read_lines(args.europarl / "extra.pt.xz"), args.lines)), Path(folder))
        print("file", "MB", "reading", "pandas", "training a unigram", "peak MB", sep="\t")
        for name, path in files.items():
            reading = seconds(stream, path, repeats=3)
            peer = "" if path.suffix == ".txt" else f"{seconds(with_pandas, path):.2f}"
            size = f"{path.stat().st_size / 1e6:.0f}"
            print(name, size, f"{reading:.2f}", peer, f"{seconds(train, path):.2f}", f"{peak_mb(path):.1f}", sep="\t")


if __name__ == "__main__":
    main()
