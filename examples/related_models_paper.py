"""Tables 4 to 6 of Currey and Karakanta (2016): Spanish language models helped by Italian and Portuguese.

Every perplexity is given twice. "own vocabulary" is the paper's convention: each model leaves out the test words that
it does not know. "comparable" scores every test token, on one vocabulary for all the rows of all the tables.
"""

import argparse
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

import relang
from relang.backends import choose_mixer
from relang.lm import LanguageModel
from relang.lm.mixing import fit_weights, mix
from relang.lm.tokens import UNK, Encoded, encode
from relang.text import get_tokenizer, read_lines

RELATED = ("it", "pt")
SIZES = {"30K": 30_000, "100K": 100_000, "200K": 200_000, "all": None}
SELECTED = {"5K": 5_000, "30K": 30_000}


class Experiment:
    """The corpora of a Europarl folder, and the models that more than one table needs."""

    def __init__(self, folder: Path, backend: str = "auto") -> None:
        self.folder, self.backend = folder, backend
        self.spanish, self.second = self.read("train.en-es.es"), self.read("extra.es")
        self.dev, self.test = self.read("dev.en-es.es"), encode(self.read("test.en-es.es"), get_tokenizer("words"))
        self.rules = {code: relang.Transliterator.builtin(code, "es") for code in RELATED}
        self.raw = {code: self.read(f"train.en-{code}.{code}")[: SIZES["30K"]] for code in RELATED}
        self.related = {
            code: relang.transliterate(self.find(f"train.en-{code}.{code}") + self.find(f"extra.{code}"), rules)
            for code, rules in self.rules.items()
        }
        self.models = {"es 30K": self.train(self.spanish), "es extra": self.train(self.second)}
        self.models["es all"] = self.train(self.spanish + self.second)
        for code, rules in self.rules.items():
            self.models[f"{code} 30K raw"] = self.train(self.raw[code])
            for name, part in (("dictionary only", rules.dictionary_only()), ("rules only", rules.rules_only())):
                self.models[f"{code} 30K {name}"] = self.train(relang.transliterate(self.raw[code], part))
            for size, count in SIZES.items():
                self.models[f"{code} {size}"] = self.train(islice(self.related[code], count))
        self.vocabulary = frozenset(self.test.seen_words()).union(*(m.vocabulary for m in self.models.values()))

    def find(self, name: str) -> list[Path]:
        """A corpus file, compressed or not."""
        candidates = (self.folder / f"{name}{ending}" for ending in (".xz", ".gz", ".bz2"))
        return [next((path for path in candidates if path.exists()), self.folder / name)]

    def read(self, name: str) -> list[str]:
        return list(read_lines(self.find(name)))

    def train(self, corpus: Iterable[str], smoothing: str = "good-turing") -> LanguageModel:
        # KenLM has no Good-Turing, so with it only Table 6's Kneser-Ney models are its own.
        backend = "builtin" if self.backend == "kenlm" and smoothing != "kneser-ney" else self.backend
        return relang.train(corpus, 3, smoothing, backend=backend)

    def perplexities(self, *parts: LanguageModel) -> dict[str, float]:
        """Both perplexities of a model, or of the mixture of several with weights fitted on dev."""
        dev = encode(self.dev, parts[0].tokenizer)
        own_weights = fit_weights(own(parts, dev))
        own_scores = np.log10(own_weights @ 10 ** own(parts, self.test))
        joint = frozenset().union(*(part.vocabulary for part in parts))
        weights = choose_mixer(self.backend).mixture_weights(shared(parts, dev, joint))
        comparable = mix(shared(parts, self.test, self.vocabulary), weights)
        row = {"own vocabulary": 10 ** -own_scores.mean(), "comparable": 10 ** -comparable.mean()}
        row["skipped %"] = 100 * (1 - len(own_scores) / len(comparable))
        if len(parts) > 1:
            row |= {"own weight on es": own_weights[0], "comparable weight on es": weights[0]}
        return row

    def table_4(self) -> pd.DataFrame:
        """Single models."""
        names = [name for name in self.models if "100K" not in name and "200K" not in name and name != "es extra"]
        return table({name: self.perplexities(self.models[name]) for name in names})

    def table_5(self) -> pd.DataFrame:
        """The Spanish model mixed with others."""
        others = {"es 30K": [], "+ es extra": ["es extra"]}
        for codes in (["it"], ["pt"], RELATED):
            others |= {f"+ {' + '.join(codes)} {size}": [f"{code} {size}" for code in codes] for size in SIZES}
        others |= {f"+ {name}": [name] for name in self.models if name.endswith(("raw", "only"))}
        return table(
            {row: self.perplexities(*map(self.models.get, ["es 30K", *names])) for row, names in others.items()}
        )

    def table_6(self) -> pd.DataFrame:
        """The best related sentences, by the paper's ranking and by relang's default, added to the Spanish."""
        rows = {"es 30K": self.perplexities(self.train(self.spanish, "kneser-ney"))}
        for method in ("perplexity", "moore-lewis"):
            for codes in (["it"], ["pt"], RELATED):
                pool = {code: self.related[code] for code in codes}
                picked = relang.select(self.spanish, pool=pool, n=SELECTED["30K"], method=method, backend=self.backend)
                for size, count in SELECTED.items():
                    model = self.train(chain(self.spanish, picked.sentences[:count]), "kneser-ney")
                    rows[f"+ {' + '.join(codes)} {size}, {method}"] = self.perplexities(model)
        return table(rows)


def own(parts: Iterable[LanguageModel], text: Encoded) -> np.ndarray:
    """Token scores as SRILM mixes them: a part gives zero to a word that it lacks; a word that all lack is left out."""
    scores = np.array([np.where(text.ids_in(p.word_ids) == UNK, -np.inf, p.log10_probs(text)) for p in parts])
    return scores[:, text.predicted & np.isfinite(scores).any(axis=0)]


def shared(parts: Iterable[LanguageModel], text: Encoded, vocabulary: frozenset[str]) -> np.ndarray:
    """Token scores on one vocabulary: the words that a part lacks share its ``<unk>`` evenly."""
    return np.array([part.log10_probs(text, vocabulary)[text.predicted] for part in parts])


def table(rows: dict[str, dict[str, float]]) -> pd.DataFrame:
    return pd.DataFrame.from_dict(rows, orient="index")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("europarl", type=Path, help="a folder of {train,dev,test}.en-XX.XX and extra.XX for es, it, pt")
    parser.add_argument("--backend", default="auto", choices=["auto", "srilm", "kenlm", "builtin"])
    arguments = parser.parse_args()
    experiment = Experiment(arguments.europarl, arguments.backend)
    for number, make in enumerate([experiment.table_4, experiment.table_5, experiment.table_6], 4):
        print(f"\nTable {number}. {make.__doc__}\n{make().round(3).to_string()}", flush=True)
