"""The SRILM backend: ``ngram-count`` trains, ``ngram`` scores and ``compute-best-mix`` fits mixture weights."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from relang._util.types import Floats, Ints
from relang.backends import exchange
from relang.backends.base import CorpusScorer, Mixer, Trainer
from relang.backends.corrections import with_lower_orders
from relang.backends.training_text import TrainingText
from relang.errors import BackendError, InputError, OptionError
from relang.files import Run, find_program, missing_interpreter, run, workspace
from relang.lm.formats import arpa_blocks, read_model
from relang.lm.ngrams import Backoff, Counts, Discounts, continuation_counts, smooth_unigrams
from relang.lm.tokens import BOS, SPECIALS, UNK

#: Flags such as ``-gt3min`` have one digit. Without it they apply to every order.
_MAX_ORDER = 9
#: SRILM skips, without a word, a line of 50,000 tokens, its two sentence boundaries included.
_MAX_SENTENCE = 49_990
_SMOOTHING_FLAGS = {
    "kneser-ney": ("-kndiscount", "-interpolate"),
    "witten-bell": ("-wbdiscount", "-interpolate"),
    "good-turing": ("-wbdiscount1",),
}
_DISCOUNT_FILE = "mincount 1\ndiscount1 {:.9f}\ndiscount2 {:.9f}\ndiscount3+ {:.9f}\n"
_TOKEN_LINE = re.compile(r"^\tp\( .* \[ (-?[0-9.]+(?:e[-+]?[0-9]+)?|-inf) \]\s*$", re.MULTILINE)
_BEST_LAMBDA = re.compile(r"non-oov words, best lambda \(((?: ?[0-9.]+(?:e[-+]?[0-9]+)?)+) ?\)")


class SRILM(Trainer, CorpusScorer, Mixer):
    """SRILM, found on PATH or under ``$SRILM``. Pass an instance as ``backend=`` to give its programs further flags.

    Parameters
    ----------
    train_flags
        Added to the command line of ``ngram-count``, as in ``["-prune", "1e-8"]``. The model is then taken as
        SRILM writes it.
    score_flags
        Added to the command line of ``ngram``.

    Raises
    ------
    OptionError
        If the flags are one string and not a list.

    See Also
    --------
    check : Try the installed programs against the built-in estimator.

    References
    ----------
    Stolcke, A. (2002). SRILM: an extensible language modeling toolkit. Proceedings of ICSLP.

    Examples
    --------
    >>> SRILM(train_flags=["-prune", "1e-8"])
    SRILM(train_flags=['-prune', '1e-8'])
    """

    name = "srilm"

    def __init__(self, train_flags: Sequence[str] = (), score_flags: Sequence[str] = ()) -> None:
        if isinstance(train_flags, str) or isinstance(score_flags, str):
            raise OptionError('give SRILM\'s flags as a list, as in ["-prune", "1e-8"]')
        self.train_flags = list(map(str, train_flags))
        self.score_flags = list(map(str, score_flags))

    @staticmethod
    def find(program: str) -> Path | None:
        """Where one of its programs is. SRILM installs them in ``bin/`` or in ``bin/MACHINE_TYPE/``."""
        if not (root := os.environ.get("SRILM")):
            return find_program(program)
        return find_program(program, [Path(root, "bin"), *sorted(Path(root, "bin").glob("*/")), Path(root)])

    def why_not_train(self, order: int, smoothing: str) -> str | None:
        if order > _MAX_ORDER:
            return f"SRILM cannot be given its settings for each order above {_MAX_ORDER}: use a lower order"
        return self._why_not_run("ngram-count")

    def why_not_score(self) -> str | None:
        return self._why_not_run("ngram")

    def why_not_mix(self) -> str | None:
        return self._why_not_run("compute-best-mix")

    def why_not_train_on(self, text: TrainingText) -> str | None:
        if any(_too_long(batch.ids) for batch in text.batches()):
            return f"SRILM would skip a sentence of over {_MAX_SENTENCE:,} tokens: put a sentence on each line"
        return None

    def train(self, text: TrainingText, smoothing: str) -> Backoff:
        names = exchange.aliases(len(text.words), training=True)
        order = text.order
        with workspace() as folder:
            _write_sentences(folder / "text", map(exchange.spelled_out, text.batches()), names)
            # SRILM takes a word that this list lacks for its own <unk>. A word that the text lacks gets its share.
            listed = names[len(SPECIALS) :]
            if any(UNK in batch.ids for batch in text.batches()):
                listed.append(names[UNK])
            (folder / "vocab").write_text("".join(f"{name}\n" for name in listed), encoding="ascii")
            flags: list[object] = ["-order", order, "-text", "text", "-vocab", "vocab", "-unk", "-lm", "model.arpa"]
            flags += _SMOOTHING_FLAGS[smoothing]
            if smoothing != "good-turing":
                flags += [flag for n in range(1, order + 1) for flag in (f"-gt{n}min", 1)]
            if smoothing == "kneser-ney":
                flags += _fixed_discounts(text.counts, folder)
            result = self._run("ngram-count", [*flags, *self.train_flags], folder)
            try:
                model = exchange.in_own_words(read_model(folder / "model.arpa")[0], text.words, names, order)
            except InputError as error:
                raise result.failure(f"wrote no usable model: {error}") from error
        # Good-Turing interpolates nothing, and with flags of their own users ask for whatever SRILM makes of them.
        if smoothing == "good-turing" or self.train_flags:
            return model
        # Despite -interpolate, SRILM may give all that it takes from the unigrams to the unseen words (srilm-faq, C4).
        word_counts = (continuation_counts(text.counts) if smoothing == "kneser-ney" else text.counts.counts)[0]
        _, unigrams = smooth_unigrams(word_counts, smoothing)
        return with_lower_orders(model, [unigrams])

    def scorer(self, model: Backoff) -> Callable[[Ints], Floats]:
        return partial(self._score, model)

    def _score(self, model: Backoff, ids: Ints) -> Floats:
        """SRILM's scores. It would skip an empty or a very long sentence, so those are scored in process."""
        lengths = np.diff(np.flatnonzero(ids == BOS), append=len(ids))
        given = np.repeat((lengths > 2) & (lengths <= _MAX_SENTENCE), lengths)
        scores = model.score(ids)
        if not given.any():
            return scores
        names = exchange.aliases(len(model.words), training=False)
        with workspace() as folder:
            with (folder / "model.arpa").open("wb") as file:
                file.writelines(arpa_blocks(Backoff(names, model.index, model.probs, model.bows)))
            _write_sentences(folder / "text", [ids[given]], names)
            flags = ["-order", model.order, "-lm", "model.arpa", "-unk", "-ppl", "text", "-debug", 2]
            result = self._run("ngram", [*flags, *self.score_flags], folder)
        found = token_scores(result.output)
        predicted = given & (ids != BOS)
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
        weights = best_lambda(result.output)
        if len(weights) != len(names) or abs(weights.sum() - 1) > 0.01:
            raise result.failure(f"did not give {len(names)} weights that sum to 1")
        return weights / weights.sum()

    def _why_not_run(self, program: str) -> str | None:
        if (path := self.find(program)) is None:
            return _missing(program)
        if interpreter := missing_interpreter(path):
            return f"SRILM's {program} is a script for {interpreter}, which cannot be found: install it"
        return None

    def _run(self, program: str, arguments: Sequence[object], folder: Path) -> Run:
        if (path := self.find(program)) is None:
            raise BackendError(_missing(program))
        result = run(path, arguments, folder)
        if "unknown option" in result.stderr.lower():  # For which SRILM's exit status is 0.
            raise result.failure("does not know one of its flags")
        return result

    def __repr__(self) -> str:
        return f"SRILM({', '.join(f'{name}={flags}' for name, flags in vars(self).items() if flags)})"


def token_scores(output: str) -> Floats:
    """The log10 probability of each token in the output of ``ngram -debug 2 -ppl``."""
    return np.array(_TOKEN_LINE.findall(output), float)


def best_lambda(output: str) -> Floats:
    """The weights in the output of ``compute-best-mix``; none if it has none."""
    match = _BEST_LAMBDA.search(output)
    return np.array(match[1].split() if match else [], float)


def _too_long(ids: Ints) -> bool:
    return bool(np.diff(np.flatnonzero(ids == BOS), append=len(ids)).max(initial=0) > _MAX_SENTENCE)


def _missing(program: str) -> str:
    return (
        f"SRILM's {program} cannot be found: install SRILM under its licence "
        f"(http://www.speech.sri.com/projects/srilm/), then put its programs on PATH or set $SRILM to its folder"
    )


def _write_sentences(path: Path, batches: Iterable[Ints], names: Sequence[str]) -> None:
    with path.open("wb") as file:
        file.writelines(exchange.as_lines(batches, names))


def _fixed_discounts(counts: Counts, folder: Path) -> list[str]:
    """Flags that give SRILM the discounts of the orders where it would refuse to estimate them."""
    flags = []
    for n, level_counts in enumerate(continuation_counts(counts), 1):
        discounts = Discounts.of(level_counts)
        if discounts.kneser_ney() != discounts.by_formula() or not discounts.n[4]:
            (folder / f"discounts{n}").write_text(_DISCOUNT_FILE.format(*discounts.kneser_ney()), encoding="ascii")
            flags += [f"-kn{n}", f"discounts{n}"]
    return flags
