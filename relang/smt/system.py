"""A trained translation system."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from relang._util.progress import progress_bar
from relang._util.ragged import Ragged
from relang._util.result import Result
from relang._util.threads import one_blas_thread
from relang._util.types import Floats
from relang.errors import check_integer
from relang.files import PathLike, check_output
from relang.smt.bitext import read_pairs, usable_pairs
from relang.smt.decode import Decoder, SearchLimits, SourceLine, best_candidates
from relang.smt.storage import SystemParts, read_parts, write_parts
from relang.smt.tune import tune
from relang.text import Corpus, Parallel, TokenizerLike, read_lines
from relang.text.reading import reads_files


class System(Result):
    """A phrase-based translation system, from `relang.smt.train` or `relang.smt.load`.

    Attributes
    ----------
    lm : LanguageModel
        The model of the target language.
    weights : pandas.Series
        The weight of each feature.
    corpora : pandas.DataFrame
        For each training corpus, how many pairs were ``used``, left out as ``too_long`` or left out as ``one_sided``
        (blank on one side), and its ``weight`` if phrase tables were interpolated.
    dev_bleu : list of float
        BLEU on dev before tuning and after each round; empty if the system is not tuned.
    transliterators : dict
        What each related corpus was rewritten with. They are not saved with the system, which does not need them.
    settings : dict
        The keywords of `relang.smt.train` that give the system again.

    See Also
    --------
    relang.smt.compare : Scores systems on a test set.
    """

    def __init__(self, parts: SystemParts, transliterators: dict[str, Any] | None = None) -> None:
        super().__init__(parts.settings | vars(parts.limits), parts.lm.backend, parts.version)
        self._system = parts
        self.transliterators = transliterators or {}
        self.lm = parts.lm
        self.dev_bleu = list(parts.dev_bleu)

    @property
    def weights(self) -> pd.Series:
        return pd.Series(self._system.weights, name="weight")

    @property
    def corpora(self) -> pd.DataFrame:
        return pd.DataFrame.from_dict(self._system.corpora, orient="index").rename_axis("corpus")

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

        Returns
        -------
        list of str
            A translation for each line.

        Raises
        ------
        InputError
            If the text cannot be read.
        OptionError
            If ``beam``, ``distortion_limit`` or ``threads`` is out of range.

        See Also
        --------
        nbest : Several translations of each line, with their features.
        """
        results = self._search(sentences, 1, self._limits(beam, distortion_limit), encoding, threads, progress)
        return [candidates[0][0] for candidates in results]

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

        Raises
        ------
        InputError
            If the text cannot be read.
        OptionError
            If ``n`` is not from 1 to 1,000.

        See Also
        --------
        translate : The best translation alone.
        """
        n = check_integer("n", n, 1, 1000)
        limits = self._limits(beam, distortion_limit)
        rows = []
        for number, candidates in enumerate(self._search(sentences, n, limits, encoding, threads, progress)):
            for rank, (text, features) in enumerate(candidates, 1):
                rows.append((number, rank, text, features @ self._weights, *features))
        return pd.DataFrame(rows, columns=["sentence", "rank", "translation", "score", *self._system.weights])

    @reads_files()
    def tune(
        self,
        dev: Parallel,
        *,
        rounds: int = 6,
        seed: int = 0,
        encoding: str | None = None,
        threads: int | None = None,
        progress: bool = True,
    ) -> "System":
        """Tune the feature weights by minimum error rate training, starting from this system's.

        Parameters
        ----------
        dev
            Held-out pairs.
        rounds, seed, encoding, threads, progress
            As in `relang.smt.train`.

        Returns
        -------
        System
            A copy with the weights that did best on ``dev``.

        Raises
        ------
        InputError
            If ``dev`` has no usable pair, or many that are too long.

        See Also
        --------
        relang.smt.train : Tunes a new system if it is given ``dev``.

        References
        ----------
        Och (2003), *Minimum Error Rate Training in Statistical Machine Translation*.
        """
        parts = self._system
        rounds = check_integer("rounds", rounds, 1)
        seed = check_integer("seed", seed, 0)
        source, target = parts.tokenizers
        typed, _ = usable_pairs(read_pairs(dev, "dev", encoding), parts.tokenizers, "dev")
        pairs = [(list(map(source.as_token, one)), list(map(target.as_token, other))) for one, other in typed]
        # Tuning translates dev once for each round, so it searches with half the beam.
        limits = replace(parts.limits, beam=(parts.limits.beam + 1) // 2)
        threads = thread_count(threads)
        with one_blas_thread(in_scipy=False):
            weights, scores = tune(
                self._decoder,
                pairs,
                self._weights,
                limits,
                rounds=rounds,
                seed=seed,
                threads=threads,
                progress=progress,
            )
        tuned = replace(
            parts,
            weights=dict(zip(parts.weights, weights.tolist(), strict=True)),
            settings=parts.settings | {"rounds": rounds, "seed": seed},
            dev_bleu=[round(score, 2) for score in scores],
        )
        system = System(tuned, self.transliterators)
        system._decoder = self._decoder
        return system

    def phrases(self, source: str) -> pd.DataFrame:
        """The phrase table's entries for a source phrase, likeliest first.

        Parameters
        ----------
        source
            The phrase as text. The system's source tokenizer splits it.

        Returns
        -------
        pandas.DataFrame
            ``target``, and a column for each score. It is empty if the table lacks the phrase.
        """
        table = self._system.table
        ids = [table.source_ids.get(word, -2) for word in self._system.tokenizers.source(source)]
        rows = table.find(Ragged.of([ids]).hashes()).flat()
        entries = pd.DataFrame(table.scores[rows], columns=list(table.score_names))
        entries.insert(0, "target", [" ".join(table.target_words[word] for word in run) for run in table.target[rows]])
        return entries.sort_values(["direct_phrase", "direct_lexical"], ascending=False, ignore_index=True)

    def save(self, path: PathLike) -> None:
        """Write one zip file, which holds the phrase table in Moses' text format and the model as ARPA.

        Raises
        ------
        OptionError
            If the ending names another kind of file.
        OutputError
            If the path is one of the inputs, or cannot be written.

        See Also
        --------
        relang.smt.load : Opens the file.
        """
        check_output(path, ["zip"], self.sources)
        write_parts(self._system, path)

    @cached_property
    def _decoder(self) -> Decoder:
        parts = self._system
        forms = parts.surface.forms if parts.surface else {}

        def in_model(word: str) -> list[str]:
            # A model with another tokenizer may know a word in another form, or as several tokens.
            return [word] if self.lm.tokenizer == parts.tokenizers.target else self.lm.tokenizer(forms.get(word, word))

        return Decoder(parts.table, self.lm.to_backoff(), in_model, parts.unknown_shares)

    @property
    def _weights(self) -> Floats:
        return np.array(list(self._system.weights.values()))

    def _limits(self, beam: int | None, distortion_limit: int | None) -> SearchLimits:
        given = {"beam": beam, "distortion_limit": distortion_limit}
        return replace(self._system.limits, **{name: value for name, value in given.items() if value is not None})

    def _search(
        self, sentences: Corpus, n: int, limits: SearchLimits, encoding: str | None, threads: int | None, progress: bool
    ) -> Iterator[list[tuple[str, Floats]]]:
        """For each line, its best translations with their features."""
        parts = self._system
        lines = [SourceLine.read(text, parts.tokenizers.source) for text in read_lines(sentences, encoding)]
        found = best_candidates(self._decoder, lines, self._weights, limits, n, thread_count(threads))
        with one_blas_thread(in_scipy=False):
            for line in progress_bar(lines, label="translating", show=progress, unit="lines"):
                yield [(line.write(c.phrases, parts.tokenizers.target, parts.surface), c.features) for c in next(found)]

    def _parts(self) -> Iterable[Result]:
        made_here = [] if "lm" in self.settings else [self.lm]
        return [part for part in (*made_here, *self.transliterators.values()) if isinstance(part, Result)]

    def _summary(self) -> str:
        corpora = self._system.corpora
        used = ", ".join(f"{name} {counts['used']:,}" for name, counts in corpora.items())
        too_long, one_sided = (sum(row.get(why, 0) for row in corpora.values()) for why in ("too_long", "one_sided"))
        if too_long or one_sided:
            used += f"; left out: {too_long:,} too long, {one_sided:,} with a blank side"
        tuned = f"dev BLEU {max(self.dev_bleu):.2f}" if self.dev_bleu else "not tuned"
        return f"{len(self._system.table):,} phrase pairs from sentence pairs: {used}; {tuned}"

    def _details_html(self) -> str:
        return self.corpora.to_html() + self.weights.to_frame().to_html()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_decoder"}


@reads_files(paths=["path"])
def load(path: PathLike, *, tokenizer: TokenizerLike | None = None) -> System:
    """Load a system that `System.save` wrote.

    Parameters
    ----------
    path
        The zip file, or the folder that it was unpacked into.
    tokenizer
        The function that the system was trained with, if it was: a file cannot hold one.

    Returns
    -------
    System
        It translates as the saved one did.

    Raises
    ------
    InputError
        If the file is damaged, or was written by a later version.
    OptionError
        If ``tokenizer`` is needed and missing, or given and not needed.

    See Also
    --------
    relang.smt.train : Trains a system.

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
    return (os.cpu_count() or 1) if threads is None else check_integer("threads", threads, 1)
