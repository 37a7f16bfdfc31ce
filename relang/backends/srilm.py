"""The SRILM backend: ``ngram-count`` trains, ``ngram`` scores and ``compute-best-mix`` fits mixture weights."""

import os
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from relang._util.programs import Run, find_program, run, workspace
from relang._util.types import Floats, Ints
from relang.backends import exchange
from relang.backends.base import Mixer, Scorer, Trainer
from relang.errors import BackendError, OptionError
from relang.lm import BOS, SPECIALS, Backoff, Encoded, count_ngrams
from relang.lm.smoothing import continuation_counts, formula_discounts, kneser_ney_discounts

PROGRAMS = ("ngram-count", "ngram", "compute-best-mix")

#: SRILM skips, without a word, a line of 50,000 tokens, its two sentence boundaries included.
_MAX_SENTENCE = 49_990
_SMOOTHING_FLAGS = {
    "kneser-ney": ("-kndiscount", "-interpolate"),
    "witten-bell": ("-wbdiscount", "-interpolate"),
    "good-turing": ("-wbdiscount1",),
}
_TOKEN_LINE = re.compile(r"^\tp\( .* \[ (-?[0-9.]+(?:e[-+]?[0-9]+)?|-inf) \]\s*$", re.MULTILINE)
_BEST_LAMBDA = re.compile(r"non-oov words, best lambda \(((?: ?[0-9.]+(?:e[-+]?[0-9]+)?)+) ?\)")


class SRILM(Trainer, Scorer, Mixer):
    """SRILM, found on PATH or under ``$SRILM``. Pass an instance as ``backend=`` to give its programs further flags.

    Parameters
    ----------
    train_flags
        Added to the command line of ``ngram-count``, as in ``["-prune", "1e-8"]``.
    score_flags
        Added to the command line of ``ngram``.
    """

    name = "srilm"

    def __init__(self, train_flags: Sequence[str] = (), score_flags: Sequence[str] = ()) -> None:
        if isinstance(train_flags, str) or isinstance(score_flags, str):
            raise OptionError('give SRILM\'s flags as a list, as in ["-prune", "1e-8"]')
        self.train_flags, self.score_flags = list(map(str, train_flags)), list(map(str, score_flags))

    @staticmethod
    def find(program: str) -> Path | None:
        """Where one of ``PROGRAMS`` is. SRILM installs them in ``bin/`` or in ``bin/MACHINE_TYPE/``."""
        if not (root := os.environ.get("SRILM")):
            return find_program(program)
        return find_program(program, [Path(root, "bin"), *sorted(Path(root, "bin").glob("*/")), Path(root)])

    def missing(self) -> str | None:
        absent = [program for program in PROGRAMS if self.find(program) is None]
        if not absent:
            return None
        return (
            f"SRILM's {', '.join(absent)} cannot be found: install SRILM under its licence "
            f"(http://www.speech.sri.com/projects/srilm/), then put its programs on PATH or set $SRILM to its folder"
        )

    def why_not_train(self, order: int, smoothing: str) -> str | None:
        return self.missing()

    def why_not_score(self) -> str | None:
        return self.missing()

    def why_not_mix(self) -> str | None:
        return self.missing()

    def why_not_train_on(self, text: Encoded, order: int) -> str | None:
        if _too_long(text.ids):
            return f"SRILM would skip a sentence of over {_MAX_SENTENCE:,} tokens: put a sentence on each line"
        return None

    def estimate(self, text: Encoded, order: int, smoothing: str) -> Backoff:
        with workspace() as folder:
            exchange.write_sentences(folder / "text", exchange.spelled_out(text), len(text.words))
            vocabulary = exchange.aliases(len(text.words))[len(SPECIALS) :]
            (folder / "vocab").write_text("".join(f"{word}\n" for word in vocabulary), encoding="ascii")
            flags: list[object] = ["-order", order, "-text", "text", "-vocab", "vocab", "-unk", "-lm", "model.arpa"]
            flags += _SMOOTHING_FLAGS[smoothing]
            if smoothing != "good-turing":
                flags += [flag for n in range(1, order + 1) for flag in (f"-gt{_numbered(n)}min", 1)]
            if smoothing == "kneser-ney":
                flags += _fixed_discounts(text, order, folder)
            result = self._run("ngram-count", [*flags, *self.train_flags], folder)
            return exchange.read_model(folder / "model.arpa", text.words, order, result)

    def scorer(self, model: Backoff) -> Callable[[Ints], Floats]:
        return partial(self._score, model)

    def _score(self, model: Backoff, ids: Ints) -> Floats:
        if not len(ids) or _too_long(ids):
            return model.score(ids)
        with workspace() as folder:
            exchange.write_model(folder / "model.arpa", model)
            exchange.write_sentences(folder / "text", ids, len(model.words))
            flags = ["-order", model.order, "-lm", "model.arpa", "-unk", "-ppl", "text", "-debug", 2]
            result = self._run("ngram", [*flags, *self.score_flags], folder)
            found = token_scores(result.stdout.read_text(encoding="ascii", errors="replace"))
        predicted, scores = ids != BOS, np.zeros(len(ids))
        if len(found) != predicted.sum() or not np.isfinite(found).all():
            raise result.failure(f"gave {np.isfinite(found).sum():,} probabilities for {predicted.sum():,} tokens")
        scores[predicted] = found
        return scores

    def mixture_weights(self, log10_probs: Floats) -> Floats:
        with workspace() as folder:
            names = [f"part{number}.ppl" for number in range(len(log10_probs))]
            for name, row in zip(names, log10_probs.tolist(), strict=True):
                lines = (f"\tp( w | w ...) \t= [1gram] {10**score:.7g} [ {score:.7f} ]\n" for score in row)
                (folder / name).write_text("".join(lines), encoding="ascii")
            result = self._run("compute-best-mix", ["precision=0.00001", *names], folder)
            weights = best_lambda(result.stdout.read_text(encoding="ascii", errors="replace"))
        if len(weights) != len(names) or abs(weights.sum() - 1) > 0.01:
            raise result.failure(f"did not give {len(names)} weights that sum to 1")
        return weights / weights.sum()

    def _run(self, program: str, arguments: Sequence[object], folder: Path) -> Run:
        if (path := self.find(program)) is None:
            raise BackendError(self.missing())
        result = run(path, arguments, folder)
        if "unknown option" in result.stderr.lower():  # For which SRILM's exit status is 0.
            raise result.failure("does not know one of its flags")
        return result


def token_scores(output: str) -> Floats:
    """The log10 probability of each token in the output of ``ngram -debug 2 -ppl``."""
    return np.array(_TOKEN_LINE.findall(output), float)


def best_lambda(output: str) -> Floats:
    """The weights in the output of ``compute-best-mix``; none if it has none."""
    match = _BEST_LAMBDA.search(output)
    return np.array(match[1].split() if match else [], float)


def _too_long(ids: Ints) -> bool:
    return bool(np.diff(np.flatnonzero(ids == BOS), append=len(ids)).max(initial=0) > _MAX_SENTENCE)


def _numbered(order: int) -> str:
    """Flags have a digit for the orders up to 9, and none for those above."""
    return str(order) if order <= 9 else ""


def _fixed_discounts(text: Encoded, order: int, folder: Path) -> list[str]:
    """Flags that give SRILM the discounts of the orders where it would refuse to estimate them."""
    flags = []
    for n, tally in enumerate(continuation_counts(count_ngrams(text, order)), 1):
        discounts = kneser_ney_discounts(tally)
        if discounts != formula_discounts(tally) or not (tally == 4).any():
            lines = "mincount 1\ndiscount1 {:.9f}\ndiscount2 {:.9f}\ndiscount3+ {:.9f}\n".format(*discounts)
            (folder / f"discounts{n}").write_text(lines, encoding="ascii")
            flags += [f"-kn{_numbered(n)}", f"discounts{n}"]
    return flags
