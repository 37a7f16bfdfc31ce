"""Output is written as the target language's own text is, whatever the unit."""

import io
from itertools import product

import pytest
import sentencepiece
from smt.toy_languages import NOUNS, RARE_NOUNS, parallel, relative, sentence_pairs

import relang
from relang import Parallel


def trained(pairs, **options):
    """A system, and the same one saved and loaded."""
    system = relang.smt.train(Parallel(*zip(*pairs, strict=True)), **options)
    system.save("system.zip")
    function = options.get("tokenizer")
    return system, relang.smt.load("system.zip", tokenizer=function if callable(function) else None)


def test_turkish_gets_its_capitals_and_the_english_source_keeps_its_own():
    pairs = [
        ("Two houses", "İki ev"),
        ("Two doors", "İki kapı"),
        ("Light", "Işık"),
        ("A light", "Bir ışık"),
        ("A house", "Bir ev"),
        ("It", "O"),
        ("for it", "onun için"),
    ]
    for system in trained(pairs):
        assert system.translate(["Two houses", "Light", "IT"]) == ["İki ev", "Işık", "O"]


@pytest.mark.parametrize("space", ["\u200b", "፡"])
@pytest.mark.parametrize("tokenizer", ["words", "subwords", "function"])
def test_words_are_separated_as_in_the_training_text(space, tokenizer):
    words = ["ផ្ទះ", "ធំ", "តូច", "ទ្វារ"] if space == "\u200b" else ["ቤት", "ትልቅ", "ትንሽ", "በር"]
    meaning = dict(zip(["house", "big", "small", "door"], words, strict=True))
    sources = ["house big", "house small", "door big", "door", "small", "house", "big"] * 3
    pairs = [(source, space.join(map(meaning.get, source.split()))) for source in sources]
    split = (lambda line: line.replace(space, " ").split()) if tokenizer == "function" else tokenizer
    for system in trained(pairs, tokenizer=split):
        assert system.translate(["house big"]) == [meaning["house"] + space + meaning["big"]]


def test_an_apostrophe_is_typed_as_in_the_training_text():
    pairs = [("Five", "П’ять"), ("Meat", "М’ясо"), ("New meat", "Нове м’ясо"), ("New", "Нове")]
    for system in trained(pairs):
        assert system.translate(["five", "New meat"]) == ["п’ять", "Нове м’ясо"]


def sentencepiece_function():
    model = io.BytesIO()
    lines = [line for pair in sentence_pairs(200, 0) for line in pair]
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines), model_writer=model, vocab_size=100, num_threads=1, minloglevel=2
    )
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return lambda line: processor.encode(line, out_type=str)


def three_letter_pieces(line):
    return [w[n : n + 3] + "@@" * (n + 3 < len(w)) for w in line.split() for n in range(0, len(w), 3)]


@pytest.mark.parametrize("make", [lambda: "subwords", sentencepiece_function, lambda: three_letter_pieces])
def test_subwords_are_split_once_and_joined_in_the_output(make):
    tokenizer = make()
    system, loaded = trained(sentence_pairs(200, 0), related={"pt": relative(100, 2)}, tokenizer=tokenizer, beam=20)
    # So few words give pieces of a letter or two, which makes mistakes, but many lines come out exactly.
    exact = [right for source, right in sentence_pairs(30, 9) if system.translate([source]) == [right]]
    assert len(exact) >= 10 and any("de Lugo" in line for line in exact)
    assert not any("▁▁" in word or "@@@@" in word or "@@" in word[:-2] for word in system.lm.vocabulary)
    unseen = parallel(20, 3, NOUNS | RARE_NOUNS).source
    assert not set("▁@") & set("".join(system.translate(unseen)))
    assert loaded.translate(unseen) == system.translate(unseen)


def test_a_digit_that_is_a_letter_is_no_number():
    stems = ["".join(letters) for letters in product("kmnpt", "aio", "kmn")]
    english = [f"the {stem} has {number} doors" for number, stem in enumerate(stems, 10)]
    algonquin = [f"{stem}8a {number} k8ad8em" for number, stem in enumerate(stems, 10)]
    into = relang.smt.train(relang.Parallel(english, algonquin))
    assert into.translate(["the kak has 77 doors"]) == ["kak8a 77 k8ad8em"]
    back = relang.smt.train(relang.Parallel(algonquin, english))
    assert back.translate(["kak8a 77 k8ad8em"]) == ["the kak has 77 doors"]
