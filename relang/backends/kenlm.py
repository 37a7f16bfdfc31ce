"""The KenLM backend: text streams into ``lmplz``, which writes its model in binary files.

Kneser-Ney discounts come from counts of counts, and lmplz departs from Chen and Goodman's in two ways. It accepts a
discount of zero. And below the highest order it takes one n-gram, the last in its sort order, by its raw count and not
by its continuation count. Both show only at an order with few distinct n-grams, and there the model is corrected.
"""

import numpy as np

from relang.backends import exchange
from relang.backends.base import Trainer
from relang.backends.corrections import with_lower_orders
from relang.backends.kenlm_intermediate import read_intermediate
from relang.backends.training_text import TrainingText
from relang.errors import BackendError
from relang.files import find_program, started, workspace
from relang.lm.ngrams import FALLBACK_DISCOUNTS, NO_MASS, Backoff, Discounts, estimate, smooth_unigrams

#: With this many tokens and this many words, there are so many distinct bigrams that one more or less does not show.
_ENOUGH_TOKENS = 200_000
_ENOUGH_WORDS = 30
#: In a large model, unigrams that are off by less than this, which is 0.05%, are not worth a rebuild.
_LOG10_TOLERANCE = 2e-4
#: The least and the most memory that lmplz sorts in. Left alone, it takes 80% of the machine's. It uses the disk too.
_MIN_MEGABYTES = 8
_MAX_MEGABYTES = 1000

_MISSING = "KenLM's lmplz cannot be found: run `make kenlm` in a clone of relang, or put your own build on PATH"


class KenLM(Trainer):
    """KenLM, which trains with Kneser-Ney smoothing only. Its models score in process.

    References
    ----------
    Heafield, K., Pouzyrevsky, I., Clark, J. H. and Koehn, P. (2013). Scalable modified Kneser-Ney language model
    estimation. Proceedings of ACL.
    """

    name = "kenlm"

    def why_not_train(self, order: int, smoothing: str) -> str | None:
        if smoothing != "kneser-ney":
            return f"KenLM has only Kneser-Ney smoothing, not {smoothing!r}"
        return None if find_program("lmplz") else _MISSING

    def why_not_train_on(self, text: TrainingText) -> str | None:
        discounts = Discounts.of(text.counts.counts[-1]).by_formula() if _has_few_ngrams(text) else None
        if discounts and abs(min(discounts)) <= NO_MASS:
            return "lmplz would give this text a discount of zero, which leaves nothing for unseen words: add text"
        return None

    def train(self, text: TrainingText, smoothing: str) -> Backoff:
        if (program := find_program("lmplz")) is None:
            raise BackendError(_MISSING)
        names = exchange.aliases(len(text.words), training=True)
        with workspace() as folder, started(program, _flags(text), folder) as lmplz:
            lmplz.feed(exchange.as_lines(map(exchange.spelled_out, text.batches()), names))
            lmplz.finish()
            try:
                model = read_intermediate(folder / "model", text.words, names, text.order)
            except (OSError, ValueError, IndexError) as error:
                raise lmplz.failure(f"wrote no usable model: {error}") from error
        return _corrected(model, text, smoothing)


def _has_few_ngrams(text: TrainingText) -> bool:
    """Whether an order above the unigrams may have few distinct n-grams. Such a text is quick to count."""
    return text.tokens < _ENOUGH_TOKENS or len(text.words) < _ENOUGH_WORDS or text.order == 1


def _corrected(model: Backoff, text: TrainingText, smoothing: str) -> Backoff:
    """lmplz's model, rebuilt if its lower orders are off. Its unigrams are, if the text lacks some of the words."""
    if _has_few_ngrams(text):
        right = estimate(text.counts, smoothing)
        levels = max(text.order - 1, 1)
        return with_lower_orders(model, right.probs[:levels], right.bows[: levels - 1])
    continuation_counts = np.bincount(model.index.words[1], minlength=len(text.words))
    _, unigrams = smooth_unigrams(continuation_counts, smoothing)
    return with_lower_orders(model, [unigrams], tolerance=_LOG10_TOLERANCE)


def _flags(text: TrainingText) -> list[object]:
    size = len(text.words)
    for_ngrams = min(8 * text.tokens * text.order // 2**20, _MAX_MEGABYTES)
    for_words = 64 * size // 2**20
    flags = ["-o", text.order, "-S", f"{_MIN_MEGABYTES + for_ngrams + for_words}M", "--vocab_estimate", size + 1000]
    return [*flags, "-T", "sorting", "--intermediate", "model", "--discount_fallback", *FALLBACK_DISCOUNTS]
