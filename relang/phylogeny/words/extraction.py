"""A word list from translations that are aligned by line.

A concept is a set of lines: those whose meaning includes it. A text's word for the concept is the one that is in the
most nearly same lines. No text is the pivot: a panel of texts proposes concepts, and votes on the lines of each.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from relang._util.progress import progress_bar
from relang._util.types import Bools, Floats
from relang.phylogeny.words.aligned import LineOutline
from relang.phylogeny.words.stems import StemIndex

# All of these were chosen on FLORES, whole and in runs of 300 lines.
_PANEL_SIZE = 16
#: Each text of the panel proposes its commonest words, if they are in a few lines.
_PROPOSALS = 600
_MIN_LINES = 3
#: A line belongs to a concept if this share of the panel has its word for the concept there.
_MIN_VOTE = 0.4
#: Two concepts whose lines have a higher Dice coefficient are the same.
_MAX_OVERLAP = 0.5
#: A concept's merit is its mean score in the panel times the fourth root of its number of lines.
_MIN_MERIT = 0.25
_MAX_CONCEPTS = 1000
_BLOCK_CELLS = 5_000_000


class Extracted(NamedTuple):
    """Each field is texts by concepts. Where no word was found, the score is 0."""

    words: list[list[str]]
    romanised: list[list[str]]
    scores: Floats


def extract(
    index: Callable[[int], StemIndex], usable: Bools, outlines: Sequence[LineOutline], progress: bool
) -> Extracted:
    """Find each text's word for the concepts that are not names.

    Parameters
    ----------
    index
        Gives the index of a text by its number. Only the panel's are held together.
    usable
        Texts by lines: which are aligned and not blank.
    outlines
        The outline of each text.
    progress
        Whether to show progress bars.
    """
    panel = {text: index(text) for text in _panel(usable, outlines)}
    concepts = _distinct(*_voted(list(panel.values())))
    words = []
    romanised = []
    scores = np.zeros((len(usable), concepts.shape[0]))
    name_votes = np.zeros(concepts.shape[0])
    for text in progress_bar(range(len(usable)), label="finding words", show=progress, unit="texts"):
        stems = panel.pop(text, None) or index(text)
        found, scores[text] = stems.best_words(concepts)
        chosen = np.where(scores[text] > 0, found, -1).tolist()
        words.append([stems.words[word] if word >= 0 else "" for word in chosen])
        romanised.append([stems.romanised[word] if word >= 0 else "" for word in chosen])
        if stems.is_capitalised.any():
            name_votes += scores[text] * np.where(stems.is_capitalised[found], 1, -1)
    kept = np.flatnonzero((name_votes.round(6) <= 0) & (np.count_nonzero(scores, axis=0) > 1)).tolist()
    words, romanised = ([[row[i] for i in kept] for row in rows] for rows in (words, romanised))
    return Extracted(words, romanised, scores[:, kept])


def _panel(usable: Bools, outlines: Sequence[LineOutline]) -> list[int]:
    """Some nearly complete texts, spread from the one with the shortest words to ones that inflect them richly."""
    filled = usable.sum(axis=1)
    complete = np.flatnonzero(filled >= 0.9 * np.quantile(filled[filled > 0], 0.5, method="lower")).tolist()
    ranked = sorted(complete, key=lambda text: (outlines[text].word_length, outlines[text].checksums.tobytes()))
    if len(ranked) <= _PANEL_SIZE:
        return ranked
    # The last fifth has the scripts without spaces, and the languages in which hardly a word comes twice.
    return [ranked[int(place)] for place in np.linspace(0, max(_PANEL_SIZE - 1, 0.8 * len(ranked)), _PANEL_SIZE)]


def _proposals(text: StemIndex) -> sparse.csr_array:
    """Concepts by lines: the lines of each of a text's commonest words."""
    counts = text.word_lines.sum(axis=0) * ~text.is_capitalised
    commonest = np.argsort(-counts, kind="stable")[:_PROPOSALS]
    return text.word_lines[:, commonest[counts[commonest] >= _MIN_LINES]].T.tocsr()


def _voted(panel: Sequence[StemIndex]) -> tuple[sparse.csr_array, Floats]:
    """The lines that the panel gives to each proposed concept, and how well its words were found."""
    proposals = sparse.vstack(list(map(_proposals, panel)), format="csr")
    if not proposals.shape[0]:
        return proposals, np.zeros(0)
    panel = [text for text in panel if text.stem_lines.nnz]
    stems, scores = map(np.array, zip(*(text.best_stems(proposals) for text in panel), strict=True))
    lines_of_stems = [text.stem_lines.T.tocsr() for text in panel]
    has_line = np.array([text.has_line for text in panel])
    step = max(1, _BLOCK_CELLS // proposals.shape[1])
    blocks = []
    for start in range(0, proposals.shape[0], step):
        block = slice(start, start + step)
        votes = sum(
            sparse.diags_array(score[block]) @ lines[stem[block]]
            for lines, stem, score in zip(lines_of_stems, stems, scores, strict=True)
        )
        blocks.append(sparse.csr_array(votes > _MIN_VOTE * scores[:, block].T @ has_line, dtype=np.float32))
    # The best score is that of the text which proposed the concept, and says nothing.
    return sparse.vstack(blocks, format="csr"), (scores.sum(axis=0) - scores.max(axis=0)) / max(len(panel) - 1, 1)


def _distinct(concepts: sparse.csr_array, scores: Floats) -> sparse.csr_array:
    """The best concepts, without those that repeat a better one."""
    sizes = np.diff(concepts.indptr)
    by_line = concepts.T.tocsr()
    merits = scores * sizes**0.25
    is_open = (sizes >= _MIN_LINES) & (merits >= _MIN_MERIT)
    kept: list[int] = []
    for concept in np.argsort(-merits, kind="stable").tolist():
        if is_open[concept] and len(kept) < _MAX_CONCEPTS:
            kept.append(concept)
            lines = concepts.indices[concepts.indptr[concept] : concepts.indptr[concept + 1]]
            shared = np.bincount(by_line[lines].indices, minlength=len(sizes))
            is_open &= 2 * shared <= _MAX_OVERLAP * (sizes + sizes[concept])
    return concepts[np.array(kept, int)]
