"""The tokenizer protocol, and each built-in tokenizer."""

import json
import pickle
import random
import unicodedata
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import relang
from relang.text import (
    DEFAULT_ORTHOGRAPHY,
    TOKENIZERS,
    Tokenizer,
    get_tokenizer,
    gives_subwords,
    is_word,
    learn_tokenizer,
    letter_words,
    nfc,
    tokenizer_from_data,
    with_true_unit,
    word_counts,
)

pytestmark = pytest.mark.usefixtures("builtin_backend")

RELEASED = Path(__file__).parents[1] / "released"
SPANISH = relang.datasets.udhr(["es"])["es"]


@cache
def learned(name):
    return learn_tokenizer(SPANISH, name)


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


def test_characters_keep_every_character():
    line = " Él  dijo:\u00a0«3▁»\t"
    assert get_tokenizer("characters")(line) == ["é", "l", "<space>", *"dijo:", "<space>", *"«3▁»"]
    assert get_tokenizer("characters:cased").join(get_tokenizer("characters:cased")(line)) == "Él dijo: «3▁»"


def test_the_space_is_readable_in_an_arpa_file():
    relang.train("a b", tokenizer="characters", order=2).save("m.arpa")
    assert "a <space>" in Path("m.arpa").read_text() and "<esc:" not in Path("m.arpa").read_text()


def test_speech_has_only_what_is_said():
    line = "[NOISE] Well, it's <unk> <UNK> (two-thirds) of 30%... [vocalized-noise] -- OK?"
    expected = "[noise] well it's <unk> <unk> two-thirds of 30 [vocalized-noise] ok"
    assert get_tokenizer("speech")(line) == expected.split()
    assert learn_tokenizer("ışık kapı", "speech")("[NOISE] IŞIK") == ["[noise]", "ışık"]


def test_subwords_lose_no_character():
    line = "derecho 1948 ▁x 中文 \ufffd▅ \ud800 <unk>"
    pieces = learned("subwords")(line)
    assert learned("subwords").join(pieces) == line
    assert len(pieces[0]) > 2 and {"1", "9", "4", "8", "中", "文"} <= set(pieces)


def test_subwords_are_silent_and_follow_the_size_of_the_text(capfd):
    sizes = [len(learn_tokenizer(text, "subwords").pieces) for text in ("\u200b", "a", SPANISH[:2000], SPANISH)]
    assert sizes == sorted(set(sizes))
    assert capfd.readouterr() == ("", "")
    with pytest.raises(relang.OptionError, match="trained model"):
        get_tokenizer("subwords")("a")


@pytest.mark.parametrize("text", ['¿qué es (en <num>) la "onu", pues? «nada», dijo.', "a<num>-<num> l'eu:ssa..."])
def test_words_are_joined_as_people_write_them(text):
    assert learned("words").join(learned("words")(text)) == text


@pytest.mark.parametrize("tokens", ["▁la ▁ca sa", "la ca@@ sa", "la ca ##sa"])
def test_a_function_is_joined_by_its_subword_marks(tokens):
    assert get_tokenizer(lambda line: tokens.split() if line == "la casa" else []).join(tokens.split()) == "la casa"


def test_what_is_a_word():
    assert all(map(is_word, ["casa", "ja'", "'n", "col·legi", "well-known", "मनुष्यों", "ee.uu"]))
    assert not any(map(is_word, ["", "'", "...", "<num>", "a<num>", "mp3", "<s>", "www.a.org", "a@b.c"]))


PIECES = [
    *"8+?aabnsIİıiSßΣσéoОорнHё1٣.,:-''’‘ʼ`\"”«(/·@<>  \t\u00a0\u00ad\u200b\u200c\u200d\0\u0301\u0331\u0329\u0307",
    *"क\u093f\u094dש׳״فيیـﻻ፡།་中のカţșŉŀl▁Ａ…😀ന്ԵւเДГ_²",
    *("<num>", "<unk>", "<s>", "www.", "http://", "[noise]"),
]
EVERY = DEFAULT_ORTHOGRAPHY.apostrophes
ORTHOGRAPHIES = [
    DEFAULT_ORTHOGRAPHY,
    replace(DEFAULT_ORTHOGRAPHY, final_apostrophes=EVERY, initial_clitics="n", dotless_i=True, space="\u200b"),
    replace(DEFAULT_ORTHOGRAPHY, initial_apostrophes=EVERY, final_clitics="a", script="Cyrillic", other_letters="”/"),
    replace(DEFAULT_ORTHOGRAPHY, initial_apostrophes=EVERY, final_apostrophes=EVERY, splits_ideographs=True),
    replace(DEFAULT_ORTHOGRAPHY, extra_letters="8²+:?", closing_marks="?", final_apostrophes=EVERY),
]


def random_lines(count):
    rng = random.Random(0)
    alphabets = (rng.sample(PIECES, rng.choice([4, 8, 60])) for _ in range(count))
    return [nfc("".join(rng.choices(alphabet, k=rng.randrange(10)))) for alphabet in alphabets]


def in_each_orthography(name):
    tokenizer = learned(name)
    return [replace(tokenizer, rules=rules) for rules in ORTHOGRAPHIES] if tokenizer.orthography else [tokenizer]


@pytest.mark.parametrize("name", TOKENIZERS)
def test_joining_and_splitting_again_changes_nothing(name):
    lines = random_lines(300) + SPANISH.splitlines()[:8]
    for tokenizer in in_each_orthography(name):
        for sentence in (sentence for line in lines for sentence in tokenizer.sentences(line)):
            assert tokenizer(tokenizer.join(sentence)) == sentence


@pytest.mark.parametrize("name", TOKENIZERS)
def test_chunks_split_together_as_they_do_alone(name):
    chunks = " ".join(random_lines(150)).split()
    for tokenizer in in_each_orthography(name):
        for chunk, together in zip(chunks, tokenizer.split_chunks(chunks), strict=True):
            assert (list("".join(together)) if tokenizer.word_sentences else together) == tokenizer(chunk)
            assert list(map(tokenizer.as_token, tokenizer.typed_tokens(chunk))) == tokenizer(chunk)
        assert tokenizer.split_chunks([]) == []


@pytest.mark.parametrize("name", TOKENIZERS)
def test_a_tokenizer_survives_json_and_pickle(name):
    line = " ".join(random_lines(100))
    for tokenizer in in_each_orthography(name):
        tokens = tokenizer(line)
        data = json.loads(json.dumps(tokenizer.to_data(), sort_keys=True))
        for copy in (tokenizer_from_data(data), tokenizer_from_data(data, name), pickle.loads(pickle.dumps(tokenizer))):
            assert copy == tokenizer and copy(line) == tokens
            assert copy.learn({"ışık": 1}) is copy


@pytest.mark.parametrize("name", TOKENIZERS)
def test_repeating_or_reordering_a_text_changes_nothing_that_is_learned(name):
    lines = relang.datasets.udhr(["quc"])["quc"].splitlines()
    assert learn_tokenizer(lines, name) == learn_tokenizer(lines[::-1] * 3, name)


@pytest.mark.parametrize("name", ["words", "subwords"])
def test_damaged_data_are_an_input_error(name):
    data = learned(name).to_data()
    damaged = [None, [], {}, {"name": 3}, data | {"orthography": None}]
    damaged += [data | {"orthography": data["orthography"] | {key: [1]}} for key in data["orthography"]]
    for variants in ({"": "a"}, {"a": "b c"}, {"a": 1}, {"a": "aa"}, {"a": "bb", "b": "cc"}):
        damaged.append(data | {"orthography": data["orthography"] | {"variants": variants}})
    if "pieces" in data:
        pieces = [{}, 3, {"": -1}, {"a\0": -1}, {"a": "b"}, {"a": float("nan")}, {"a" * 99: -1}, [["a", -1], ["b"]]]
        damaged += [data | {"pieces": wrong} for wrong in pieces]
    for wrong in damaged:
        with pytest.raises(relang.InputError, match=r"m\.arpa: the saved tokenizer is damaged"):
            tokenizer_from_data(wrong, source="m.arpa")
    with pytest.raises(relang.InputError, match="newer relang"):
        tokenizer_from_data({"name": "morphemes"})


def test_format_1_names_split_as_the_first_release_did():
    released = json.loads((RELEASED / "tokens.json").read_text(encoding="utf-8"))
    for name, sentences in released["sentences"].items():
        tokenizer = tokenizer_from_data(name)
        for copy in (tokenizer, tokenizer_from_data(tokenizer.to_data())):
            assert [[" ".join(tokens) for tokens in copy.sentences(line)] for line in released["lines"]] == sentences
            assert not copy.markers


def test_format_2_data_split_as_the_second_release_did():
    released = json.loads((RELEASED / "tokens-format-2.json").read_text(encoding="utf-8"))
    for saved in released["tokenizers"]:
        tokenizer = tokenizer_from_data(saved["data"])
        assert tokenizer.to_data() == saved["data"]
        assert [list(map(" ".join, tokenizer.sentences(line))) for line in released["lines"]] == saved["sentences"]


def ids_as_characters(line):
    """As NeMo writes the pieces of an acoustic model. Some of these are white space, and NFC changes others."""
    return [chr(100 + int(number)) for number in line.split()]


@pytest.mark.parametrize("ending", ["arpa", "relang"])
def test_a_released_model_of_a_function_keeps_its_scores(ending):
    model = relang.load(RELEASED / f"function-tokens-format-2.{ending}", tokenizer=ids_as_characters)
    model.save("again.arpa")
    for copy in (model, relang.load("again.arpa", tokenizer=ids_as_characters)):
        scores = list(map(copy.score, ["1 33 60 2 794", "60 60 732 1", "794 33 2"]))
        assert scores == pytest.approx([-3.3245956, -2.6675199, -2.1687365])


def test_a_functions_tokens_are_saved_as_it_gave_them():
    line = " ".join(map(str, range(1024)))
    model = relang.train([line, line, "33 60 732 794"], order=2, tokenizer=ids_as_characters)
    model.save("m.arpa")
    unigrams = Path("m.arpa").read_bytes().split(b"\\1-grams:")[1].split(b"\\2-grams:")[0].strip().split(b"\n")
    assert {row.split()[1].decode() for row in unigrams[3:]} == set(ids_as_characters(line))
    assert relang.load("m.arpa", tokenizer=ids_as_characters).score(line) == pytest.approx(model.score(line))


def test_a_function_gives_subwords_if_its_tokens_have_marks():
    def halves(line):
        return [piece for word in line.split() for piece in (f"{word[:2]}@@", word[2:])]

    lines = ["casa nova", "vella"]
    assert [gives_subwords(get_tokenizer(own), lines) for own in (halves, str.split, "words")] == [True, False, False]
    assert [with_true_unit(get_tokenizer(own), lines).gives_words for own in (halves, str.split)] == [False, True]


def test_ascii_white_space_leaves_other_spaces_in_a_word():
    assert get_tokenizer("whitespace:ascii")(" a\u00a0b\tc ") == ["a\u00a0b", "c"]


def test_subwords_may_hold_a_control_character_that_can_be_an_apostrophe():
    tokenizer = learn_tokenizer(["the cats\x92 toys"], "subwords")
    assert tokenizer_from_data(tokenizer.to_data()) == tokenizer


def test_a_model_with_a_named_function_asks_for_it():
    model = relang.train("a;b\nb;a", tokenizer=Tokenizer("bpe", lambda line: line.split(";")))
    model.save("m.arpa")
    with pytest.raises(relang.OptionError, match="function as its tokenizer \\('bpe'\\)"):
        relang.load("m.arpa")
    loaded = relang.load("m.arpa", tokenizer=lambda line: line.split(";"))
    assert loaded.tokenizer.name == "bpe"
    assert loaded.perplexity("a;b") == pytest.approx(model.perplexity("a;b"), rel=1e-4)
    with pytest.raises(relang.OptionError, match="'bpe'"):
        tokenizer_from_data("bpe")


class Pairs(Tokenizer):
    """All that a new tokenizer's file needs."""

    def split_chunks(self, chunks):
        return [[chunk[start : start + 2] for start in range(0, len(chunk), 2)] for chunk in chunks]


def test_a_new_tokenizer_is_a_class_and_a_line_in_the_registry(monkeypatch):
    monkeypatch.setitem(TOKENIZERS, "pairs", Pairs)
    model = relang.train("casa cosa\nsaco", tokenizer="pairs")
    model.save("m.arpa")
    assert model.vocabulary == {"ca", "sa", "co"}
    assert relang.load("m.arpa").evaluate("cacosa")[["tokens", "oovs"]].tolist() == [4, 0]


@pytest.mark.parametrize("name", TOKENIZERS)
def test_a_letter_with_very_many_marks(name):
    marks = "\u0301\u0323" * 30_000
    tokens = learn_tokenizer([f"x{marks} y"], name)(f"x{marks}")
    assert len("".join(tokens)) > 60_000 or name.startswith("letters:")


@pytest.mark.parametrize("code", ["eng", "tur", "isl", "ron_2006", "ukr", "kbd"])
def test_every_latin_or_cyrillic_letter_is_split_in_bulk_as_it_is_alone(code):
    words = learn_tokenizer(relang.datasets.udhr([code])[code])
    letters = [chr(point) for point in (*range(0x41, 0x180), *range(0x400, 0x482)) if chr(point).isalpha()]
    chunks = [
        chunk for letter in letters for chunk in (letter, f"{letter}a,", f"ж{letter}:", f"{letter}.", f"o-{letter}")
    ]
    assert words.split_chunks(chunks) == list(map(words, chunks))
    rules = words.orthography
    plain = [word for letter in letters for word in (f"{letter}l", f"ж{letter}") if rules.is_plain(word)]
    assert len(plain) > 300 and all(rules.respell(rules.clean(word)) == word for word in plain)
