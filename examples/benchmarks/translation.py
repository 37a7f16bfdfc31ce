"""Quality, time and memory of relang.smt, without related data and with it.

    python examples/benchmarks/translation.py FOLDER TARGET RELATED [RELATED ...]

FOLDER holds SPLIT.en-XX.en.xz and SPLIT.en-XX.XX.xz, where SPLIT is train, dev or test for the target language and
train for the related ones, and may hold extra.TARGET.xz, which is more target text.
"""

import argparse
import sys
from pathlib import Path

from measure import measure

import relang
from relang.files.writing import write_lines
from relang.text import get_tokenizer

sys.path.append(str(Path(__file__).parents[1]))
from translation_paper import read


def lower_cased_tokens(lines):
    return [" ".join(get_tokenizer("words").typed_tokens(line)).lower() for line in lines]


def report(outputs, test):
    tokenised = {name: lower_cased_tokens(lines) for name, lines in outputs.items()}
    references = relang.Parallel(test.source, lower_cased_tokens(test.target))
    print(
        "Lower-cased tokens:", relang.smt.compare(tokenised, references, tokenize="none").round(3).to_string(), sep="\n"
    )
    print("Cased and detokenised:", relang.smt.compare(outputs, test).round(3).to_string(), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("target")
    parser.add_argument("related", nargs="*")
    parser.add_argument("--related-pairs", type=int, help="use only the first pairs of each related corpus")
    parser.add_argument("--dev-pairs", type=int, help="tune on only the first dev pairs")
    parser.add_argument("--combine", nargs="+", default=["interpolate"], help="a related system is made for each")
    parser.add_argument("--order", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--output", type=Path, help="a folder to keep the translations in")
    args = parser.parse_args()

    pairs, test = (read(args.folder, split, args.target) for split in ("train", "test"))
    extra = args.folder / f"extra.{args.target}.xz"
    options = {
        "dev": read(args.folder, "dev", args.target, args.dev_pairs),
        "monolingual": extra if extra.exists() else None,
        "order": args.order,
        "seed": args.seed,
        "threads": args.threads,
    }
    related = {language: read(args.folder, "train", language, args.related_pairs) for language in args.related}
    systems = {"baseline": {}} | {way: {"related": related, "combine": way} for way in args.combine if related}
    outputs = {}
    for name, help_from in systems.items():
        with measure(f"{name}: train, tune and translate"):
            system = relang.smt.train(pairs, **options, **help_from)
            with measure(f"{name}: translate"):
                outputs[name] = system.translate(test.source, threads=args.threads)
        print(system, system.corpora, sep="\n")
        if args.output:
            args.output.mkdir(parents=True, exist_ok=True)
            write_lines(args.output / f"{name}.txt", outputs[name])
        del system
    report(outputs, test)


if __name__ == "__main__":
    main()
