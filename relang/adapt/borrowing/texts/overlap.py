"""Finding the lines of a donor that copy or translate lines of the target language."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from relang._util.arrays import Numbering, offsets
from relang._util.types import Bools, Floats, Ints
from relang.adapt.borrowing.texts.target import line_hashes
from relang.lm.tokens import EOS, UNK, Encoded

#: A feature that the donor has more often says little, and would cost most of the time.
_MAX_OCCURRENCES = 300
#: A donor's line is scored as if it had this many more letters, so that scraps do not win.
_PRIOR_LETTERS = 20
#: Where nothing is translated, the halves agree for up to this share of the lines (0 to 4% in the wide benchmark), and
#: for a few more, which matters in a tiny text.
_CHANCE_SHARE = 0.04
_CHANCE_LINES = 4
#: With a close relative, they agree for a third or more of the lines that are translated.
_TRANSLATED_PER_AGREEMENT = 3
#: A donor line that scores this share of the best is taken for another translation of the same line.
_NEARLY_BEST = 0.8
_BLOCK_LINES = 500


def copies(text: Encoded, donor: Encoded) -> Bools:
    """Which lines of the donor have the same words as a line of the text."""
    text = text.with_words(donor.words)
    whole = text.line_sums(text.ids == UNK) == 0
    return np.isin(line_hashes(donor), line_hashes(text)[whole])


def translations(text: Encoded, donor: Encoded) -> tuple[Ints, Ints]:
    """Pairs of a line of the text and a line of the rewritten donor that seems to translate it.

    Every line has a best match, often by one rare word. But if its two halves have the same one, that is seldom chance.
    So the number of such lines tells how many are translated, and that many are taken: those whose halves agree best.
    """
    halves, donor_lines = _tf_idf(text, donor)
    agreement = np.zeros(text.lines)
    matches = []
    for start in range(0, text.lines, _BLOCK_LINES):
        block = halves[2 * start : 2 * (start + _BLOCK_LINES)]
        first = block[0::2] @ donor_lines
        second = block[1::2] @ donor_lines
        agreement[start : start + _BLOCK_LINES] = _row_maxima(_over_best(first).minimum(_over_best(second)))
        nearly_best = _over_best(first + second)
        nearly_best.data[nearly_best.data < _NEARLY_BEST] = 0
        nearly_best.eliminate_zeros()
        matches.append(nearly_best.copy())  # The copy lets go of the memory of the zeros.
    translated = np.flatnonzero(_best_agreeing(agreement, line_hashes(text)))
    rows, donor_rows = sparse.vstack(matches, "csr")[translated].nonzero()
    return translated[rows], donor_rows


def _best_agreeing(agreement: Floats, hashes: Ints) -> Bools:
    """Which lines to take for translated. Copies of a line, such as headings, count once."""
    _, first_copies = np.unique(hashes, return_index=True)
    best_first = first_copies[np.argsort(-agreement[first_copies], kind="stable")]
    chance = _CHANCE_LINES + _CHANCE_SHARE * len(best_first)
    beyond_chance = max(np.count_nonzero(agreement[best_first] == 1) - chance, 0)
    return np.isin(hashes, hashes[best_first[: int(_TRANSLATED_PER_AGREEMENT * beyond_chance)]])


def _tf_idf(text: Encoded, donor: Encoded) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Two matrices whose product scores each half line of the text against each line of the donor.

    The score is the sum of idf squared over the words and letter trigrams that they share, over the root of the length
    of the donor's line.
    """
    features = Numbering()
    of_own_words = _features_of_words(text.words, features)
    of_donor_words = _features_of_words(donor.words, features)[:, : of_own_words.shape[1]]
    in_text = text.word_frequencies() @ of_own_words
    in_donor = donor.word_frequencies() @ of_donor_words
    rare = np.flatnonzero(in_donor <= _MAX_OCCURRENCES)
    idf = np.log1p((text.lines + donor.lines) / np.maximum(in_text + in_donor, 1)[rare])
    letters = donor.line_sums(np.fromiter(map(len, donor.words), np.int32)[donor.ids])
    middles = (text.line_starts[:-1] + text.line_starts[1:]) // 2
    halves = _features_of_runs(text.ids, np.sort(np.append(text.line_starts, middles)), of_own_words[:, rare])
    donor_lines = _features_of_runs(donor.ids, donor.line_starts, of_donor_words[:, rare])
    return halves, (donor_lines.T * idf[:, None] ** 2 / np.sqrt(letters + _PRIOR_LETTERS)).tocsr()


def _features_of_words(words: Sequence[str], features: Numbering) -> sparse.csr_array:
    """For each word, a 1 for itself and for each of its letter trigrams."""
    padded = [f" {word} " if number > EOS else "" for number, word in enumerate(words)]
    of_words = [[word, *(word[i : i + 3] for i in range(len(word) - 2))] if word else [] for word in padded]
    columns = features.numbers(feature for of_word in of_words for feature in of_word)
    starts = offsets(np.fromiter(map(len, of_words), np.int64))
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(words), len(features)))


def _features_of_runs(ids: Ints, starts: Ints, of_words: sparse.csr_array) -> sparse.csr_array:
    """For each run of a text, a 1 for each feature that its words have."""
    has_features = (np.diff(of_words.indptr) > 0)[ids]
    places = np.flatnonzero(has_features)
    words = np.ones(len(places), np.float32), ids[places], np.searchsorted(places, starts)
    return (sparse.csr_array(words, (len(starts) - 1, of_words.shape[0])) @ of_words).sign()


def _row_maxima(scores: sparse.csr_array) -> Floats:
    """``scores.max(axis=1)``, which would first sort every row."""
    maxima = np.zeros(scores.shape[0])
    filled = np.flatnonzero(np.diff(scores.indptr))
    maxima[filled] = np.maximum.reduceat(scores.data, scores.indptr[filled])
    return maxima


def _over_best(scores: sparse.csr_array) -> sparse.csr_array:
    """Each score as a share of the best in its row."""
    best = np.repeat(_row_maxima(scores), np.diff(scores.indptr))
    return sparse.csr_array((scores.data / best, scores.indices, scores.indptr), scores.shape)
