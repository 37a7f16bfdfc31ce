"""What `relang.borrow` gains with its default settings, measured by `relang.compare` on the saved file.

    python examples/benchmarks/borrow.py DATA [ROW ...] [--no-dev] [--order N] [--report]

A row is a target with a unit, such as hsb-words, be-characters or gl-words, or a group of them: little (the default),
both, subwords, large or english. Two more give no row: new-words (needs hunspell with af_ZA) and sizes (draws the
picture). DATA holds the folders little, europarl, gl-from-pt-es and uk-from-ru. See also borrow_wide.py.
"""

import argparse
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

import pandas as pd
from measure import measure

import relang
from relang.text import read_lines

LITTLE = ("hsb", "fo", "af", "be")
#: Folder, target language, and each related language's files.
LARGE = {
    "gl": ("gl-from-pt-es", "gl", {"pt": ["train.en-pt.pt"], "es": ["train.en-es.es"]}),
    "uk": ("uk-from-ru", "uk", {"ru": ["train.en-ru.ru", "extra.ru"]}),
    "es": ("europarl", "es", {"pt": ["train.en-pt.pt"]}),
    "es_all": ("europarl", "es", {"pt": ["train.en-pt.pt", "extra.pt"], "it": ["train.en-it.it", "extra.it"]}),
}
ENGLISH = {
    "gl_en": ("gl-from-pt-es", "gl", {"en": ["train.en-es.en"]}),
    "uk_en": ("uk-from-ru", "uk", {"en": ["train.en-ru.en"]}),
}
GROUPS = {
    "little": [f"{code}-{unit}" for code in LITTLE for unit in ("words", "characters")],
    "both": [f"{code}-words+characters" for code in LITTLE],
    "subwords": [f"{code}-subwords" for code in LITTLE],
    "large": [f"{code}-words" for code in LARGE],
    "english": [f"{code}-words" for code in ENGLISH],
}
SIZES = (100, 300, 1_000, 3_000, 10_000)
RELATED_LINES = 10_000
PICTURE = Path(__file__).parents[2] / "docs" / "images" / "gain-by-size.png"


def files(data, target):
    """The training, dev and test files, and the related ones by language."""
    if target in LITTLE:
        folder = data / "little" / target
        related = {path.name.split(".")[1]: path for path in sorted(folder.glob("related.*"))}
        return *(folder / f"{split}.xz" for split in ("train", "dev", "test")), related
    folder, code, languages = (LARGE | ENGLISH)[target]
    splits = [data / folder / f"{split}.en-{code}.{code}.xz" for split in ("train", "dev", "test")]
    return *splits, {name: [data / folder / f"{file}.xz" for file in names] for name, names in languages.items()}


def run(data, row, use_dev=True, order=None, report=False):
    """One row. Gains are falls in test perplexity against a Kneser-Ney word trigram, in percent."""
    target, unit = row.split("-")
    train, dev, test, related = files(data, target)
    with measure(row) as cost:
        options = {"dev": dev if use_dev else None, "tokenizer": unit, "order": order}
        result = relang.borrow(train, related=related, test=test, **options)
    if report:
        print(result, result.report.round(3).to_string(index=False), sep="\n", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / ("borrowed.relang" if "+" in unit else "borrowed.arpa")
        result.model.save(path)
        size = path.stat().st_size
        saved = relang.load(path)
    trigram, borrowed = relang.compare([relang.train(train), saved], test)["perplexity"]
    baseline, alone = result.report["test_perplexity"].iloc[:2]
    perplexities = {"Kneser-Ney": baseline, "target only": alone, "borrowed": borrowed}
    return {
        "trigram": trigram,
        "perplexity": borrowed,
        **{name: 100 * (1 - value / trigram) for name, value in perplexities.items()},
        "used": " ".join(name for name in related if name not in result.dropped),
        "order": saved.order,
        "new words": len(saved.borrowed_words),
        "file MB": size / 1e6,
        "seconds": cost.wall,
        "CPU seconds": cost.cpu,
        "peak MB": cost.peak_mb,
    }


def rejected(words):
    """How many of the words hunspell does not take for Afrikaans, with or without a capital."""
    lines = "".join(f"{word.capitalize()}\n" for word in words if word.isalpha())
    command = ["hunspell", "-i", "utf-8", "-d", "af_ZA", "-L"]
    return len(subprocess.run(command, input=lines, encoding="utf-8", capture_output=True, check=True).stdout.split())


def new_words(data):
    """The gain for Afrikaans against the number of non-words that are added."""
    train, dev, test, related = files(data, "af")
    rows = {}
    for count in (0, 500, 1500, "auto", "all"):
        result = relang.borrow(train, related=related, dev=dev, test=test, new_words=count)
        added = result.model.borrowed_words
        rows[count] = {"gain": result.gains["total"], "added": len(added), "rejected": rejected(added)}
    own = result.baseline.vocabulary
    rows["the target's own"] = {"added": len(own), "rejected": rejected(own)}
    table = pd.DataFrame.from_dict(rows, orient="index")
    print(table.assign(percent=100 * table["rejected"] / table["added"]).round(1).to_string())


def sizes(data):
    """Galician from Portuguese, with more and more Galician and no dev text."""
    train, _, test, related = files(data, "gl")
    portuguese = list(islice(read_lines(related["pt"]), RELATED_LINES))
    rows = {}
    for size in SIZES:
        for unit in ("words", "characters"):
            result = relang.borrow(islice(read_lines(train), size), related=portuguese, test=test, tokenizer=unit)
            rows[unit, size] = result.report["test_perplexity"].iloc[[0, 1, -1]].tolist()
    table = pd.DataFrame(rows, index=["Kneser-Ney", "target only", "borrowed"]).T.sort_index()
    print(table.round(1).to_string())
    draw(table)


def draw(table):
    import matplotlib.pyplot as plt

    figure, (gains, perplexities) = plt.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
    for unit, colour in (("words", "C0"), ("characters", "C1")):
        rows = table.loc[unit]
        gains.plot(100 * (1 - rows["borrowed"] / rows["target only"]), "o-", color=colour, label=unit)
        perplexities.plot(rows["target only"], "o:", color=colour, fillstyle="none", label=f"{unit}, Galician only")
        perplexities.plot(rows["borrowed"], "o-", color=colour, label=f"{unit}, with Portuguese")
    gains.set(title="Gain over the best Galician-only model", ylabel="fall in perplexity (%)", ylim=(0, 100))
    perplexities.set(title="Test perplexity per word", yscale="log")
    perplexities.yaxis.set_major_formatter("{x:,.0f}")
    for ax in (gains, perplexities):
        ax.set(xscale="log", xlabel="Galician sentences")
        ax.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
        ax.tick_params(axis="x", which="minor", bottom=False)
        ax.grid(color="0.92")
        ax.spines[["top", "right"]].set_visible(False)
        ax.legend(frameon=False)
    figure.savefig(PICTURE, dpi=130)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("rows", nargs="*", default=["little"])
    parser.add_argument("--no-dev", action="store_true", help="let borrow hold out its own dev text")
    parser.add_argument("--order", type=int, help="the order, in place of the default")
    parser.add_argument("--report", action="store_true", help="print each row's report")
    arguments = parser.parse_args()
    table = {}
    for name in (row for given in arguments.rows for row in GROUPS.get(given, [given])):
        if name in ("new-words", "sizes"):
            (sizes if name == "sizes" else new_words)(arguments.data)
        elif name.partition("-")[0] in (*LITTLE, *LARGE, *ENGLISH) and name.count("-") == 1:
            with ProcessPoolExecutor(1) as fresh:  # So that each row has its own peak of memory.
                options = not arguments.no_dev, arguments.order, arguments.report
                table[name] = fresh.submit(run, arguments.data, name, *options).result()
        else:
            parser.error(f"unknown row: {name}")
    if table:
        print(pd.DataFrame.from_dict(table, orient="index").round(1).to_string())
