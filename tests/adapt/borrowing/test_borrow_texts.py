"""The shortlist's predictor, and finding translations."""

import numpy as np
import pytest

from relang.adapt.borrowing.texts import Donor, TargetText, similarity
from relang.adapt.borrowing.texts.overlap import copies, translations
from relang.datasets import udhr
from relang.lm.tokens import encode
from relang.text import get_tokenizer

WORDS = get_tokenizer("words")


def test_similarity_is_the_share_of_once_seen_letters_with_a_near_match():
    target = TargetText.of(["telefono casa casa", "perro biblioteca"], WORDS, 0, "the target text")
    donor = Donor.read("ru", "телефон библиотека собака casa", WORDS, None, False)
    by_letters = len("telefonobiblioteca") / len("telefonobibliotecaperro")
    by_consonants = len("tlfn") / len("tlfnbltcpr")  # In "bltk", one letter of four is too large a change.
    assert similarity(target, donor) == pytest.approx((by_letters + by_consonants) / 2)


def test_a_copy_has_all_the_same_words():
    donor = encode(["A b.", "a b", "a x .", "a  B ."], WORDS)
    assert copies(encode(["a b.", "a y."], WORDS), donor).tolist() == [True, False, False, True]


def test_translations_are_found_wherever_they_stand():
    galician, spanish = ([line for line in text.splitlines() if len(line) > 80] for text in udhr(["gl", "es"]).values())
    first, second = (
        [next(line for line in lines if word in line) for word in words]
        for lines, words in ((galician, ["tortura", "asilo", "vacaci"]), (spanish, ["tortura", "asilo", "vacaci"]))
    )
    shuffled = np.random.default_rng(0).permutation(spanish).tolist()
    lines, donor_lines = translations(encode(galician, WORDS), encode(shuffled, WORDS))
    found = {(galician[line], shuffled[other]) for line, other in zip(lines, donor_lines, strict=True)}
    assert found >= set(zip(first, second, strict=True))
    assert len(galician) <= len(found) < 1.3 * len(galician)


def test_lines_that_only_share_words_are_no_translations():
    random = np.random.default_rng(0)
    words = sorted(set(udhr(["gl"])["gl"].split()))
    own, other = ([" ".join(random.choice(words, 15)) for _ in range(300)] for _ in range(2))
    assert len(translations(encode(own, WORDS), encode(other, WORDS))[0]) == 0
