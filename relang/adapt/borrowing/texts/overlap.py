"""Finding the lines of a donor that copy or translate lines of the target language."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from relang._util.arrays import Numbering, offsets
from relang._util.types import Bools, Ints
from relang.adapt.borrowing.texts.target import line_hashes
from relang.lm.tokens import EOS, UNK, Encoded

#: A feature that the donor has more often says little, and would cost most of the time.
_MAX_OCCURRENCES = 300
#: A line has its match as if it had this many more features, so that scraps do not win.
_PRIOR_FEATURES = 20
#: Where nothing is translated, the halves agree for up to this share of the lines.
_CHANCE_AGREEMENT = 0.05
#: They agree for a third or more of the lines that are translated, where those can be found at all.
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

    Lines are compared by their words and letter trigrams, weighted by tf-idf. Every line has a best match, often by one
    rare word. But if its two halves have the same one, that is seldom chance. So the number of such lines tells how
    many are translated, and that many are taken, those whose halves agree best.
    """
    features = Numbering()
    of_own_words = _features_of_words(text.words, features)
    of_donor_words = _features_of_words(donor.words, features)[:, : of_own_words.shape[1]]
    in_donor = donor.word_frequencies() @ of_donor_words
    rare = np.flatnonzero(in_donor <= _MAX_OCCURRENCES)
    occurrences = (in_donor + text.word_frequencies() @ of_own_words)[rare]
    idf = np.log1p((text.lines + donor.lines) / np.maximum(occurrences, 1))
    lengths = donor.line_sums(np.fromiter(map(len, donor.words), np.int32)[donor.ids])
    donor_lines = _features_of_runs(donor.ids, donor.line_starts, of_donor_words[:, rare])
    donor_lines = (donor_lines.T * idf[:, None] ** 2 / np.sqrt(lengths + _PRIOR_FEATURES)).tocsr()

    middles = (text.line_starts[:-1] + text.line_starts[1:]) // 2
    halves = _features_of_runs(text.ids, np.sort(np.append(text.line_starts, middles)), of_own_words[:, rare])
    agreement = []
    matches = []
    for start in range(0, 2 * text.lines, 2 * _BLOCK_LINES):
        scores = halves[start : start + 2 * _BLOCK_LINES] @ donor_lines
        first, second = scores[0::2], scores[1::2]
        agreement.append(_row_maxima(_over_best(first).minimum(_over_best(second))))
        matches.append(_over_best(first + second) >= _NEARLY_BEST)
    agreements = np.concatenate(agreement)

    beyond_chance = np.count_nonzero(agreements > 0.999) - _CHANCE_AGREEMENT * text.lines
    translated = np.argsort(-agreements, kind="stable")[: max(int(_TRANSLATED_PER_AGREEMENT * beyond_chance), 0)]
    rows, donor_rows = sparse.vstack(matches, "csr")[translated].nonzero()
    return translated[rows], donor_rows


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


def _row_maxima(scores: sparse.csr_array) -> np.ndarray:
    return scores.max(axis=1).toarray().ravel()


def _over_best(scores: sparse.csr_array) -> sparse.csr_array:
    """Each score as a share of the best in its row."""
    best = np.repeat(_row_maxima(scores), np.diff(scores.indptr))
    return sparse.csr_array((scores.data / best, scores.indices, scores.indptr), scores.shape)
