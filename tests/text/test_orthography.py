"""One word typed in different ways is one token, and no word is split."""

import random
import unicodedata
from functools import cache

import pytest

import relang
from relang.text import chunk_counts, get_tokenizer, learn_orthography, learn_tokenizer, nfc, word_counts

pytestmark = pytest.mark.usefixtures("builtin_backend")


def text_of(code):
    return relang.datasets.udhr([code])[code]


@cache
def words_of(code):
    return learn_tokenizer(text_of(code))


@pytest.mark.parametrize(
    ("code", "token", "typed"),
    [
        ("ukr", "п'ять", "п’ять пʼять П'ять п`ять"),
        ("quc", "k'iche'", "K'iche' Kʼicheʼ Kˈicheˈ K’iche’ Kꞌicheꞌ k´iche´"),
        ("quc", "ja'", "ja' Ja’ jaʼ"),
        ("haw", "'ohana", "'ohana ʻOhana ‘ohana"),
        ("afr", "'n", "'n ’n ‘n ŉ"),
        ("mlt", "ta'", "ta' Ta’"),
        ("uzn_latn", "o'qituvchi", "o‘qituvchi Oʻqituvchi o'qituvchi"),
        ("fin", "eu:ssa", "EU:ssa"),
        ("cat", "col·legi", "col·legi coŀlegi"),
        ("heb", "וכו'", "וכו׳ וכו' וכו’"),
        ("heb", 'צה"ל', 'צה״ל צה"ל'),
        ("nio", "ӈанасанә”", "Ӈанасанә”"),
        ("udu", "thi/", "thi/"),
        ("arb", "كتاب", "كتـــاب کتاب ﻛﺘﺎﺏ"),
        ("pes_1", "یکی", "یکی يكي يكى"),
        ("arb", "تقريبا", "تقريبا تقريباً تقريبًا تَقْرِيبًا"),
        ("heb", "שלום", "שלום שָׁלוֹם"),
        ("pes_1", "نمیتوان", "نمیتوان نمی\u200cتوان"),
        ("ron_2006", "țuși", "țuși ţuşi Ţuși"),
        ("tur", "ışık", "Işık IŞIK ıșık"),
        ("tur", "için", "İçin İÇİN i\u0307çin"),
        ("eng", "i", "I i"),
        ("rus", "море", "море м\x6fре \x4dоре"),
        ("ukr", "він", "Він В\x69н"),
        ("eng", "most", "most m\u043est \u041cost"),
        ("ell_monotonic", "αυτά", "Αυτά \x41υτά"),
        ("chv", "кирлӗ", "кирлӗ кирл\u0115"),
        ("kbd", "пщылӏ", "пщылӏ пщыл\x49 пщыл\u0406"),
        ("071", "yesɛa", "yesɛa yes\u03b5a"),
        ("hrv", "đak", "Đak \xd0ak"),
        ("isl", "það", "ÞAÐ ÞA\u0110"),
        ("yor", "ẹ̀tọ́", "ẹ̀tọ́ e\u0329\u0300to\u0329\u0301"),
        ("mal", "അവൻ", "അവൻ അവന\u0d4d\u200d"),
        ("ben", "আইন", "আইন আ\u200cইন"),
        ("tha", "น้ำ", "น้ำ น้\u0e4d\u0e32"),
        ("hye", "եւ", "և եւ Եւ"),
        ("nld", "fijn", "fijn ﬁjn fĳn ｆｉｊｎ"),
        ("eng", "ẖalab", "H\u0331alab ẖalab"),
        ("eng", "ǰam", "J\u030cam ǰam"),
    ],
)
def test_each_way_to_type_a_word_gives_one_token(code, token, typed):
    words = words_of(code)
    letters = learn_tokenizer(text_of(code), "letters")
    characters = learn_tokenizer(text_of(code), "characters")
    for word in typed.split():
        line = f"({word}),"
        assert words(line) == ["(", token, ")", ","]
        assert letters.sentences(line) == [list(token)]
        assert characters(word) == list(token)
        assert words.orthography.lookup_form(word) == token
        assert list(words.orthography.word_spans(line)) == [(1, 1 + len(word))]


@pytest.mark.parametrize("name", ["words", "letters", "characters", "subwords"])
@pytest.mark.parametrize("ending", ["arpa", "relang"])
def test_a_loaded_model_splits_as_the_saved_one_did(name, ending):
    for code, line in [("tur", "Işık İçin H\u0331alab J\u030cam"), ("quc", "Jaʼ ri K’iche’")]:
        model = relang.train([*text_of(code).splitlines()[:20], line], tokenizer=name, order=2)
        model.save(f"m.{ending}")
        loaded = relang.load(f"m.{ending}")
        assert loaded.tokenizer == model.tokenizer != get_tokenizer(name)
        assert loaded.evaluate([line])["oovs"] == 0


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        ("quc", "'", "ʼ"),
        ("quc", "'", "ˈ"),
        ("quc", "'", "’"),
        ("haw", "‘", "ʻ"),
        ("nav", "ʼ", "'"),
        ("uzn_latn", "ʻ", "‘"),
        ("ron_2006", "șț", "şţ"),
        ("rus", "о", "\x6f"),
        ("pes_1", "یک", "يك"),
        ("kbd", "ӏ", "I"),
        ("amh", "፡", " "),
    ],
)
def test_a_retyped_text_has_the_same_words(code, old, new):
    retyped = text_of(code).translate(str.maketrans(old, new))
    assert retyped != text_of(code)
    assert word_counts(retyped) == word_counts(text_of(code))


@pytest.mark.parametrize(
    "training",
    [
        text_of("eng"),
        "He said 'hello world' and left.",
        "‘Come in,’ she said. ‘It is the dogs’ dinner.’\nThe Members' views and the States' rights.",
        "I went to İzmir.",
    ],
)
def test_english_keeps_its_capital_i_and_its_quotation_marks(training):
    tokens = learn_tokenizer(training)("I said 'It is' and ‘so’, the dogs' don't.")
    assert tokens == ["i", "said", "'", "it", "is", "'", "and", "‘", "so", "'", ",", "the", "dogs", "'", "don't", "."]


def test_quotation_marks_stay_apart_where_the_apostrophe_is_a_letter():
    assert words_of("afr")("'n 'groot huis'") == ["'n", "'", "groot", "huis", "'"]
    assert words_of("quc")("'winaq' ja'") == ["'", "winaq", "'", "ja'"]
    assert learn_tokenizer("ʻO ka ʻohana ‘nui loa’ ʻana")("‘ka ʻāina’") == ["‘", "ka", "'āina", "'"]
    assert learn_tokenizer("1990'da 2000'de ışık")("'ev ev'") == ["'", "ev", "ev", "'"]


def test_an_apostrophe_that_unicode_calls_a_letter_is_never_cut_off():
    assert words_of("eng")("ʻohana jaʼ") == ["ʼohana", "jaʼ"]


def test_a_lone_latin_letter_is_a_cyrillic_word_only_in_cyrillic_text():
    assert words_of("ukr")("ти \x69 я") == ["ти", "\u0456", "я"]
    assert words_of("eng")("ти \x69 я") == ["ти", "\x69", "я"]


def test_what_mixes_scripts_on_purpose_stays():
    assert words_of("rus")("SMS-ка DVDшник Google") == ["sms-ка", "dvdшник", "google"]


@pytest.mark.parametrize(
    ("training", "line", "count"),
    [(text_of("amh"), "ሰላም፡ለሁሉም", 2), ("ខ្ញុំ\u200bទៅ\u200bផ្សារ", "ខ្ញុំ\u200bទៅ", 2), (text_of("bod"), "ད་དུང་རྒྱལ", 3)],
)
def test_a_word_space_is_a_space_and_is_written_back(training, line, count):
    for name in ("words", "characters", "subwords"):
        tokenizer = learn_tokenizer(training, name)
        assert tokenizer(line) == tokenizer(line.replace(tokenizer.orthography.space, " "))
        assert tokenizer.join(tokenizer(line)) == line
    assert len(get_tokenizer("words")(line)) == count


def test_chinese_is_split_into_characters_unless_it_is_segmented_already():
    tokens = words_of("cmn_hans")("人人有权 UN")
    assert tokens == ["人", "人", "有", "权", "un"] and words_of("cmn_hans").join(tokens) == "人人有权un"
    assert learn_tokenizer("人人 生 而 自由 ， 在 尊严 和 权利 上")("人人 有权") == ["人人", "有权"]


def test_capitals_follow_the_language():
    turkish, english = words_of("tur").orthography, words_of("eng").orthography
    assert [turkish.title("iki ev"), turkish.upper("ışık iki"), turkish.lower("Iİ")] == ["İki ev", "IŞIK İKİ", "ıi"]
    assert [english.title("it"), english.title("ʻohana"), english.title("..")] == ["It", "ʻOhana", ".."]


def test_a_few_paragraphs_of_each_bundled_text_join_and_split_again():
    for code, text in relang.datasets.udhr("all").items():
        tokenizer = relang.text.Tokenizer("words", rules=learn_orthography(chunk_counts(text[:3000])))
        tokens = tokenizer(nfc(text[500:700]))
        assert tokenizer(tokenizer.join(tokens)) == tokens, code


def test_long_runs_of_marks_are_normalised_as_python_does():
    rng = random.Random(0)
    for _ in range(20):
        text = (
            "a" + "".join(rng.choices("\u0301\u0323\u0344\u0f73\u093f\u05b0\u0328", k=rng.randrange(700))) + "e\u0301"
        )
        assert nfc(text) == unicodedata.normalize("NFC", text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("كَتَبَ الوَلَدُ الدَّرْسَ فِي كُتُبٍ", "كَتَبَ كُتُب كتب"),
        ("יעדער מענטש װערט געבױרן פֿרײַ און גלײַך אין כּבֿוד", "פֿאַר פּאָר"),
        ("او نامه\u200cای می\u200cنویسد و به خانه می\u200cرود", "نامه\u200cای نام\u200cهای"),
        ("ශ්\u200dරී ලංකාව كتاب", "ක්\u200cෂ ක්ෂ"),
    ],
)
def test_marks_that_a_text_writes_throughout_keep_words_apart(text, words):
    assert learn_tokenizer(text)(words) == nfc(words).split()


def test_a_non_joiner_that_is_frequent_but_often_left_out_is_optional():
    tokenizer = learn_tokenizer(["او می\u200cرود", "او میرود", "او می\u200cنویسد"])
    assert tokenizer("می\u200cنویسد") == tokenizer("مینویسد")


def test_in_compare_the_test_text_decides_which_marks_are_paid_for():
    pointed = ["كَتَبَ الوَلَدُ الدَّرْسَ", "قَرَأَ الوَلَدُ الكِتَابَ"]
    plain = ["كتب الولد الدرس", "قرأ الولد الكتاب"]
    models = {"pointed": relang.train(pointed), "plain": relang.train(plain)}
    assert models["plain"].evaluate(pointed)["oovs"] == 0
    assert relang.compare(models, pointed)["oovs"].tolist() == [0, 6]
    one_point = [*plain, *plain, "كتبَ الولد"]
    assert relang.compare(models, one_point).equals(relang.compare(models, [*plain, *plain, "كتب الولد"]))
