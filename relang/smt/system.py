"""A trained translation system."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from relang._util.outputs import PathLike
from relang._util.progress import progress_bar
from relang._util.ragged import Ragged
from relang._util.result import notebook_view
from relang._util.types import Floats
from relang.errors import InputError, check_integer
from relang.lm import LanguageModel
from relang.smt.decode.decoder import MAX_TOKENS, Decoder, Derivations, Limits
from relang.smt.decode.lines import Line, Phrase
from relang.smt.decode.options import COUNTS
from relang.smt.storage import Parts, read_parts, write_parts
from relang.smt.tokens import read_pairs
from relang.smt.tune.tuning import tune
from relang.text import Corpus, Parallel, TokenizerLike, read_lines


class _Candidate(NamedTuple):
    phrases: list[Phrase]
    features: Floats


class System:
    """A phrase-based translation system, from `relang.smt.train` or `relang.smt.load`.

    Attributes
    ----------
    lm : LanguageModel
    weights : pandas.Series
        The weight of each feature.
    settings : dict
        The arguments that it was trained with, the size of each corpus, the corpora's weights, and BLEU on dev after
        each round of tuning.
    transliterators : dict
        What each related corpus was rewritten with. They are not saved with the system, which does not need them.
    """

    def __init__(self, parts: Parts, transliterators: dict[str, Any] | None = None) -> None:
        self._parts = parts
        self.transliterators = transliterators or {}

    @property
    def lm(self) -> LanguageModel:
        return self._parts.lm

    @property
    def weights(self) -> pd.Series:
        return pd.Series(self._parts.weights, name="weight")

    @property
    def settings(self) -> dict[str, Any]:
        return {"tokenizer": self._parts.tokenizer.name, **vars(self._parts.limits), **self._parts.settings}

    def translate(
        self,
        sentences: Corpus,
        *,
        beam: int | None = None,
        distortion_limit: int | None = None,
        encoding: str | None = None,
        threads: int | None = None,
        progress: bool = True,
    ) -> list[str]:
        """Translate each line. Blank lines stay blank, unknown words are copied, and numbers stay as they were typed.

        Parameters
        ----------
        sentences
            Text with a sentence on each line, a ``Path``, or an iterable of sentences.
        beam, distortion_limit
            In place of those that the system was trained with.
        encoding
            The encoding of a file. The default is UTF-8.
        threads
            The default is one for each processor. The result does not depend on it.
        progress
            Whether to show a progress bar.
        """
        results = self._search(sentences, 1, self._limits(beam, distortion_limit), encoding, threads, progress)
        return [line.write(candidates[0].phrases, self._parts.surface) for line, candidates in results]

    def nbest(
        self,
        sentences: Corpus,
        n: int = 10,
        *,
        beam: int | None = None,
        distortion_limit: int | None = None,
        encoding: str | None = None,
        threads: int | None = None,
        progress: bool = True,
    ) -> pd.DataFrame:
        """Up to ``n`` distinct translations of each line, best first. The keywords are those of `translate`.

        Returns
        -------
        pandas.DataFrame
            ``sentence`` (the line's number, from 0), ``rank`` (from 1), ``translation``, ``score``, and a column for
            each feature. The score is the features times `weights`.
        """
        n, limits = check_integer("n", n, 1, 1000), self._limits(beam, distortion_limit)
        rows = []
        for number, (line, candidates) in enumerate(self._search(sentences, n, limits, encoding, threads, progress)):
            for rank, (phrases, features) in enumerate(candidates, 1):
                text = line.write(phrases, self._parts.surface)
                rows.append((number, rank, text, features @ self._weights, *features))
        return pd.DataFrame(rows, columns=["sentence", "rank", "translation", "score", *self._parts.weights])

    def tune(
        self, dev: Parallel, *, rounds: int = 6, seed: int = 0, threads: int | None = None, progress: bool = True
    ) -> "System":
        """A copy whose weights are tuned on ``dev`` by minimum error rate training, starting from this one's."""
        parts, rounds = self._parts, check_integer("rounds", rounds, 1)
        pairs = [(parts.tokenizer(source), parts.tokenizer(target)) for source, target in read_pairs(dev, "dev")]
        pairs = [(source, target) for source, target in pairs if 0 < len(source) <= MAX_TOKENS and target]
        if not pairs:
            raise InputError(f"dev has no pair with text on both sides and at most {MAX_TOKENS} source tokens")
        weights, scores = tune(
            self._decoder,
            pairs,
            self._weights,
            replace(parts.limits, beam=(parts.limits.beam + 1) // 2),
            rounds=rounds,
            seed=check_integer("seed", seed, 0),
            threads=thread_count(threads),
            progress=progress,
        )
        settings = parts.settings | {"rounds": rounds, "seed": int(seed), "dev_bleu": [round(s, 2) for s in scores]}
        tuned = replace(parts, weights=dict(zip(parts.weights, weights.tolist(), strict=True)), settings=settings)
        system = System(tuned, self.transliterators)
        system._decoder = self._decoder
        return system

    def phrases(self, source: str) -> pd.DataFrame:
        """The phrase table's entries for a source phrase, likeliest first: ``target`` and the scores."""
        table = self._parts.table
        ids = [table.source_ids.get(word, -2) for word in self._parts.tokenizer(source)]
        rows = table.find(Ragged.of([ids]).hashes()).flat()
        entries = pd.DataFrame(table.scores[rows], columns=list(table.score_names))
        entries.insert(0, "target", [" ".join(table.target_words[word] for word in run) for run in table.target[rows]])
        return entries.sort_values(["direct_phrase", "direct_lexical"], ascending=False, ignore_index=True)

    def save(self, path: PathLike) -> None:
        """Write one zip file, which holds the phrase table in Moses' text format and the model as ARPA."""
        write_parts(self._parts, Path(path))

    @cached_property
    def _decoder(self) -> Decoder:
        lm, surface = self._parts.lm, self._parts.surface
        forms = surface.forms if surface else {}
        return Decoder(self._parts.table, lm.to_backoff(), lambda word: lm.tokenizer(forms.get(word, word)))

    @property
    def _weights(self) -> Floats:
        return np.array(list(self._parts.weights.values()))

    def _limits(self, beam: int | None, distortion_limit: int | None) -> Limits:
        given = {"beam": beam, "distortion_limit": distortion_limit}
        return replace(self._parts.limits, **{name: value for name, value in given.items() if value is not None})

    def _search(
        self, sentences: Corpus, n: int, limits: Limits, encoding: str | None, threads: int | None, progress: bool
    ) -> Iterator[tuple[Line, list[_Candidate]]]:
        """Each line with its best candidates, put together from those of its pieces."""
        lines = [Line.read(text, self._parts.tokenizer) for text in read_lines(sentences, encoding)]
        pieces = [line.words[start:end] for line in lines for start, end in line.pieces()]
        weights = self._weights
        batches = self._decoder.decode(pieces, weights, limits, n, thread_count(threads))
        found = (candidates for batch in batches for candidates in _candidates(batch))
        for line in progress_bar(lines, label="translating", show=progress, unit="lines"):
            parts = [_shifted(next(found), start) for start, _ in line.pieces()]
            yield line, _best_joins(parts, weights, n)

    def __repr__(self) -> str:
        corpora = ", ".join(f"{name} {size:,}" for name, size in self.settings.get("pairs", {}).items())
        scores = self.settings.get("dev_bleu")
        tuned = f"dev BLEU {max(scores):.2f}" if scores else "not tuned"
        return f"<System of {len(self._parts.table):,} phrase pairs from sentence pairs: {corpora}; {tuned}>"

    def _repr_html_(self) -> str:
        tables = (pd.Series(self.settings, name="setting"), self.weights)
        body = "".join(table.to_frame().to_html() for table in tables)
        return notebook_view(repr(self)[1:-1], body)

    def __reduce__(self) -> tuple[Any, ...]:
        return System, (self._parts, self.transliterators)


def load(path: PathLike, *, tokenizer: TokenizerLike | None = None) -> System:
    """Load a system that `System.save` wrote, or the folder that its zip file was unpacked into.

    A system that was trained with a function as its tokenizer needs that function again.

    Examples
    --------
    >>> import relang
    >>> relang.smt.train(relang.Parallel(["yes", "no"], ["sí", "no"])).save("system.zip")
    >>> load("system.zip").translate(["yes"])
    ['sí']
    """
    return System(read_parts(Path(path), tokenizer))


def thread_count(threads: int | None) -> int:
    """How many threads to decode with."""
    return os.cpu_count() or 1 if threads is None else check_integer("threads", threads, 1)


def _candidates(batch: Derivations) -> Iterator[list[_Candidate]]:
    """The candidates for each sentence of a batch."""
    options, used = batch.options, batch.paths.values
    copied = options.features[used, COUNTS.index("unknown") - len(COUNTS)] > 0
    words = ([options.words[word] for word in run.tolist()] for run in options.target[used])
    phrases = map(Phrase, batch.steps["start"].tolist(), batch.steps["end"].tolist(), words, copied.tolist())
    paths = (list(islice(phrases, length)) for length in batch.paths.lengths.tolist())
    candidates = map(_Candidate, paths, batch.features)
    return (list(islice(candidates, count)) for count in batch.counts.tolist())


def _shifted(candidates: list[_Candidate], offset: int) -> list[_Candidate]:
    return [
        _Candidate([p._replace(start=p.start + offset, end=p.end + offset) for p in phrases], features)
        for phrases, features in candidates
    ]


def _best_joins(pieces: Sequence[list[_Candidate]], weights: Floats, n: int) -> list[_Candidate]:
    """The ``n`` best ways to take one candidate from each piece of a line."""
    totals, choices = np.zeros((1, len(weights))), []
    for candidates in pieces:
        features = np.array([candidate.features for candidate in candidates])
        best = np.argsort(-np.add.outer(totals @ weights, features @ weights), axis=None, kind="stable")[:n]
        earlier, own = np.divmod(best, len(candidates))
        totals = totals[earlier] + features[own]
        choices.append((earlier, own))
    joins = []
    for row, features in enumerate(totals):
        taken = []
        for candidates, (earlier, own) in zip(reversed(pieces), reversed(choices), strict=True):
            taken.append(candidates[own[row]].phrases)
            row = earlier[row]
        joins.append(_Candidate([phrase for phrases in reversed(taken) for phrase in phrases], features))
    return joins
