"""Each export, read as the program that it is for reads it."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import relang
from relang.lm import NgramModel
from relang.tasks.exports.frequencies import expected_frequencies

pytestmark = pytest.mark.usefixtures("builtin_backend")
TEXT = ["Vive en San Francisco."] * 30 + ["En la casa, 2 mesas.", "Es la casa-museo de l'Ana.", "Por la ñ de la casa"]


@pytest.fixture(scope="module")
def model():
    return relang.train(TEXT, backend="builtin")


def lines(path):
    return Path(path).read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("order", [1, 2, 4])
def test_frequencies_are_those_of_the_models_own_samples(order):
    model = relang.train(["a b c a", "b c", "c a a b", "a"] * 3 + ["a c"], order, tokenizer="whitespace")
    sentences = [["<s>", *line.split(), "</s>"] for line in model.sample(3000)]
    words = Counter(word for sentence in sentences for word in sentence[1:])
    bigrams = Counter(pair for sentence in sentences for pair in pairwise(sentence))
    found = expected_frequencies(model.to_backoff())
    np.testing.assert_allclose(found.of_words[2:], [words[w] / words.total() for w in model.words[2:]], atol=0.04)
    sampled = [bigrams[model.words[v], model.words[w]] for v, w in zip(found.firsts, found.seconds, strict=True)]
    np.testing.assert_allclose(found.of_bigrams, np.array(sampled) / words.total(), atol=0.03)


def test_keyman_gets_whole_words_with_their_capitals_and_true_frequencies(model):
    count = model.export("wordlist.tsv")
    counts = {word: int(count) for word, count in (line.split("\t") for line in lines("wordlist.tsv"))}
    assert len(counts) == count
    assert {"San", "Francisco", "casa-museo", "ñ"} <= set(counts)
    assert not {".", ",", "<num>", "</s>", "<unk>", "francisco"} & set(counts)
    assert list(counts.values()) == sorted(counts.values(), reverse=True)
    assert min(counts.values()) == 1
    # Kneser-Ney's unigrams say the opposite, since "Francisco" follows only one word.
    assert model.log10_prob("francisco", bos=False) < model.log10_prob("la", bos=False)
    assert counts["Francisco"] > counts["la"]


def test_an_aosp_dictionary_has_the_documented_header_scale_and_bigrams(model):
    model.export("main.combined", locale="es-MX")
    header, *entries = lines("main.combined")
    assert re.fullmatch(r"dictionary=main:es_mx,locale=es_MX,description=[^,=]+,date=\d+,version=1", header)
    words, bigrams = {}, {}
    for entry in entries:
        kind, text, level = re.fullmatch(r"( word|  bigram)=([^,]+),f=(\d+)", entry).groups()
        assert 1 <= int(level) <= 255
        if kind == " word":
            words[text] = int(level)
        else:
            bigrams[list(words)[-1], text] = int(level)
    assert all(level > words[second] for (_, second), level in bigrams.items())
    share = expected_frequencies(model.to_backoff()).of_words[model.word_ids["francisco"]]
    assert 1.15 ** (words["Francisco"] - 255) == pytest.approx(share, rel=0.08)
    assert bigrams["San", "Francisco"] >= 250


def test_what_a_keyboards_format_cannot_hold_is_left_out():
    model = relang.train(["sol " + "a" * 48 + " -kono #tag a,b"], tokenizer="whitespace")
    model.export("main.combined")
    assert re.findall("word=(.*),f", Path("main.combined").read_text()) == ["sol"]
    model.export("wordlist.tsv")
    assert sorted(line.split("\t")[0] for line in lines("wordlist.tsv")) == ["a,b", "a" * 48, "sol"]


@pytest.mark.parametrize("name", ["keyman", "aosp", "lexicon", "words"])
def test_borrowed_words_are_left_out_unless_asked_for(model, name):
    NgramModel(model.to_backoff(), model.tokenizer, borrowed_words=["casa"]).save("m.relang")
    for borrowed in False, True:
        relang.load("m.relang").export("list.txt", name, borrowed=borrowed)
        assert bool(re.search(r"\bcasa[^-]", Path("list.txt").read_text(encoding="utf-8"))) == borrowed


def test_a_plain_list_has_the_commonest_words_as_the_model_spells_them(model):
    both = relang.interpolate([model, relang.train(TEXT, tokenizer="characters")], weights=[1, 1])
    assert both.export("words.txt", "words", max_words=4) == 4
    assert set(lines("words.txt")) == {"vive", "en", "san", "francisco"}


@pytest.mark.parametrize(
    ("labels", "tokens", "entry"),
    [
        (("-", "|", *"CASMUEO"), ["-", "|", *"CASMUEO"], "casa\tC A S A |"),
        ([" ", "sa", *"cas"], ["|", "sa", *"cas", "<blank>"], "casa\tc a sa |"),
        ({"c": 2, "[PAD]": 0, "|": 1, "a": 3, "s": 4}, ["[PAD]", "|", *"cas"], "casa\tc a s a |"),
    ],
)
def test_a_lexicon_is_spelled_in_the_labels_and_never_with_the_blank(model, labels, tokens, entry):
    model.export("lexicon.txt", "lexicon", labels=labels)
    assert lines("lexicon.tokens.txt") == tokens
    assert entry in lines("lexicon.txt")
    assert not any("museo" in line for line in lines("lexicon.txt"))


def test_flashlight_decodes_with_the_lexicon_the_tokens_and_the_model(model):
    flashlight = pytest.importorskip("flashlight.lib.text.decoder")
    from flashlight.lib.text.decoder.kenlm import KenLM
    from flashlight.lib.text.dictionary import Dictionary, create_word_dict, load_words

    model.save("m.arpa")
    model.export("m.lexicon")
    tokens = Dictionary("m.tokens.txt")
    lexicon = load_words("m.lexicon")
    words = create_word_dict(lexicon)
    blank, space = tokens.get_index("<blank>"), tokens.get_index("|")
    trie = flashlight.Trie(tokens.index_size(), space)
    for word, spellings in lexicon.items():
        for spelling in spellings:
            trie.insert(list(map(tokens.get_index, spelling)), words.get_index(word), 0)
    options = flashlight.LexiconDecoderOptions(50, 50, 50, 1, 0, -np.inf, 0, False, flashlight.CriterionType.CTC)
    unknown = words.get_index("<unk>")
    decoder = flashlight.LexiconDecoder(options, trie, KenLM("m.arpa", words), space, blank, unknown, [], False)
    heard = [tokens.get_index(label) for label in "en|san|frañcisco|"]
    logits = np.where(np.eye(tokens.index_size())[heard], 0, -6).astype(np.float32)
    best = decoder.decode(logits.ctypes.data, *logits.shape)[0]
    assert [words.get_entry(word) for word in best.words if word >= 0] == ["en", "san", "francisco"]


@pytest.mark.parametrize(
    ("path", "options", "problem"),
    [
        ("list.txt", {}, "give format="),
        ("main.dict", {"format": "aosp"}, "dicttool"),
        ("list.txt", {"format": "hunspell"}, "format"),
        ("m.arpa", {"format": "words"}, "ARPA"),
        ("list.tsv", {"locale": "es"}, "locale="),
        ("main.combined", {"locale": "es,x=1"}, "language code"),
        ("list.tsv", {"labels": "abc"}, "labels="),
        ("list.tsv", {"max_words": 0}, "max_words"),
        ("m.lexicon", {"labels": ["<blk>", "▁la", "sa"]}, "CtcDecoder"),
        ("m.lexicon", {"labels": ["", " ", "ж"]}, "no word"),
    ],
)
def test_a_bad_request_writes_nothing(model, path, options, problem):
    with pytest.raises(relang.OptionError, match=problem):
        model.export(path, **options)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("tokenizer", ["characters", lambda line: re.sub(r"(\w{3})(?=\w)", r"\1@@ ", line).split()])
def test_a_model_of_characters_or_subwords_has_no_words_to_export(tokenizer):
    with pytest.raises(relang.OptionError, match="tokenizer='words'"):
        relang.train(TEXT, tokenizer=tokenizer).export("wordlist.tsv")


@pytest.mark.parametrize("corpus", ["list.txt", "list.tokens.txt"])
def test_no_export_replaces_the_corpus(corpus):
    Path(corpus).write_text("sol mar\n")
    with pytest.raises(relang.OutputError, match="also an input"):
        relang.train(Path(corpus)).export("list.txt", "lexicon")
    assert [path.name for path in Path().iterdir()] == [corpus]
