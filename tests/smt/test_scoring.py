from functools import partial

import numpy as np
import pytest

from relang.smt.alignment import Links
from relang.smt.bitext import encode_bitext
from relang.smt.phrases.scoring import _conditional, build_table, fit_weights
from relang.smt.tokens import Tokenizers
from relang.text import get_tokenizer

# Counts of 4 and more all lose the same discount, and here it is 0, so the scores are plain relative frequencies.
OWN = [("a", "x")] * 12 + [("a", "y")] * 6 + [("b", "y")] * 6
RELATED = [("a", "x")] * 6 + [("a", "z")] * 18

approx = partial(pytest.approx, rel=1e-4)


def table_of(corpora, combine, held_out=(), links=None):
    bitext, _ = encode_bitext(dict(enumerate(corpora)), held_out, Tokenizers(*[get_tokenizer("words")] * 2))
    diagonal = np.arange(len(bitext.source.text.values))
    native = np.array([word != "z" for word in bitext.target.words])
    table, weights = build_table(bitext, links or Links(diagonal, diagonal), combine, 3, native)
    texts = [
        [" ".join(words[i] for i in run) for run in side]
        for words, side in ((table.source_words, table.source), (table.target_words, table.target))
    ]
    return dict(zip(zip(*texts, strict=True), table.scores.tolist(), strict=True)), weights


def test_the_four_scores():
    table, _ = table_of([OWN], "interpolate")
    assert table.keys() == {("a", "x"), ("a", "y"), ("b", "y")}
    assert table["a", "y"] == approx([1 / 2, 1 / 2, 1 / 3, 1 / 3])


def test_lexical_weights_average_over_links_and_use_the_empty_word():
    # "a b" is linked to x, and y to nothing: w(a|x) w(b|x) = 1/4, and (w(x|a) + w(x|b)) / 2 * w(y|empty) = 1.
    table, _ = table_of([[("a b", "x y")]], "fill-up", links=Links(np.array([0, 1]), np.array([0, 0])))
    assert table["a b", "x y"][1::2] == approx([1 / 4, 1])


def test_concatenation_pools_the_counts():
    table, _ = table_of([OWN, RELATED], "concatenate")
    assert table["a", "z"] == approx([1, 1, 18 / 42, 18 / 42])


def test_fill_up_keeps_the_own_entries_and_marks_the_others():
    table, _ = table_of([OWN, RELATED], "fill-up")
    assert table["a", "x"] == approx([1, 1, 2 / 3, 2 / 3, 1, 1])
    assert table["a", "z"] == approx([1, 1, 3 / 4, 3 / 4, np.e, np.e])


def test_interpolation_fits_weights_on_held_out_pairs_but_takes_no_pair_from_them():
    table, weights = table_of([OWN, RELATED], "interpolate", [("a", "y")] * 900 + [("a", "z")] * 100 + [("c", "w")])
    assert weights == pytest.approx(np.array([[0.9, 0.1]] * 2), abs=0.001)
    assert table["a", "x"][2:4] == pytest.approx([0.9 * 2 / 3 + 0.1 / 4] * 2, abs=0.001)
    assert ("c", "w") not in table


def test_weights_without_held_out_pairs_favour_the_target():
    assert fit_weights([np.ones(2), np.ones(2)], np.zeros(2)) == pytest.approx([0.75, 0.25])


def test_pairs_seen_once_are_distrusted():
    counts = np.array([1] * 99 + [2] * 9, np.float32)
    assert _conditional(counts, np.arange(108))[0] == pytest.approx(2 * 10 / 100)


def test_pairs_that_change_a_number_are_left_out():
    table, _ = table_of([[("two", "2"), ("3", "tres"), ("4", "5"), ("1,000 m", "1.000 m")]], "fill-up")
    assert table.keys() == {("<num>", "<num>"), ("m", "m"), ("<num> m", "<num> m")}
