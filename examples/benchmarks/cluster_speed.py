"""Time clustering, and the same merging scripted over KenLM's lmplz and Python module if they are installed."""

import argparse
import subprocess
import tempfile
from functools import cache
from itertools import permutations
from pathlib import Path
from statistics import median

from measure import measure

import relang
from relang.datasets import udhr
from relang.files.programs import find_program
from relang.phylogeny import compare_trees
from relang.text import BASIC_ORTHOGRAPHY, word_counts

QUIET = {"progress": False}
RUNS = 3


def merge_with_kenlm(texts: dict[str, str], lmplz: Path, folder: Path) -> str:
    """The paper's algorithm as one would script it. Each model is trained once and scores each text once."""
    import kenlm

    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    words = {
        f"'{name}'": [" ".join(word) for word in word_counts(text, "plain", orthography=BASIC_ORTHOGRAPHY).elements()]
        for name, text in texts.items()
    }

    @cache
    def model(name: str) -> "kenlm.Model":
        command = [lmplz, "-o", "5", "-S", "64M", "--discount_fallback", "--arpa", folder / "model.arpa"]
        subprocess.run(command, input="\n".join(words[name]) + "\n", text=True, capture_output=True, check=True)
        return kenlm.Model(str(folder / "model.arpa"), config)

    @cache
    def cross_entropy(pair: tuple[str, str]) -> float:
        scored = words[pair[1]]
        return -sum(map(model(pair[0]).score, scored)) / sum(word.count(" ") + 2 for word in scored)

    while len(words) > 1:
        left, right = min(permutations(words, 2), key=cross_entropy)
        words[f"({left},{right})"] = words.pop(left) + words.pop(right)
    return next(iter(words)) + ";"


def merging() -> None:
    """KenLM has no Good-Turing smoothing, so the script's tree is checked against ours with Kneser-Ney."""
    texts = udhr("europe")
    times = []
    for _ in range(RUNS):
        with measure("merging 49 texts, preset='paper'") as ours:
            relang.cluster(texts, preset="paper", **QUIET)
        times.append(ours)
    with measure("the same with Kneser-Ney"):
        result = relang.cluster(texts, preset="paper", smoothing="kneser-ney", oov="score", **QUIET)
    if (lmplz := find_program("lmplz")) is None:
        print("no lmplz to compare with: run `make kenlm`")
        return
    with tempfile.TemporaryDirectory() as folder, measure("the same over lmplz and the kenlm module") as theirs:
        newick = merge_with_kenlm(texts, lmplz, Path(folder))
    wall = theirs.wall / median(run.wall for run in times)
    cpu = theirs.cpu / median(run.cpu for run in times)
    distance = compare_trees(result.tree, reference=newick)["quartet_distance"]
    print(f"{wall:.1f} times as fast ({cpu:.1f} in CPU time); quartet distance between the two trees {distance:.3f}")


def world() -> None:
    with measure("414 texts, the default"):
        relang.cluster(udhr("world"), **QUIET)


def neighbour_joining() -> None:
    with measure("414 texts, neighbour joining on cross-entropy at order 5"):
        relang.cluster(udhr("world"), method="nj", distance="cross-entropy", order=5, **QUIET)


def bootstrap() -> None:
    with measure("49 texts, the default"):
        relang.cluster(udhr("europe"), **QUIET)
    with measure("49 texts, 100 bootstrap rounds"):
        relang.cluster(udhr("europe"), bootstrap=100, **QUIET)
    with measure("150 texts, 100 bootstrap rounds"):
        relang.cluster(dict(list(udhr("world").items())[:150]), bootstrap=100, **QUIET)


#: In order of their need for memory, since the peak is that of the whole process.
CASES = {case.__name__: case for case in (bootstrap, merging, world, neighbour_joining)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=CASES)
    only = parser.parse_args().only
    for preset in (None, "paper"):
        relang.cluster({"a": "imports and compiling", "b": "are not timed"}, preset=preset, **QUIET)
    for name in [only] if only else CASES:
        CASES[name]()
