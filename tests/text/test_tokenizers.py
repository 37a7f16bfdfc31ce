import random
import unicodedata

import pytest

import relang
from relang.lm import Encoder
from relang.lm.encoding import unescape
from relang.text import get_tokenizer, letter_words, without_gutenberg, word_counts


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("«Sí, por favor.»", "« sí , por favor . »"),
        ("<s> a & <b> <unk>", "<s> a & < b > <unk>"),
        ("¿Son 1.234,5 € o 3/4? A5-12", "¿ son <num> € o <num> ? a<num>-<num>"),
        ("Don’t well-known 'quote'... EE.UU.", "don't well-known ' quote ' ... ee.uu ."),
        ("see https://example.org/a?b=c.", "see https://example.org/a?b=c ."),
        ("सभी मनुष्यों को, १० हैं।", "सभी मनुष्यों को , <num> हैं ।"),
        ("می\u200cخواهم، ۱۲؟", "می\u200cخواهم ، <num> ؟"),
        ("М'яч İYİ col·legi", "м'яч iyi col·legi"),
        ("Eu\u00adropa\u00a0!", "europa !"),
        ("padded.\0\0 field\x1a", "padded . field"),
    ],
)
def test_words(line, tokens):
    assert get_tokenizer("words")(line) == tokens.split()


def test_letter_words_stay_whole_at_marks_and_joiners():
    assert letter_words("मनुष्यों को, a\u200db\u00adc d\u200be x_2y") == ["मनुष्यों", "को", "abc", "d", "e", "x", "y"]


@pytest.mark.parametrize(
    ("alphabet", "expected"),
    [("orthography", "čaj мир"), ("plain", "caj mir"), ("archiphoneme", "taj nal"), ("cv", "cvc")],
)
def test_alphabets(alphabet, expected):
    assert list(word_counts("Čaj, МИР!", alphabet)) == expected.split()


@pytest.mark.parametrize("code", ["deu_1996", "ell_monotonic", "vie", "hin", "rus"])
def test_case_and_normal_form_do_not_change_the_words(code):
    text = relang.datasets.udhr([code])[code]
    assert word_counts(unicodedata.normalize("NFD", text.upper())) == word_counts(text)


@pytest.mark.parametrize("name", ["words", "whitespace", "letters"])
def test_encoding_by_chunk_equals_tokenizing_each_line(name):
    rng, tokenizer = random.Random(0), get_tokenizer(name)
    pieces = [*"aAé1.,-' \t\u00a0\u00ad\u200b\u200d\x1c\0ßक\u093f", "<num>", "www."]
    lines = ["".join(rng.choices(pieces, k=rng.randrange(12))) for _ in range(400)]
    text = Encoder(tokenizer).encode(lines)
    for line, start, end in zip(lines, text.line_starts, text.line_starts[1:], strict=False):
        expected = [token for sentence in tokenizer.sentences(line) for token in ("<s>", *sentence, "</s>")]
        assert [unescape(text.words[i]) for i in text.ids[start:end]] == expected


def ebook(*book):
    header = ["The Project Gutenberg EBook of X", "", "Title: X", "*** START OF THIS PROJECT GUTENBERG EBOOK X ***"]
    licence = ["End of Project Gutenberg's X", "***END OF THE PROJECT GUTENBERG EBOOK X***", "Terms", "of new eBooks."]
    return [*header, *book, *licence]


def test_project_gutenberg_boilerplate_is_no_part_of_a_text():
    lines = [*ebook("uno", "Gutenberg"), *ebook("dos"), "tres"]
    kept = list(without_gutenberg(lines))
    assert len(kept) == len(lines) and list(filter(None, kept)) == ["uno", "Gutenberg", "dos", "tres"]
    assert word_counts(ebook("uno")) == {"uno": 1}
    assert relang.train(ebook("uno")).vocabulary == {"uno"}
    assert list(without_gutenberg(["End of Project Gutenberg's day", "* x"])) == [
        "End of Project Gutenberg's day",
        "* x",
    ]
