import unicodedata
from itertools import product

import numpy as np
import pytest

import relang
from relang.lm import HybridModel

TEXT = ["La niña está aquí.", "Esta canción es de Łódź.", "El niño está allí.", "Él oyó esta canción."] * 3


def train(tokenizer, text=TEXT, **options):
    return relang.train(text, tokenizer=tokenizer, backend="builtin", **options)


@pytest.fixture(scope="module", params=["words", "speech", "characters", "letters", ""])
def model(request):
    return train(request.param) if request.param else HybridModel(train("words"), train("characters"), 0.5)


@pytest.mark.parametrize(
    ("typed", "restored"),
    [
        ("la nina, aqui", "la niña, aquí"),
        ("¡NINA!  (Lodz)\t12,5 €\r\n\ncancion\n", "¡NIÑA!  (Łódź)\t12,5 €\r\n\ncanción\n"),
        ("niña aquì alli\u0300", "niña aquì alli\u0300"),
        ("nina@aqui.es https://aqui.es/nina www.nina.es aqui", "nina@aqui.es https://aqui.es/nina www.nina.es aquí"),
        ("nina.es/aqui (cancion.mp3) &nina; aqui", "nina.es/aqui (cancion.mp3) &nina; aquí"),
        ("", ""),
        ("\u0301 字 🙂\u200b", "\u0301 字 🙂\u200b"),
    ],
)
def test_only_diacritics_are_added(model, typed, restored):
    assert model.restore(typed) == restored


def test_context_decides():
    for model in train("words"), train("characters"):
        assert model.restore("La nina esta aqui.\nEl oyo esta cancion.") == "La niña está aquí.\nÉl oyó esta canción."


def test_the_search_equals_exhaustive_search():
    random = np.random.default_rng(0)
    text = ["".join(random.choice([*"aáàbb "], 20)) for _ in range(30)]
    characters = train("characters", text, order=3)
    for model in characters, HybridModel(train("words", text), characters, 0.6):
        for typed in "aab ba a", "a a aa", "baaab":
            texts = ["".join(letters) for letters in product(*("aáà" if c == "a" else c for c in typed))]
            assert model.restore(typed) == texts[model.score_sentences(texts)["log10_prob"].argmax()]


@pytest.mark.parametrize("tokenizer", ["words", "characters"])
def test_marks_that_have_no_composed_form(tokenizer):
    text = unicodedata.normalize("NFC", "ẹ̀tọ́ ọmọ")
    assert train(tokenizer, [text] * 5).restore("Eto omo") == text.capitalize()


def test_the_turkish_i():
    model = train("characters", relang.datasets.udhr(["tur"])["tur"])
    assert model.restore("Insan HAKLARI, hakki vardir") == "İnsan HAKLARI, hakkı vardır"


@pytest.mark.parametrize("tokenizer", ["whitespace", "characters:cased"])
def test_a_model_that_keeps_capitals_restores_words_in_capitals(tokenizer):
    assert train(tokenizer).restore("LA NINA ESTA AQUI. DE LODZ.") == "LA NIÑA ESTÁ AQUÍ. DE ŁÓDŹ."


def test_greek_in_capitals_takes_only_the_diaeresis():
    model = train("characters", ["Ένας μαϊντανός", "ένας άλλος"] * 3)
    assert model.restore("Ενας μαιντανος") == "Ένας μαϊντανός"
    assert model.restore("ΕΝΑΣ ΜΑΙΝΤΑΝΟΣ") == "ΕΝΑΣ ΜΑΪΝΤΑΝΟΣ"


def test_a_mark_that_was_typed_is_added_elsewhere_only_on_good_evidence():
    model = train("words", ["sé él"] * 3 + ["sé el"] * 2 + ["sé niño", "ñu él", "ñu él", "ñu el"], order=1)
    assert model.restore("se el") == "sé él"
    assert model.restore("sé el") == "sé el"
    assert model.restore("ñu el") == "ñu él"
    assert model.restore("ñu nino") == "ñu niño"


def test_a_latin_word_in_cyrillic_text_stays_latin():
    model = train("characters", ["ёсць новы фільм", "ён ёсць", "a movie"] * 3)
    assert model.restore("есць a movie") == "ёсць a movie"


def test_bad_arguments():
    with pytest.raises(relang.InputError):
        train("words").restore(["a"])
    with pytest.raises(relang.OptionError, match="characters"):
        train("subwords").restore("a")
