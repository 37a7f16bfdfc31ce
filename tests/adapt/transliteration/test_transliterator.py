import pickle
import random
import unicodedata

import pytest

from relang import compare, train
from relang.adapt.transliteration import Rule, Transliterator
from relang.datasets import udhr
from relang.errors import InputError, OptionError

ITALIAN = Transliterator.builtin("it", "es")
HEADER = "format: 1\n[general]\n"


@pytest.mark.parametrize(
    ("italian", "spanish"),
    [
        ("Spagna qualità stare impressioni improvviso però", "España cualidad estar impresiones improviso pero"),
        ("di e che la in il per a è un nel", "de y que la en el para a es un en el"),
        ("conciliare questi fatto settori logiche", "conciliar estos hecho sectores logicas"),
        ("NEL Nel «nel»,\tnel\u00a0nel  nel", "EN EL En el «en el»,\ten el\u00a0en el  en el"),
        ("dell'Unione L’Europa dell' Unione", "de la Unión La Europa de la Unión"),
        ("Stati-membri 'stare' ff5 A5-0123 4ff", "Estados-miembros 'estar' ff5 A5-0123 4ff"),
        ("LibreOffice McMann iPod", "LibreOfice McMan iPod"),
        (unicodedata.normalize("NFD", "qualità"), "cualidad"),
        ("", ""),
    ],
)
def test_italian(italian, spanish):
    assert ITALIAN(italian) == spanish


def test_portuguese():
    assert Transliterator.builtin("por", "spa")("A situação da Espanha.") == "La situación de la España."


def test_no_letter_is_rewritten_twice():
    rules = Transliterator(final={"ab": "a"}, initial={"aa": "b"}, general={"a": "b", "b": "c", "bb": "d"})
    assert rules.convert(["aab", "aaab", "abbba"]) == ["ba", "ba", "bdcb"]


def test_a_word_is_never_deleted():
    assert Transliterator(general={"h": ""})("H hoh") == "H o"


def slow_rewrite(word, tables):
    """The manual's order of rules, word for word. The vowel is a."""

    def best(kind, fits):
        found = []
        for source, target in tables[kind].items():
            read, _, context = source.replace(" ", "").partition("/")
            before, _, after = context.partition("_")
            for start in range(len(word)):
                window = f"##^{word}$##"[start + 3 - len(before) : start + 3 + len(read) + len(after)]
                classes = window.replace("a", "V").replace("b", "C").replace("ñ", "C")
                pattern = before + read + after
                matches = all(symbol in pair for symbol, *pair in zip(pattern, window, classes, strict=False))
                if matches and fits(start, start + len(read)):
                    left, right = (sum(map(str.islower, side)) for side in (before, after))
                    exactness = (left + right, len(before + after), right, len(after))
                    found.append((len(read), exactness, before, after, target))
        return (max(found)[0], max(found)[-1]) if found else (0, None)

    length, ending = best("final", lambda _, end: end == len(word))
    stop = len(word) - length
    at, written = best("initial", lambda start, end: start == 0 and end <= stop)
    written = written or ""
    while at < stop:
        length, piece = best("general", lambda start, end, at=at: start == at and end <= stop)
        written, at = written + (piece if length else word[at]), at + max(length, 1)
    return written + (ending or "") or word


def test_agrees_with_a_slow_version_and_survives_saving(tmp_path):
    rng = random.Random(0)

    def letters(low, high):
        return "".join(rng.choices("abñ", k=rng.randint(low, high)))

    def source():
        before, after = rng.choice(["", "", "^", "V", "C", "a", "^b"]), rng.choice(["", "", "$", "V", "C$", "ñ", "bV"])
        return letters(1, 2) + (f" / {before} _ {after}" if before or after else "")

    for _ in range(30):
        tables = {kind: {source(): letters(0, 2) for _ in range(8)} for kind in ("final", "initial", "general")}
        rules = Transliterator(**tables, vowels="a", source="x y", target="z")
        words = [letters(1, 8) for _ in range(30)]
        assert rules.convert(words) == [slow_rewrite(word, tables) for word in words]
        assert [rules(word.title()).lower() for word in words] == rules.convert(words)
        rules.save(tmp_path / "rules.txt")
        assert Transliterator.load(tmp_path / "rules.txt") == rules


@pytest.mark.parametrize(
    ("dictionary", "typed", "expected"),
    [
        ({"п'ять": "five"}, "п’ять пʼять П‘ять", "five five Five"),
        ({"k'iche'": "quiché"}, "K'iche' Kʼicheʼ Kˈicheˈ,", "Quiché Quiché Quiché,"),
        ({"o'qituvchi": "teacher", "o": "he"}, "o‘qituvchi oʻqituvchi", "teacher teacher"),
        ({"EU:ssa": "eus", "eu": "el"}, "eu:ssa eu: eu", "eus el: el"),
        ({"ja'": "agua", "ja": "casa"}, "ja' ja’ ja 'ja'", "agua agua casa 'casa'"),
        ({"'ohana": "family"}, "'ohana ʻOhana ‘ohana", "family Family family"),
        ({"ሰላም": "hi", "ለሁሉም": "all"}, "ሰላም፡ለሁሉም", "hi፡all"),
        ({"كتاب": "book"}, "كتـــاب قلـم", "book قلـم"),
        ({"țară": "land", "şi": "and"}, "ţară țară și Şi", "land land and And"),
        ({"дом": "house"}, "дoм", "house"),
        ({"için": "for"}, "İçin İÇİN", "For FOR"),
        ({"ışık": "light"}, "Işık IŞIK", "Light LIGHT"),
        ({"two": "iki", "light": "ışık"}, "Two Light TWO", "İki Işık İKİ"),
        ({"ǰam": "cup", "ẖalab": "aleppo"}, "J̌am H̱alab", "Cup Aleppo"),
        ({"the": "die", "a": "'n"}, "A 'the' th\u00ade", "'N 'die' die"),
        (
            {"casa": "x"},
            "www.casa.com casa@casa.es http://a.b/casa casa/casa",
            "www.casa.com casa@casa.es http://a.b/casa x/x",
        ),
    ],
)
def test_one_word_typed_in_different_ways(dictionary, typed, expected):
    rules = Transliterator(dictionary)
    rules.save("rules.txt")
    assert rules(typed) == Transliterator.load("rules.txt")(typed) == expected


def test_an_apostrophe_that_a_rule_reads_is_a_letter():
    assert Transliterator({"o": "he"}, final={"o": "u"})("o'no") == "he'nu"
    assert Transliterator({"o": "he"}, final={"o": "u"}, general={"o'": "ö"})("o‘no") == "önu"


def test_names_are_left_alone():
    rules = Transliterator(general={"w": "v"}, names=["Wales"])
    assert rules("Wales wit Wales-wit") == "Wales vit Wales-vit"
    assert rules.explain("Wales")[["kind", "source"]].to_numpy().tolist() == [["name", "wales"]]
    assert rules.without(Rule("name", "wales", "wales"))("Wales") == "Vales"


def test_pickles():
    assert pickle.loads(pickle.dumps(ITALIAN))("nel stare") == "en el estar"


def test_halves():
    assert ITALIAN.dictionary_only()("nel stare") == "en el stare"
    assert ITALIAN.rules_only()("nel stare") == "nel estar"
    assert ITALIAN.without(Rule("final", "are", "ar"))("stare") == "estare"


def test_explain():
    table = ITALIAN.explain("nell'Spagna")
    assert table[["kind", "source"]].values.tolist() == [["dictionary", "nell'"], ["initial", "sp"], ["general", "gn"]]
    assert ITALIAN.explain("casa").empty


def test_file_as_people_type_it(tmp_path):
    text = "\ufeff#\r\nFormat : 1\r\n\r\n[ Dictionary ]\r\n NEL\t→  en  el # x\r\n[final]\r\nta\u0300->dad\r\ne -> 0"
    (tmp_path / "r.txt").write_bytes(text.encode())
    assert Transliterator.load(tmp_path / "r.txt")("nel città mare") == "en el citdad mar"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("[final]\n", "line 1: a rule file starts with"),
        ("format: 4\n", "line 1: format '4'"),
        ("format: 1\na -> b\n", "line 2: .*section heading"),
        ("format: 1\n[finale]\n", "line 2: .*not a section"),
        (HEADER + "\na b\n", "line 4: .*not a rule"),
        (HEADER + "a ->\n", "line 3: nothing follows"),
        (HEADER + "a$ -> b\n", "line 3: .*letters only"),
        (HEADER + "a -> b\nA -> c\n", "line 4: line 3 already"),
        ("format: 1\n[dictionary]\nde la -> da\n", "line 3: .*one word"),
    ],
)
def test_mistakes_name_their_line(tmp_path, text, message):
    (tmp_path / "r.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        Transliterator.load(tmp_path / "r.txt")


def test_bad_arguments():
    with pytest.raises(OptionError, match="learn_transliterator"):
        Transliterator.builtin("ru", "uk")
    with pytest.raises(InputError, match="convert"):
        ITALIAN(["nel"])
    with pytest.raises(InputError, match="mapping"):
        Transliterator("rules.txt")
    with pytest.raises(InputError, match="vowels="):
        Transliterator(general={"s / V _": "z"})
    with pytest.raises(OptionError, match="from 0 to 1"):
        ITALIAN.confident(50)


@pytest.mark.parametrize("code", ["it", "pt"])
def test_bundled_sets_beat_the_raw_text(code):
    texts = udhr([code, "es"])
    table = Transliterator.builtin(code, "es").ablation(texts[code], dev=texts["es"], entries=2, progress=False)
    nothing, no_dictionary, no_rules, raw = table["perplexity"][:4]
    assert nothing < min(no_dictionary, no_rules) <= max(no_dictionary, no_rules) < raw
    assert nothing < raw / 3
    assert (table["kind"][4:] == "dictionary").sum() == 2


def test_ablation_tells_good_rules_from_bad():
    rules = Transliterator(general={"x": "a", "o": "u", "q": "k"})
    table = rules.ablation(["lx cxsx", "el oso"], dev=["la casa", "el oso"]).set_index("source")
    assert table["change"]["x"] > 0 == table["change"]["q"] > table["change"]["o"]
    assert table["uses"][["x", "o", "q"]].tolist() == [3, 2, 0]


def test_ablation_gives_the_figure_of_compare():
    texts = udhr(["it", "es"])
    rules = Transliterator(final={"zione": "ción"})
    model = train(rules.convert(texts["it"].splitlines()))
    expected = compare({"model": model}, texts["es"])["perplexity"].iloc[0]
    assert rules.ablation(texts["it"], dev=texts["es"])["perplexity"][0] == pytest.approx(expected, rel=1e-3)


def test_markers_are_not_words():
    rules = Transliterator({"num": "en un"}, general={"s": "z", "u": "o"})
    assert rules("<s> sus <unk> <UNK> <num>, num </s>") == "<s> zoz <unk> <UNK> <num>, en un </s>"


def test_a_byte_order_mark_is_dropped_as_in_a_file():
    rules = Transliterator({"não": "no"})
    assert rules("\ufeffnão \ufeffsei") == "no sei"
