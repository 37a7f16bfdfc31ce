"""Keys saved by a simple keyboard that reads an exported file, beside true counts and the model's unigrams."""

import argparse
import re
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import pandas as pd

import relang
from relang.text import read_lines

LANGUAGES = (
    "amh_Ethi bel_Cyrl eus_Latn fao_Latn fin_Latn glg_Latn mlt_Latn npi_Deva swh_Latn tat_Cyrl tur_Latn yor_Latn"
)
SHOWN = 3


def keys_saved(sentences: list[list[str]], ranked: list[str], following: dict[str, list[str]]) -> float:
    """The percentage of keys saved when each letter shows three new words, and one tap takes a word and its space."""
    starting_with = defaultdict(list)
    for word in ranked:
        for length in range(len(word) + 1):
            starting_with[word[:length]].append(word)
    taps = 0
    keys = 0
    for sentence in sentences:
        for before, word in zip(["", *sentence], sentence, strict=False):
            passed: set[str] = set()
            typed = 0
            while typed < len(word):
                likely = [other for other in following.get(before, ()) if other.startswith(word[:typed])]
                offered = dict.fromkeys([*likely, *starting_with[word[:typed]][: len(passed) + SHOWN]])
                passed.update([other for other in offered if other not in passed][:SHOWN])
                if word in passed:
                    break
                typed += 1
            taps += typed + 1
            keys += len(word) + 1
    return 100 * (1 - taps / keys)


def language_row(path: Path, size: int, work: Path) -> dict[str, float]:
    """Train on the first ``size`` lines of a text, and type its last."""
    lines = list(read_lines(path))
    model = relang.train(lines[:size], tokenizer="speech", backend="builtin", progress=False)
    test = list(map(model.tokenizer, lines[-200:]))
    counts = Counter(word for line in lines[:size] for word in model.tokenizer(line))
    unigrams = dict(zip(model.words, model.to_backoff().probs[0], strict=True))

    model.export(work / "wordlist.tsv")
    exported = list(map(model.tokenizer.as_token, (work / "wordlist.tsv").read_text(encoding="utf-8").split()[::2]))
    model.export(work / "main.combined")
    following: dict[str, list[str]] = {}
    for kind, form in re.findall(r"(word|bigram)=([^,]+)", (work / "main.combined").read_text(encoding="utf-8")):
        if kind == "word":
            after_word = following[model.tokenizer.as_token(form)] = []
        else:
            after_word.append(model.tokenizer.as_token(form))
    return {
        "the model's unigrams": keys_saved(test, sorted(sorted(exported), key=lambda word: -unigrams[word]), {}),
        "true counts": keys_saved(test, sorted(sorted(exported), key=lambda word: -counts[word]), {}),
        "keyman": keys_saved(test, exported, {}),
        "aosp": keys_saved(test, exported, following),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    little = {code: data / "flores" / f"{code}.txt.xz" for code in LANGUAGES.split()}
    more = {code: data / "europarl" / f"train.en-{code}.{code}.xz" for code in ("es", "it", "pt")}
    with tempfile.TemporaryDirectory() as name:
        for size, paths in (500, little), (25_000, more):
            table = pd.DataFrame({code: language_row(path, size, Path(name)) for code, path in paths.items()})
            print(f"{size:,} lines\n{table.assign(mean=table.mean(axis=1)).T.round(2).to_string()}")
