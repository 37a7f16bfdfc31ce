"""Models at work: word errors in speech and in diacritics, keystrokes saved, and speed, beside simple baselines.

The baseline decoder is pyctcdecode with a Kneser-Ney word trigram. Install it with ``pip install --no-deps pyctcdecode
pygtrie``, beside the ``kenlm`` module.
"""

import argparse
import itertools
import logging
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd
from measure import measure
from task_measures import common_characters, keys_saved, simulated_logits, spoken, spread, without_marks, word_errors

import relang
from relang.tasks import read_logits
from relang.text import read_lines

QUIET = {"backend": "builtin", "progress": False}
LANGUAGES = ["hsb", "fo", "be"]
DEV_SENTENCES = 70
TEST_SENTENCES = 150
#: The values that tuning tries for each of pyctcdecode's weights. The first is its default.
PYCTCDECODE_WEIGHTS = {
    "alpha": [0.5, 0.15, 0.3, 0.75, 1.0],
    "beta": [1.5, -1.0, 0.0, 3.0, 4.5],
    "unk_score_offset": [-10.0, -5.0, -2.0, 0.0],
}


@dataclass
class Recordings:
    labels: list[str]
    logits: list[np.ndarray]
    texts: list[str]

    @classmethod
    def real(cls, data: Path, split: str) -> "Recordings":
        folder = data / "speech"
        logits = [array for _, array in read_logits(folder / f"{split}.npz")]
        return cls(list(read_lines(folder / "labels.txt")), logits, list(read_lines(folder / f"{split}.txt")))

    @classmethod
    def simulated(cls, characters: list[str], texts: list[str], seed: int) -> "Recordings":
        return cls(["", *characters], simulated_logits(characters, texts, seed), texts)

    def errors(self, decode: Callable[[np.ndarray], str]) -> float:
        return word_errors(self.texts, list(map(decode, self.logits)))

    def greedy(self, logits: np.ndarray) -> str:
        labels = [self.labels[label] for label, _ in itertools.groupby(logits.argmax(axis=1))]
        return "".join(label for label in labels if not label.startswith("<")).replace("|", " ")


@dataclass
class Language:
    """A language with little text. Its borrowed model is kept in ``work``."""

    code: str
    data: Path
    work: Path

    def text(self, name: str) -> list[str]:
        return spoken(read_lines(self.data / "little" / self.code / f"{name}.xz"))

    @cached_property
    def characters(self) -> list[str]:
        return common_characters(self.text("train"))

    def sample(self, split: str) -> list[str]:
        return spread(self.text(split), self.characters, DEV_SENTENCES if split == "dev" else TEST_SENTENCES)

    def plain(self) -> relang.LanguageModel:
        return kneser_ney(self.text("train"), self.text("dev"))

    def borrowed(self) -> relang.LanguageModel:
        path = self.work / f"{self.code}.relang"
        if not path.exists():
            files = sorted((self.data / "little" / self.code).glob("related.*"))
            related = {file.stem: self.text(file.stem) for file in files}
            relang.borrow(self.text("train"), related=related, tokenizer="words+characters", **QUIET).model.save(path)
        return relang.load(path)


def kneser_ney(lines: list[str], dev: list[str]) -> relang.LanguageModel:
    """The mixture of a word trigram and a character 6-gram."""
    parts = [relang.train(lines, tokenizer=unit, **QUIET) for unit in ("words", "characters")]
    return relang.interpolate(parts, dev=dev, **QUIET)


def english(data: Path, lines: int) -> relang.LanguageModel:
    text = itertools.islice(read_lines(data / "europarl" / "train.en-es.en.xz"), lines)
    return kneser_ney(spoken(text), list(read_lines(data / "speech" / "dev.txt")))


def pyctcdecode_of(words: relang.LanguageModel, labels: list[str], work: Path):
    from pyctcdecode import build_ctcdecoder

    logging.getLogger("pyctcdecode").setLevel(logging.ERROR)
    words.save(work / "words.arpa")
    return build_ctcdecoder([label.lower() for label in labels], str(work / "words.arpa"))


def pyctcdecode_errors(words: relang.LanguageModel, dev: Recordings, test: Recordings, work: Path) -> dict:
    """With its defaults, and after two rounds of trying each weight in turn."""
    decoder = pyctcdecode_of(words, dev.labels, work)
    untuned = test.errors(decoder.decode)
    best = {name: values[0] for name, values in PYCTCDECODE_WEIGHTS.items()}
    tried = {}

    def dev_errors(weights: dict) -> float:
        key = tuple(weights.values())
        if key not in tried:
            decoder.reset_params(**weights)
            tried[key] = dev.errors(partial(decoder.decode, beam_width=20))
        return tried[key]

    for name, values in 2 * list(PYCTCDECODE_WEIGHTS.items()):
        best = min((best | {name: value} for value in values), key=dev_errors)
    decoder.reset_params(**best)
    return {"defaults": untuned, "tuned": test.errors(decoder.decode)}


def decoder_errors(model: relang.LanguageModel, dev: Recordings, test: Recordings) -> dict:
    decoder = relang.CtcDecoder(model, dev.labels)
    tuned = decoder.tune(dev.logits, dev.texts, progress=False)
    return {"defaults": test.errors(decoder.decode), "tuned": test.errors(tuned.decode)}


def show(title: str, rows: dict) -> None:
    print(title, pd.DataFrame(rows).T.round(1).to_string(), "", sep="\n", flush=True)


def speech(data: Path, work: Path) -> None:
    dev, test = (Recordings.real(data, split) for split in ("dev", "test"))
    for lines in 500, 30_000:
        both = english(data, lines)
        rows = {"pyctcdecode": pyctcdecode_errors(both.word_model, dev, test, work)}
        rows |= {name: decoder_errors(model, dev, test) for name, model in (both.parts | {"both": both}).items()}
        show(f"wav2vec2, {lines:,} lines: word errors (greedy: {test.errors(test.greedy):.1f})", rows)


def simulated(data: Path, work: Path) -> None:
    for language in (Language(code, data, work) for code in LANGUAGES):
        test = Recordings.simulated(language.characters, language.sample("test"), seed=1)
        dev = Recordings.simulated(language.characters, language.sample("dev"), seed=2)
        plain = language.plain()
        rows = {
            "pyctcdecode": pyctcdecode_errors(plain.word_model, dev, test, work),
            "both": decoder_errors(plain, dev, test),
            "both, borrowed": decoder_errors(language.borrowed(), dev, test),
        }
        show(f"SIMULATED speech, {language.code}: word errors (greedy: {test.errors(test.greedy):.1f})", rows)


def scripts(data: Path, work: Path) -> None:
    """Wrong characters in scripts that have hundreds of them, for which the decoder lowers its default weight."""
    settings = {
        "no model": {"lm_weight": 0, "character_bonus": 0, "word_bonus": 0},
        "an alphabet's weight": {"lm_weight": 0.8},
        "defaults": {},
    }
    rows = {}
    for name in "amh_Ethi", "kor_Hang", "jpn_Jpan", "zho_Hans":
        lines = spoken(read_lines(data / "flores" / f"{name}.txt.xz"))
        model = kneser_ney(lines[:600], lines[600:800])
        test = Recordings.simulated(sorted(set("".join(lines[:840]))), lines[800:840], seed=1)
        rows[name] = {}
        for setting, weights in settings.items():
            texts = relang.CtcDecoder(model, test.labels, beam=25, **weights).decode_batch(test.logits)
            rows[name][setting] = word_errors(list(map(" ".join, test.texts)), list(map(" ".join, texts)))
    show("SIMULATED speech in large scripts: character errors, without spaces", rows)


def typing(data: Path, work: Path) -> None:
    keys = {}
    errors = {}
    for language in (Language(code, data, work) for code in LANGUAGES):
        test = language.sample("test")
        typed = list(map(without_marks, test))
        plain = language.plain()
        borrowed = language.borrowed()
        models = plain.parts | {"both": plain}
        models |= {f"{name}, borrowed": model for name, model in (borrowed.parts | {"both": borrowed}).items()}
        keys[language.code] = {name: keys_saved(model.suggest, test) for name, model in models.items()}
        keys[language.code]["the same, known only"] = keys_saved(partial(borrowed.suggest, known_only=True), test)
        errors[language.code] = {"as typed": word_errors(test, typed)}
        errors[language.code] |= {
            name: word_errors(test, list(map(model.restore, typed))) for name, model in models.items()
        }
    for title, columns in ("Keystrokes saved", keys), ("Diacritics: word errors", errors):
        table = pd.DataFrame(columns)
        show(title, table.assign(mean=table.mean(axis=1)).T)


def cpu_times(function: Callable, times: list[float]) -> Callable:
    """A function that also notes the milliseconds of each call."""

    def timed(*arguments, **keywords):
        start = time.process_time()
        result = function(*arguments, **keywords)
        times.append(1000 * (time.process_time() - start))
        return result

    return timed


def speed(data: Path, work: Path) -> None:
    test = Recordings.real(data, "test")
    for lines in 500, 30_000:
        both = english(data, lines)
        peer = pyctcdecode_of(both.word_model, test.labels, work)
        for beam in 25, 100:
            decoders = {"pyctcdecode": partial(peer.decode, beam_width=beam)}
            for name, model in (both.parts | {"both": both}).items():
                decoders[name] = relang.CtcDecoder(model, test.labels, beam=beam).decode
            for name, decode in decoders.items():
                times = []
                decode(test.logits[0])
                test.errors(cpu_times(decode, times))
                print(f"{lines:,} lines, beam {beam}, {name}: {np.mean(times):.1f} ms for a recording", flush=True)
    both.save(work / "en.relang")
    files = [work / "en.relang", data / "speech" / "test.npz", "--labels", data / "speech" / "labels.txt"]
    with measure("relang decode, 100 recordings"):
        subprocess.run([sys.executable, "-m", "relang", "decode", *files], check=True, stdout=subprocess.DEVNULL)

    belarusian = Language("be", data, work)
    time_typing("Belarusian, borrowed, both", belarusian.borrowed(), belarusian.sample("test")[:40])
    path = work / "it.relang"
    if not path.exists():
        corpus = [data / "europarl" / name for name in ("extra.it.xz", "train.en-it.it.xz")]
        relang.train(corpus, 5, **QUIET).save(path)
    italian = spoken(read_lines(data / "europarl" / "test.en-it.it.xz"))[:40]
    time_typing("Italian word 5-gram", relang.load(path), italian)
    with measure("relang suggest, Italian word 5-gram"):
        subprocess.run(
            [sys.executable, "-m", "relang", "suggest", path, "la co"], check=True, stdout=subprocess.DEVNULL
        )


def time_typing(name: str, model: relang.LanguageModel, sentences: list[str]) -> None:
    times = []
    keys_saved(cpu_times(model.suggest, times), sentences)
    first, *later = times
    print(f"{name}: suggest takes {np.median(later):.2f} ms, at worst {max(later):.1f}, and {first:.0f} the first time")
    times = []
    restore = cpu_times(model.restore, times)
    restore("a")
    for sentence in sentences:
        restore(without_marks(sentence))
    first, *later = times
    speed = 1000 * len("".join(sentences)) / sum(later)
    print(f"{name}: restore does {speed:,.0f} characters a second, after {first:.0f} ms the first time", flush=True)


def dev_sets(data: Path, work: Path) -> Iterator[tuple[str, relang.LanguageModel, Recordings]]:
    """Simulated speech in twelve languages, and then real speech."""
    afrikaans = Language("af", data, work)
    texts = {"af": (afrikaans.text("train"), afrikaans.text("dev"))}
    for name in "fin_Latn", "tur_Latn", "vie_Latn", "yor_Latn", "hin_Deva", "swh_Latn", "glg_Latn", "ukr_Cyrl":
        lines = spoken(read_lines(data / "flores" / f"{name}.txt.xz"))
        texts[name] = lines[:600], lines[600:800]
    for name, (train, dev) in texts.items():
        characters = common_characters(train)
        yield name, kneser_ney(train, dev), Recordings.simulated(characters, spread(dev, characters, 35), seed=2)
    for language in (Language(code, data, work) for code in LANGUAGES):
        dev = Recordings.simulated(language.characters, language.sample("dev")[::2], seed=2)
        yield language.code, language.borrowed(), dev
    for lines in 500, 3000, 30_000:
        yield f"real {lines}", english(data, lines), Recordings.real(data, "dev")


def defaults(data: Path, work: Path) -> None:
    """For a grid of weights, the errors over those of each dev set's best point. Real speech counts twice."""
    grid = list(itertools.product([0.6, 0.8, 1.0], [1.0, 1.6, 2.2, 3.0], [-2.5, -1.6, -0.5]))
    names = ["lm_weight", "character_bonus", "word_bonus"]
    ratios = {}
    for name, model, dev in dev_sets(data, work):
        decoders = (
            relang.CtcDecoder(model, dev.labels, beam=32, **dict(zip(names, point, strict=True))) for point in grid
        )
        errors = np.array([dev.errors(decoder.decode) for decoder in decoders])
        ratios[name] = errors / errors.min()
    table = pd.DataFrame(ratios, pd.MultiIndex.from_tuples(grid, names=names))
    real = table.filter(like="real")
    means = pd.DataFrame({"real": real.mean(axis=1), "simulated": table.drop(columns=real.columns).mean(axis=1)})
    print(means.assign(both=(2 * means["real"] + means["simulated"]) / 3).sort_values("both").round(3).head(12))


def main() -> None:
    parts = {part.__name__: part for part in (speech, simulated, scripts, typing, speed, defaults)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with speech/, little/, europarl/ and flores/")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"some of {', '.join(parts)} (default: all)")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the slowest models here for the next run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in args.parts or parts:
            parts[name](args.data, args.keep or Path(folder))


if __name__ == "__main__":
    main()
