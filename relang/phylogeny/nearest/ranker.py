"""The languages to rank, set among enough others to show what is usual, and their ranking for some texts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from relang._util.progress import progress_bar
from relang._util.types import Bools, Floats, Ints
from relang.backends import BackendLike
from relang.datasets import udhr_languages
from relang.errors import OptionError
from relang.phylogeny.letters import Sample
from relang.phylogeny.nearest.candidates import CandidateTexts, bundled
from relang.phylogeny.nearest.scoring import Closeness, Panel
from relang.phylogeny.nearest.spellings import AS_WRITTEN, PLAIN, read_each_line
from relang.phylogeny.nearest.verdicts import CHANCE, LIKELY, RELATED, best_rivals, is_own_language, kinship_verdicts
from relang.phylogeny.nearest.weighted_words import WeightedWords

#: Fewer candidates than this cannot show what is usual, so every fourth bundled text is scored too.
_MIN_CANDIDATES = 100
_BACKGROUND_STEP = 4
_BATCH_LINES = 2000


@dataclass(frozen=True, eq=False)
class LanguageRanker:
    """Ranks the candidates.

    Attributes
    ----------
    languages
        The ``code``, ``name`` and ``iso639_3`` of each candidate.
    panel
        The candidates' models, and after them any that serve only as background.
    unranked
        The bundled languages that are no candidates. A line may still be in one of them.
    """

    languages: pd.DataFrame
    panel: Panel
    unranked: Panel

    @classmethod
    def of_bundled(cls, excluded: list[str], order: int, backend: BackendLike, progress: bool) -> "LanguageRanker":
        languages = udhr_languages()
        kept = _not_excluded(languages[["code", "iso639_1", "iso639_3", "macrolanguage"]], excluded)
        texts = bundled(1, order, backend)
        panel = _with_background(texts, kept, order, progress)
        candidates = languages.loc[kept, ["code", "name", "iso639_3"]].reset_index(drop=True)
        return cls(candidates, panel, Panel([texts], ~kept, progress))

    @classmethod
    def of_texts(
        cls, samples: Mapping[str, Sample], excluded: list[str], order: int, backend: BackendLike, progress: bool
    ) -> "LanguageRanker":
        languages = pd.DataFrame({"code": list(samples), "name": list(samples), "iso639_3": None})
        kept = _not_excluded(languages[["code"]], excluded)
        panel = _with_background(CandidateTexts(lambda: list(samples.values()), order, backend), kept, order, progress)
        unranked = Panel([bundled(1, order, "builtin")], np.ones(len(udhr_languages()), bool), progress)
        return cls(languages[kept].reset_index(drop=True), panel, unranked)

    def rank_lines(self, lines: Iterable[str], alphabet: str, rows: int) -> pd.DataFrame:
        """`rank` for each line, a batch at a time."""
        unread = iter(progress_bar(lines, label="ranking", show=self.panel.progress, unit="lines"))
        parts: list[pd.DataFrame] = []
        while batch := list(islice(unread, _BATCH_LINES)):
            part = self.rank(read_each_line(batch), alphabet, rows, identify=True)
            parts.append(part.assign(line=part["line"] + len(parts) * _BATCH_LINES))
        return pd.concat(parts, ignore_index=True) if parts else self.rank([], alphabet, rows)

    def rank(self, samples: Sequence[Sample], alphabet: str, rows: int | None, identify: bool = False) -> pd.DataFrame:
        """For each sample (``line``), the closest candidates. One without words gets the candidate -1.

        With ``identify``, ``LIKELY`` is only for a sample's own language, and a relative is ``RELATED``.
        """
        filled = np.array([bool(sample.words) for sample in samples], bool)
        blank = pd.DataFrame({"line": np.flatnonzero(~filled), "candidate": -1, "distance": np.nan, "verdict": CHANCE})
        if not filled.any():
            return blank
        words = WeightedWords.of([sample for sample in samples if sample.words])
        closeness = self.panel.closeness(words)
        gains = closeness.gain if alphabet == PLAIN else self.panel.fit(words, alphabet).gain
        best = np.argsort(-gains[:, : len(self.languages)], axis=1, kind="stable")[:, :rows]
        verdicts = kinship_verdicts(closeness, words.letters, best)
        if identify:
            is_own = is_own_language(closeness, self._rival_bits(words, closeness, best), best)
            verdicts = np.where((verdicts == LIKELY) & ~is_own, RELATED, verdicts)
        found = {
            "line": np.repeat(np.flatnonzero(filled), best.shape[1]),
            "candidate": best.ravel(),
            "distance": 2 ** -np.take_along_axis(gains, best, axis=1).ravel(),
            "verdict": verdicts.ravel(),
        }
        return pd.concat([pd.DataFrame(found), blank]).sort_values("line", kind="stable", ignore_index=True)

    def _rival_bits(self, words: WeightedWords, closeness: Closeness, candidates: Ints) -> Floats:
        """The cross-entropy as written under each candidate's best rival, ranked or not."""
        # Bundled texts with one ISO code are no rivals. The unranked ones count as one more language, -1.
        languages = pd.factorize(self.languages["iso639_3"].fillna(self.languages["code"]))[0]
        bits = closeness.written.cross_entropy[:, : len(languages)]
        if self.unranked.kept.any():
            best_unranked = self.unranked.fit(words, AS_WRITTEN).cross_entropy.min(axis=1)
            bits = np.column_stack([bits, best_unranked])
            languages = np.append(languages, -1)
        return best_rivals(bits, languages, candidates)


def _with_background(texts: CandidateTexts, kept: Bools, order: int, progress: bool) -> Panel:
    if kept.sum() >= _MIN_CANDIDATES:
        return Panel([texts], kept, progress)
    background = np.ones(len(udhr_languages()[::_BACKGROUND_STEP]), bool)
    return Panel([texts, bundled(_BACKGROUND_STEP, order, "builtin")], np.append(kept, background), progress)


def _not_excluded(codes: pd.DataFrame, excluded: list[str]) -> Bools:
    """Which rows have none of the excluded codes in any column."""
    cells = codes.to_numpy(object)
    if unknown := [code for code in excluded if not code or not (cells == code).any()]:
        # Only the bundled texts have further columns, for their ISO codes.
        wanted = "an ISO 639 code, such as 'glg'" if codes.shape[1] > 1 else f"a text's name, such as {cells[0, 0]!r}"
        raise OptionError(f"exclude= names {unknown[0]!r}, which is no candidate: give {wanted}")
    kept = ~codes.isin(excluded).any(axis=1).to_numpy()
    if not kept.any():
        raise OptionError("exclude= leaves no language to rank")
    return kept
