"""Selection: does it find planted lines, and how fast does it score a large pool beside the kenlm module?"""

import argparse
import heapq
import random
import tempfile
from pathlib import Path

from measure import measure

import relang
from relang.adapt.selection.methods import METHODS
from relang.text import get_tokenizer, read_lines


def planted(folder: Path, split: str) -> None:
    """Hide 2,000 Galician lines and 1,500 junk lines among the Spanish ones."""
    galician = list(read_lines(folder / f"{split}.en-gl.gl.xz"))
    pool = [*read_lines(folder / "train.en-es.es.xz"), *galician, *[".", "de"] * 750]
    random.Random(0).shuffle(pool)
    for method, tokenizer in [*((method, "words") for method in METHODS), ("moore-lewis", "letters")]:
        with measure(f"{method}, {tokenizer}"):
            picked = relang.select(
                folder / "train.en-gl.gl.xz", pool=pool, n=1500, method=method, tokenizer=tokenizer, backend="builtin"
            )
        print(f"  distinct planted lines in the top 1,500: {len(set(picked.sentences) & set(galician)) / 1500:.1%}")


def speed(folder: Path, n: int = 30_000) -> None:
    """The peer is given its models and its tokenized pool for free."""
    import kenlm

    target, pool = folder / "train.en-es.es.xz", folder / "extra.pt.xz"
    with measure("relang.select, built-in") as ours:
        relang.select(target, pool=pool, n=n, backend="builtin")
    with tempfile.TemporaryDirectory() as name:
        work, tokenize = Path(name), get_tokenizer("words")
        relang.train(target, backend="builtin").save(work / "target.arpa")
        relang.train(relang.select(target, pool=pool, n=n, method="random").sentences).save(work / "pool.arpa")
        models = [kenlm.Model(str(work / model)) for model in ("target.arpa", "pool.arpa")]
        tokens: dict[str, str] = {}
        with (work / "pool.txt").open("w", encoding="utf-8") as file:
            for line in read_lines(pool):
                chunks = (tokens.get(c) or tokens.setdefault(c, " ".join(tokenize(c))) for c in line.split())
                print(*chunks, file=file)
        with measure("a loop over two kenlm models") as peer, (work / "pool.txt").open(encoding="utf-8") as file:
            heapq.nsmallest(n, file, key=lambda s: (models[1].score(s) - models[0].score(s)) / (s.count(" ") + 2))
    print(f"relang takes {ours.wall / peer.wall:.1f} times as long ({ours.cpu / peer.cpu:.1f} times the CPU)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds europarl/ and gl-from-pt-es/")
    parser.add_argument("--split", choices=["dev", "test"], default="test", help="which Galician lines are planted")
    parser.add_argument("--only", choices=["planted", "speed"])
    arguments = parser.parse_args()
    if arguments.only != "planted":  # First, so that the peak memory is its own.
        speed(arguments.data / "europarl")
    if arguments.only != "speed":
        planted(arguments.data / "gl-from-pt-es", arguments.split)
