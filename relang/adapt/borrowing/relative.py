"""Getting one related language ready: transliteration and selection, each kept only if it helps on dev."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from relang._util.types import Floats
from relang.adapt.borrowing.report import Report, Scores, mixture
from relang.adapt.selection.rankers import MooreLewis
from relang.adapt.transliteration import Transliterator
from relang.adapt.transliteration.learning import learn, rewrite_words
from relang.lm import EOS, Counts, Encoded, NgramIndex, NgramModel, count_ngrams, estimate
from relang.text import Tokenizer, get_tokenizer
from relang.text.tokenizers import NUMBER

#: The weight that a language must get in a mixture with the baseline. Unrelated ones get a fifth of this or less.
_MIN_WEIGHT = 0.01
#: The share by which giving up transliteration, or half of the sentences, must lower dev perplexity.
_MIN_GAIN = 0.005
#: By how much any choice must raise the dev text's log10 probability, so that on a small one it is not luck.
_MIN_EVIDENCE = 1.5
_MAX_HALVINGS = 6
_BLOCK_LINES = 50_000


@dataclass(frozen=True, eq=False)
class Version:
    """A related text at one step: its counts, its own scores, and those of its best mixture with the baseline."""

    sentences: int
    counts: Counts
    own: Scores
    mixed: Scores
    weight: float

    def helps(self, baseline: Scores) -> bool:
        return self.weight >= _MIN_WEIGHT and _evidence(self.mixed, baseline) >= _MIN_EVIDENCE

    def beats(self, other: "Version") -> bool:
        lower = self.mixed.perplexity() <= (1 - _MIN_GAIN) * other.mixed.perplexity()
        return lower and _evidence(self.mixed, other.mixed) >= _MIN_EVIDENCE


def _evidence(new: Scores, old: Scores) -> float:
    return new.log10_probs["dev"].sum() - old.log10_probs["dev"].sum()


@dataclass(frozen=True, eq=False)
class Preparer:
    """Takes related texts through the steps, adding a row to ``report`` for each."""

    target: Encoded
    report: Report
    tokenizer: Tokenizer
    order: int
    seed: int
    progress: bool

    def prepare(self, name: Hashable, text: Encoded, given: Transliterator | None) -> tuple[Transliterator, Version]:
        """The transliterator, learned unless it is given, and the best version of the text."""
        marks: dict[str, str] = {}
        if given is None:
            start = Transliterator()
            given, marks = learn(self.target, text, self.tokenizer, start, seed=self.seed, progress=self.progress)
        raw = self._record(name, "as it is", self._try(text))
        rewritten = _transliterate(text, given, marks)
        best = self._record(name, "transliterated", self._try(rewritten))
        text, best = (text, raw) if raw.beats(best) else (rewritten, best)
        del raw, rewritten
        return given, self._record(name, "selected", self._select(text, best))

    def _try(self, text: Encoded) -> Version:
        counts = count_ngrams(text, self.order)
        own = self.report.score(NgramModel(estimate(counts, "kneser-ney"), self.tokenizer))
        mixed, weights = mixture([self.report.baseline, own])
        # A new index holds none of the look-up tables that estimation built.
        counts = Counts(counts.words, NgramIndex(counts.index.size, counts.index.keys[1:]), counts.counts)
        return Version(len(text.filled_lines), counts, own, mixed, weights[1])

    def _record(self, name: Hashable, step: str, version: Version) -> Version:
        self.report.add(name, step, version.sentences, version.mixed, version.weight)
        return version

    def _select(self, text: Encoded, best: Version) -> Version:
        """Keep the better half of the sentences, again and again, for as long as that helps."""
        ranked = np.argsort(self._moore_lewis(text), kind="stable")
        for _ in range(min(_MAX_HALVINGS, best.sentences.bit_length() - 1)):
            half = self._try(text.take(ranked[: best.sentences // 2]).compact())
            if not half.beats(best):
                break
            best = half
        return best

    def _moore_lewis(self, text: Encoded) -> Floats:
        """Each line's score, by bigrams; lower is better, and a blank line has none."""
        words, tokenizer = np.array(text.words, object), get_tokenizer("whitespace")
        words[: EOS + 1] = ""

        def lines_of(part: Encoded) -> list[str]:
            tokens, starts = words[part.ids].tolist(), part.line_starts.tolist()
            return [" ".join(tokens[start:end]) for start, end in pairwise(starts)]

        def train(part: Encoded) -> NgramModel:
            return NgramModel(estimate(count_ngrams(part, 2), "kneser-ney"), tokenizer)

        sample = np.random.default_rng(self.seed).permutation(text.filled_lines)[: 2 * self.target.lines]
        scorer = MooreLewis(self.target, lines_of(text.take(sample)), tokenizer, train)
        blocks = map(text.take, np.array_split(np.arange(text.lines), 1 + text.lines // _BLOCK_LINES))
        return np.concatenate([scorer(lines_of(block), block) for block in blocks])


def _transliterate(text: Encoded, transliterator: Transliterator, marks: Mapping[str, str]) -> Encoded:
    def rewrite(token: str) -> list[str]:
        if token in marks or NUMBER in token:
            return [marks.get(token, token)]
        return transliterator(token).split() if len(token.split()) == 1 else [transliterator(token)]

    return rewrite_words(text, rewrite)
