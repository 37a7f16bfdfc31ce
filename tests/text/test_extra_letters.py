"""Digits and signs as letters. The texts that have them are simulated, by respelling bundled ones."""

import random
import re
import unicodedata

import pytest

from relang.datasets import udhr
from relang.text import chunk_counts, is_word, learn_orthography, learn_tokenizer
from relang.text.orthography.extra_letters import learn_extra_letters

SWAHILI = udhr(["swh"])["swh"].lower()
ENGLISH = udhr(["eng"])["eng"]


def letters_of(text):
    return learn_orthography(chunk_counts(text)).extra_letters


@pytest.mark.parametrize("letter", "87²+=@")
def test_a_digit_or_sign_is_a_letter_anywhere_in_a_word(letter):
    words = learn_tokenizer(SWAHILI.replace("w", letter))
    typed = ["Watu", "kwa", "aw", "aww", "k'w"]
    line = ", ".join(typed).replace("W", letter).replace("w", letter)
    tokens = [word.lower().replace("w", letter) for word in typed]
    assert words(line)[::2] == learn_tokenizer(SWAHILI.replace("w", letter), "speech")(line) == tokens
    assert list(map("".join, learn_tokenizer(SWAHILI.replace("w", letter), "letters").sentences(line))) == tokens
    assert all(is_word(token, words.orthography) for token in tokens)
    assert not is_word(letter, words.orthography)


def test_numbers_and_signs_between_words_stay_what_they_were():
    words = learn_tokenizer(SWAHILI.replace("w", "8").replace("i", "+"))
    assert " ".join(words("8 88 1948 a18 8.5km a5 8+8 +")) == "<num> <num> <num> a<num> <num>km a<num> <num> + <num> +"
    assert learn_tokenizer(SWAHILI.replace("w", "8"), "letters")("8 1948a") == ["a"]


def test_a_colon_for_length_stays_at_the_end_of_a_word():
    assert learn_tokenizer(SWAHILI.replace("u", "u:"))("Mtu: ku:wa 12: :") == ["mtu:", "ku:wa", "<num>", ":", ":"]


def test_a_raised_dot_is_learned_for_length_but_not_for_catalan():
    assert letters_of(SWAHILI.replace("u", "u·")) == "·"
    assert not letters_of(udhr(["cat"])["cat"].replace("la", "l·la"))


def test_a_mark_that_never_ends_a_word_is_punctuation_there():
    clicks = learn_tokenizer(SWAHILI.replace("k", "!").replace(".", "!", 20))
    assert clicks("!ila ha!i!") == ["!ila", "ha!i", "!"]


def test_a_text_in_capitals():
    assert letters_of(SWAHILI.replace("w", "8").upper()) == "8"


def test_tone_numbers():
    def numbered(word):
        marks = unicodedata.normalize("NFD", word[0])
        tones = [str(tone) for tone, mark in enumerate("\u0301\u0300\u0309\u0303\u0323", 1) if mark in marks]
        return re.sub("[\u0301\u0300\u0309\u0303\u0323]", "", marks) + "".join(tones)

    words = learn_tokenizer(re.sub(r"[^\W\d]+", numbered, unicodedata.normalize("NFC", udhr(["vie"])["vie"])))
    assert words("Tư2 tư5, 1945 25") == ["tư2", "tư5", ",", "<num>", "<num>"]


def test_of_the_bundled_texts_only_one_with_a_colon_for_length_has_any():
    counts = {code: chunk_counts(text) for code, text in udhr("all").items()}
    found = {
        code: learn_extra_letters(chunks, "\n".join(chunks)).get("extra_letters") for code, chunks in counts.items()
    }
    assert {code: letters for code, letters in found.items() if letters} == {"ztu": ":"}


@pytest.mark.parametrize(
    "noise",
    [
        lambda rng, word: f"{word}{rng.randrange(1, 60)}",  # Footnotes
        lambda rng, word: f"{rng.randrange(1, 40)}{word}",  # Verse numbers
        lambda rng, word: f"{rng.getrandbits(32):x}",
        lambda rng, word: f"{rng.choice('ABCD')}{rng.randrange(4)}",
        lambda rng, word: f"{word}@mail.org https://a.org/?{word}=b&c=d",
        lambda rng, word: f"{word}&quot; #{word} @{word}",
        lambda rng, word: f"{word}{rng.choice(',,,?!:')}{word}",  # Missing spaces
        lambda rng, word: rng.choice(["mp3", "h2o", "b2b", "w3c", "i18n", "p2p"]),
    ],
    ids=range(8),
)
def test_codes_addresses_and_slips_teach_no_letter(noise):
    rng = random.Random(0)
    assert not letters_of(
        re.sub(r"\b[a-z]+", lambda word: noise(rng, word[0]) if rng.random() < 0.3 else word[0], ENGLISH)
    )


def test_a_doubled_non_joiner_is_one():
    words = learn_tokenizer("می\u200cخواهم")
    assert words("می\u200c\u200cخواهم") == words("می\u200cخواهم") != words("میخواهم")
