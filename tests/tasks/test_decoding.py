import json
import pickle
from collections import defaultdict
from functools import partial
from itertools import groupby, product
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pytest
from scipy.special import log_softmax

import relang
from relang import CtcDecoder
from relang.lm.hybrid import stepper_of

TEXT = ["a cat", "a cab", "the cat sat", "the cat ate", "a bat sat"]
LABELS = ["<pad>", "|", *"abcehst"]


@pytest.fixture(scope="module")
def models():
    words = relang.train(TEXT, 2, backend="builtin")
    characters = relang.train(TEXT, 4, tokenizer="characters", backend="builtin")
    return {"words": words, "characters": characters, "both": relang.interpolate([words, characters], weights=[1, 1])}


@pytest.fixture(scope="module")
def decoder(models):
    return CtcDecoder(models["both"], LABELS)


def certain(columns, width):
    return 30.0 * np.eye(width)[list(columns)]


def spoken(text):
    """A frame for each character, and a blank after it."""
    return certain([column for c in text for column in (LABELS.index(c.replace(" ", "|")), 0)], len(LABELS))


def exhaustive(model, texts, logits, lm_weight, character_bonus, word_bonus):
    """The score of every text, from all the alignments."""
    log_probs = log_softmax(logits, axis=1)
    acoustic = defaultdict(float)
    for path in product(range(len(texts)), repeat=len(logits)):
        text = normalize("NFC", " ".join("".join(texts[label] for label, _ in groupby(path)).split()))
        acoustic[text] += np.exp(log_probs[range(len(path)), path].sum())

    def log_prob(text):
        if not model.tokenizer.gives_words:
            return model.score(text) * np.log(10)
        stepper = stepper_of(model)
        return np.log(stepper.read([1, *stepper.ids_of_text(text), 2])[1]).sum()

    def bonus(text):
        return sum(character_bonus * (len(word) + 1) + word_bonus for word in text.split())

    return {text: np.log(prob) + lm_weight * log_prob(text) + bonus(text) for text, prob in acoustic.items()}


@pytest.mark.parametrize("unit", ["words", "characters", "both"])
@pytest.mark.parametrize("texts", [["", " ", "a", "t"], ["", " ca", "t", " a", "at"]], ids=["letters", "subwords"])
def test_the_search_equals_exhaustive_search(models, unit, texts):
    weights = {"lm_weight": 0.6, "character_bonus": 0.7, "word_bonus": -0.4}
    decoder = CtcDecoder(models[unit], [text.replace(" ", "▁") for text in texts], **weights)
    for seed in range(3):
        logits = np.random.default_rng(seed).normal(0, 1, (9 - len(texts), len(texts)))
        expected = exhaustive(models[unit], texts, logits, **weights)
        found = decoder.n_best(logits, 1000)
        assert {one.text: one.score for one in found} == pytest.approx(expected, abs=1e-4)
        assert decoder.decode(logits) == found[0].text == max(expected, key=expected.get)


@pytest.mark.parametrize(
    ("labels", "columns", "options"),
    [
        (["<pad>", "<s>", "</s>", "<unk>", "|", "A", "C", "T"], [1, 4, 5, 5, 4, 4, 6, 3, 5, 0, 7, 4, 2], {}),
        ({"t": 3, "[PAD]": 5, "a": 1, "|": 0, "[UNK]": 4, "c": 2}, [1, 0, 2, 5, 1, 3], {}),
        (("-", "|", "A", "C", "T"), [2, 0, 1, 3, 2, 0, 4], {}),
        (["_", "A", "C", "T", " "], [1, 0, 4, 2, 1, 3], {}),
        ([" ", "a", "c", "t"], [1, 4, 0, 2, 1, 4, 3], {}),
        (["<unk>", "▁a", "▁c", "at", "▁", "|"], [1, 6, 2, 2, 3], {}),
        (["[UNK]", "a", "c", "##at"], [1, 4, 2, 3], {}),
        (["_", "+", "a", "c", "t"], [2, 0, 1, 3, 2, 4], {"blank": "_", "space": 1}),
    ],
    ids=["hugging face", "mapping", "torchaudio", "deepspeech", "nemo", "sentencepiece", "wordpiece", "named"],
)
def test_labels_as_toolkits_give_them(models, labels, columns, options):
    logits = certain(columns, max(len(labels), max(columns) + 1))
    assert CtcDecoder(models["both"], labels, **options).decode(logits) == "a cat"


@pytest.mark.parametrize("unit", ["words", "characters", "both"])
def test_labels_that_the_model_lacks_are_written(models, unit):
    labels = ["", " ", *"atcžß,-7A"]
    logits = certain(map(labels.index, "Ažß, t-a 7"), len(labels))
    assert CtcDecoder(models[unit], labels).decode(logits) == "Ažß, t-a 7"


def test_labels_take_the_case_of_the_model():
    capitals = relang.train(["A CAT", "A CAT [sat]"], tokenizer="whitespace")
    logits = certain([2, 1, 3, 2, 4], 5)
    logits[2, 4] = 31
    assert CtcDecoder(capitals, ["", "|", *"ACT"]).decode(logits) == "A CAT"
    assert CtcDecoder(capitals, ["", "|", *"act"]).decode(logits) == "a cat"


def test_capitals_may_come_with_a_sharp_s():
    labels = ["<pad>", "|", "ß", *"ABCDEFGHORST"]
    decoder = CtcDecoder(relang.train(["groß"], tokenizer="characters"), labels)
    assert decoder.decode(certain(map(labels.index, "GROß"), len(labels))) == "groß"


def test_any_scale_of_logits_gives_the_same(decoder):
    logits = spoken("the cat") / 6 + np.random.default_rng(0).normal(0, 1, (14, len(LABELS)))
    log_probs = log_softmax(logits, axis=1)
    best = decoder.n_best(logits, 1)[0]
    for same in log_probs, np.exp(log_probs), logits[None] + 100, logits.tolist():
        assert decoder.n_best(same, 1)[0][:2] == (best.text, pytest.approx(best.score))
    assert decoder.decode(np.where(spoken("a tab") > 0, 0, -np.inf).astype(np.float16)) == "a tab"


def test_no_frames_and_silence_are_no_text(decoder):
    assert decoder.decode_batch([np.zeros((0, len(LABELS))), [], certain([0, 1, 0], len(LABELS))]) == ["", "", ""]
    assert decoder.word_timings([]) == []


def test_word_timings(decoder):
    logits = certain([0, 0, 2, 2, 0, 1, 4, 0, 2, 8, 8, 0, 1], len(LABELS))
    assert decoder.word_timings(logits) == [("a", 2, 4), ("cat", 6, 11)]
    assert decoder.word_timings(logits, 0.02)[1] == ("cat", 0.12, 0.22)


def test_a_padded_batch(decoder):
    batch = np.stack([spoken("a cat"), spoken("the a")])
    assert decoder.decode_batch(batch) == ["a cat", "the a"]
    assert decoder.decode_batch(batch, lengths=np.array([10, 6])) == ["a cat", "the"]
    with pytest.raises(relang.InputError, match="lengths"):
        decoder.decode_batch(batch, [10])


def test_a_long_recording_loses_nothing(decoder):
    text = " ".join(TEXT * 100)
    noise = np.random.default_rng(0).normal(0, 0.5, (2 * len(text), len(LABELS)))
    assert decoder.decode(spoken(text) / 3 + noise) == text


def test_tuning_finds_weights_that_the_defaults_are_far_from(models):
    logits = [spoken(text) / 3 for text in TEXT]
    for array in logits:
        array[::2, 0] = 12.5  # The acoustic model drops every character.
    decoder = CtcDecoder(models["both"], LABELS, beam=16)
    tuned = decoder.tune(logits, [f"{text.title()}." for text in TEXT], progress=False)
    before, after = (sum(map(str.__eq__, one.decode_batch(logits), TEXT)) for one in (decoder, tuned))
    assert before < 4 <= after
    with pytest.raises(relang.InputError, match="5 with 2"):
        decoder.tune(logits, TEXT[:2])


def test_a_decoder_is_saved_and_pickled(models):
    decoder = CtcDecoder(models["both"], ["_", *LABELS[1:]], blank="_", beam=7, lm_weight=0.25)
    decoder.save("decoder.json")
    for copy in CtcDecoder.load("decoder.json", models["both"]), pickle.loads(pickle.dumps(decoder)):
        assert (copy.settings, copy.labels) == (decoder.settings, decoder.labels)
        assert copy.n_best(spoken("a cab")) == decoder.n_best(spoken("a cab"))
    Path("vocab.json").write_text(json.dumps({"a": 0}))
    with pytest.raises(relang.InputError, match="not a decoder"):
        CtcDecoder.load("vocab.json", models["both"])


@pytest.mark.parametrize(
    "content", ["<pad>\n|\na\n", "\ufeff<pad>\r\n|\r\na", "\n \na\n", "<blk> 0\n| 1\na 2\n", "<pad> \n| \na \n\n"]
)
def test_a_file_of_labels(models, content):
    Path("tokens.txt").write_bytes(content.encode())
    assert CtcDecoder(models["both"], Path("tokens.txt")).decode(certain([2, 1, 2, 0, 2], 3)) == "a aa"


@pytest.mark.parametrize(
    ("logits", "message"),
    [
        (np.full((2, 9), np.nan), "NaN"),
        (np.where(np.eye(9), np.inf, 0), "infinity"),
        (np.full((1, 9), -np.inf), "infinity"),
        (np.zeros((9, 4)), "Transpose"),
        (np.zeros((4, 12)), "special tokens"),
        (np.zeros((2, 4, 9)), "decode_batch"),
        (np.zeros(9), "shape"),
        ("a cat", "numbers"),
    ],
)
def test_bad_logits(decoder, logits, message):
    with pytest.raises(relang.InputError, match=message):
        decoder.decode(logits)


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        ([], {}),
        ("vocab.json", {}),
        ([1, 2], {}),
        ({"a": 0, "b": 2}, {}),
        ({"eng": {"a": 0}}, {}),
        (["", " ", *"абв"], {}),
        (LABELS, {"blank": "_"}),
        (LABELS, {"blank": "|"}),
        (LABELS, {"beam": 0}),
        (LABELS, {"lm_weight": -1}),
        (LABELS, {"word_bonus": np.nan}),
    ],
)
def test_bad_options(models, labels, options):
    with pytest.raises(relang.OptionError):
        CtcDecoder(models["both"], labels, **options)


def test_a_long_subword_is_not_pruned_before_it_gets_its_bonus(models):
    decoder = CtcDecoder(models["characters"], ["", "▁the▁cab▁sat", "▁the▁cat▁sat"], character_bonus=3)
    assert decoder.decode([[0, 9, 8.9]]) == "the cat sat"


@pytest.mark.parametrize(
    ("text", "as_labels"),
    [
        ("tiếng việt", partial(normalize, "NFD")),
        ("한국어 말", partial(normalize, "NFD")),
        ("ẹ̀tọ́ àwọn", partial(normalize, "NFD")),
        ("izin ılık", lambda text: normalize("NFD", text.replace("i", "İ").upper())),
        ("της σας", str.upper),
    ],
    ids=["stacked marks", "jamo", "marks without a composed form", "dotted capital", "final sigma"],
)
def test_labels_that_make_a_letter_together_are_scored_as_that_letter(text, as_labels):
    model = relang.train([text] * 3, tokenizer="characters", backend="builtin")
    labels = ["", *sorted(set(as_labels(text)))]
    logits = certain([column for c in as_labels(text) for column in (labels.index(c), labels.index(c), 0)], len(labels))
    best = CtcDecoder(model, labels, lm_weight=1, character_bonus=0, word_bonus=0).n_best(logits, 1)[0]
    assert best.text == " ".join(word.word for word in best.words) == text
    assert best.score == pytest.approx(model.score(text) * np.log(10), abs=1e-4)


def test_the_search_over_combining_accents_equals_exhaustive_search():
    model = relang.train(["á ta", "tá tá a"], 3, tokenizer="characters", backend="builtin")
    texts = ["", "a", "t", "á", "\u0301"]
    weights = {"lm_weight": 0.6, "character_bonus": 0.7, "word_bonus": -0.4}
    logits = np.random.default_rng(0).normal(0, 1, (4, len(texts)))
    found = {one.text: one.score for one in CtcDecoder(model, texts, **weights).n_best(logits, 1000)}
    assert found == pytest.approx(exhaustive(model, texts, logits, **weights), abs=1e-4)


def test_an_error_in_a_batch_names_the_recording(decoder):
    with pytest.raises(relang.InputError, match="recording 2: frame 0"):
        decoder.decode_batch([spoken("a"), spoken("a") * np.nan])


def test_a_large_script_lowers_the_default_weight(decoder):
    syllables = [chr(0xAC00 + i) for i in range(2000)]
    model = relang.train(syllables, 1, tokenizer="characters", backend="builtin")
    assert CtcDecoder(model, syllables).settings["lm_weight"] == pytest.approx(0.8 * 3.8 / np.log(2000), abs=0.005)
    assert decoder.settings["lm_weight"] == 0.8


def test_padding_is_not_speech(decoder):
    logits = spoken("the cat")
    for frames, padding in (logits, -100), (logits, 0), (np.exp(log_softmax(logits, axis=1)), 0):
        padded = np.pad(frames, [(0, 9), (0, 0)], constant_values=padding)
        assert decoder.n_best(padded, 2) == decoder.n_best(frames, 2)


@pytest.mark.parametrize("seconds", [0, -1, "0.02", float("nan")])
def test_a_frame_has_a_length(decoder, seconds):
    with pytest.raises(relang.OptionError, match="frame_seconds"):
        decoder.word_timings(spoken("a"), seconds)
