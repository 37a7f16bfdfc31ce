"""One text's words and stems, line by line, and the stem that best matches a set of lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np
import regex
from scipy import sparse

from relang._util.arrays import Numbering, offsets
from relang._util.jit import kernel
from relang._util.types import Bools, Floats, Ints
from relang.phylogeny.words.edit_distance import padded
from relang.text import spell_all

#: A stem is a whole word, or this many letters from the start of its romanisation.
_PREFIX_LENGTHS = range(3, 7)
#: In a script without spaces, any run of up to this many letters, each with its marks, may be a word.
_MAX_RUN = 4
_UNSPACED = r"\p{Line_Break=SA}\p{Hiragana}\p{Katakana}"
_DIVISIBLE = regex.compile(rf"['\p{{Han}}{_UNSPACED}]")
_PIECE = regex.compile(rf"\p{{Han}}|(?P<unspaced>[{_UNSPACED}]+)|[^'\p{{Han}}{_UNSPACED}]+")
_LETTER = regex.compile(r"\X")


@dataclass(frozen=True, eq=False)
class StemIndex:
    """Which lines of a text have each word and each stem.

    Attributes
    ----------
    words, romanised
        The text's words in sorted order, as written and in the letters a to z.
    word_lines, stem_lines
        Lines by words, and lines by stems: 1 where a line has it. Stems of a single line are left out.
    stem_words
        Stems by words: 1 where a word has the stem.
    is_capitalised
        For each word, whether it mostly has a capital within a line, as names do.
    """

    words: list[str]
    romanised: list[str]
    word_lines: sparse.csr_array
    stem_lines: sparse.csr_array
    stem_words: sparse.csr_array
    is_capitalised: Bools

    @property
    def has_line(self) -> Bools:
        """For each line, whether it has a word."""
        return np.diff(self.word_lines.indptr) > 0

    def best_stems(self, concepts: sparse.csr_array) -> tuple[Ints, Floats]:
        """For each row of concepts by lines, the stem that is in the most nearly same lines, and its score.

        The score is Dice's coefficient minus its chance value, over this text's lines. It is 0 if no stem fits.
        """
        stems = np.zeros(concepts.shape[0], np.int64)
        scores = np.zeros(concepts.shape[0])
        arrays = concepts.indptr, concepts.indices, self.stem_lines.indptr, self.stem_lines.indices
        stem_counts = self.stem_lines.sum(axis=0).astype(np.float64)
        work = np.zeros((2, len(stem_counts)), np.int32)
        _search(stems, scores, *(array.astype(np.int32) for array in arrays), self.has_line, stem_counts, *work)
        return stems, scores

    def best_words(self, concepts: sparse.csr_array) -> tuple[Ints, Floats]:
        """For each concept, the word with its best stem that is in most of its lines, and the stem's score."""
        stems, scores = self.best_stems(concepts)
        if not scores.any():
            return stems, scores
        candidates = self.stem_words[stems]
        owners = np.repeat(np.arange(len(stems)), np.diff(candidates.indptr))
        words = candidates.indices
        hits = self.word_lines.T.tocsr()[words].multiply(concepts[owners]).sum(axis=1)
        # Of equally frequent words, the first in sorted order wins.
        return words[np.lexsort((words, -hits, owners))[candidates.indptr[:-1]]], scores


def index_stems(lines: Sequence[Sequence[str]], words_by_chunk: Sequence[Sequence[str]]) -> StemIndex:
    """Index a text, given the whitespace-separated chunks of each line and the words of each distinct one, in order."""
    chunks = Numbering()
    line_chunks = incidence(lines, chunks)
    if _DIVISIBLE.search("".join(set("".join(chain.from_iterable(words_by_chunk))))):
        words_by_chunk = [
            list(_candidates(words)) if _DIVISIBLE.search("".join(words)) else words for words in words_by_chunk
        ]
    numbering = Numbering()
    chunk_words = incidence(words_by_chunk, numbering)
    written = sorted(numbering)
    spelled = spell_all(written, "plain")
    words = list(compress(written, spelled))
    romanised = list(filter(None, spelled))
    chunk_words = chunk_words[:, numbering.numbers(words)]
    word_lines = _binary(line_chunks @ chunk_words)

    line_openers = chunks.numbers(line[0] for line in lines if line)
    uses_inside = line_chunks.sum(axis=0) - np.bincount(line_openers, minlength=len(chunks))
    has_capital = np.fromiter(map(str.istitle, chunks), bool)
    is_capitalised = 2 * (uses_inside * has_capital) @ chunk_words > uses_inside @ chunk_words

    word_stems = _stems(romanised)
    word_stems = word_stems[:, np.flatnonzero(word_lines.sum(axis=0) @ word_stems > 1)]
    stem_lines = _binary(word_lines @ word_stems)
    return StemIndex(words, romanised, word_lines, stem_lines, word_stems.T.tocsr(), is_capitalised)


def _candidates(words: Sequence[str]) -> Iterator[str]:
    """Each word, and what else may be a word in it: a Han character, a run of letters, a part beside an apostrophe."""
    for word in words:
        if "'" in word:
            yield word
        for piece in _PIECE.finditer(word):
            letters = _LETTER.findall(piece[0]) if piece["unspaced"] else [piece[0]]
            for size in range(1, min(_MAX_RUN, len(letters)) + 1):
                yield from ("".join(letters[start : start + size]) for start in range(len(letters) - size + 1))


def incidence(rows: Sequence[Sequence[str]], numbering: Numbering) -> sparse.csr_array:
    """Rows by the numbers of their items: how often a row has each."""
    columns = numbering.numbers(chain.from_iterable(rows))
    starts = offsets(np.array(list(map(len, rows)), int))
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), len(numbering)))


def _binary(matrix: sparse.csr_array) -> sparse.csr_array:
    matrix.data[:] = 1
    return matrix


def _stems(words: Sequence[str]) -> sparse.csr_array:
    """Words by stems. The shortest prefixes come first and the whole words last."""
    letters = padded([word.encode() for word in words], _PREFIX_LENGTHS[-1])
    parts = []
    for length in _PREFIX_LENGTHS:
        rows = np.flatnonzero(letters[:, length - 1])
        prefixes, columns = np.unique(letters[rows, :length] @ 256 ** np.arange(length), return_inverse=True)
        parts.append(sparse.csr_array((np.ones(len(rows), "f"), (rows, columns)), shape=(len(words), len(prefixes))))
    return sparse.hstack([*parts, sparse.eye_array(len(words), dtype="f")], format="csr")


@kernel
def _search(
    best: Ints,
    scores: Floats,
    concept_starts: Ints,
    concept_lines: Ints,
    line_starts: Ints,
    line_stems: Ints,
    has_line: Ints,
    stem_counts: Floats,
    together: Ints,
    seen: Ints,
) -> None:
    """Fill ``best`` and ``scores``. ``together`` counts a concept's lines with each stem, and ``seen`` lists those."""
    lines = 0
    for present in has_line:
        lines += present
    for concept in range(len(best)):
        size = found = 0
        for line in concept_lines[concept_starts[concept] : concept_starts[concept + 1]]:
            size += has_line[line]
            for stem in line_stems[line_starts[line] : line_starts[line + 1]]:
                if together[stem] == 0:
                    seen[found] = stem
                    found += 1
                together[stem] += 1
        for stem in seen[:found]:
            shared = together[stem]
            together[stem] = 0
            if shared > 1:
                # Among so many stems, some share a line by luck: so one shared line more than chance is discounted.
                chance = size * stem_counts[stem] / lines
                score = 2 * (shared - chance - 1) / (size + stem_counts[stem] - 2 * chance + 1e-9)
                if score > scores[concept] or (score == scores[concept] and stem > best[concept]):
                    scores[concept] = score
                    best[concept] = stem
