"""The KenLM backend: ``lmplz`` trains, and the ``kenlm`` module scores. Each is used when present."""

from relang._util.programs import find_program, run, workspace
from relang.backends import exchange
from relang.backends.base import Trainer
from relang.backends.lmplz_order import harmless_order
from relang.errors import BackendError
from relang.lm import Backoff, Encoded, count_ngrams
from relang.lm.smoothing import FALLBACK_DISCOUNTS, NO_MASS, continuation_counts, formula_discounts

#: With this many tokens and words, one n-gram more or less in a count of counts no longer shows in a perplexity.
_ENOUGH_TOKENS, _ENOUGH_WORDS = 5000, 18


class KenLM(Trainer):
    """KenLM, which has Kneser-Ney smoothing only."""

    name = "kenlm"

    def missing(self) -> str | None:
        if find_program("lmplz"):
            return None
        return "KenLM's lmplz cannot be found: run `make kenlm` in a clone of relang, or put your own build on PATH"

    def why_not_train(self, order: int, smoothing: str) -> str | None:
        if smoothing != "kneser-ney":
            return f"KenLM has only Kneser-Ney smoothing, not {smoothing!r}"
        return self.missing()

    def why_not_train_on(self, text: Encoded, order: int) -> str | None:
        if len(text.ids) >= _ENOUGH_TOKENS and len(text.words) >= _ENOUGH_WORDS:
            return None
        # Unlike the other backends, lmplz accepts a discount of zero.
        discounts = map(formula_discounts, continuation_counts(count_ngrams(text, order)))
        if all(abs(min(found)) > NO_MASS for found in discounts if found) and harmless_order(text, order)[1]:
            return None
        return "lmplz would misjudge the discounts of so little text: give it more"

    def estimate(self, text: Encoded, order: int, smoothing: str) -> Backoff:
        if (program := find_program("lmplz")) is None:
            raise BackendError(self.missing())
        ids, size = exchange.spelled_out(text, harmless_order(text, order)[0]), len(text.words)
        # Left alone, lmplz takes 80% of the machine's memory. With less than it could use, it sorts on disk.
        megabytes = 64 + min(len(ids) * order * 8 >> 20, 2000) + (size * 64 >> 20)
        with workspace() as folder:
            exchange.write_sentences(folder / "text", ids, size)
            flags = ["-o", order, "-S", f"{megabytes}M", "-T", "./", "--text", "text", "--arpa", "model.arpa"]
            flags += ["--vocab_estimate", size + 1000, "--vocab_pad", size - 1]
            result = run(program, [*flags, "--discount_fallback", *FALLBACK_DISCOUNTS], folder)
            return exchange.read_model(folder / "model.arpa", text.words, order, result)
