import pickle
import random
import unicodedata

import pytest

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


def test_agrees_with_a_slow_version_and_survives_saving(tmp_path):
    def slow(word, final, initial, general):
        ending = max((e for e in final if word.endswith(e)), key=len, default="")
        word = word.removesuffix(ending)
        start = max((s for s in initial if word.startswith(s)), key=len, default="")
        word, out = word.removeprefix(start), initial.get(start, "")
        while word:
            piece = max((g for g in general if word.startswith(g)), key=len, default=word[0])
            word, out = word[len(piece) :], out + general.get(piece, piece)
        return out + final.get(ending, "")

    rng = random.Random(0)

    def letters(low, high):
        return "".join(rng.choices("abñ", k=rng.randint(low, high)))

    for _ in range(30):
        tables = {kind: {letters(1, 3): letters(0, 2) for _ in range(4)} for kind in ("final", "initial", "general")}
        rules = Transliterator(**tables, source="x y", target="z")
        words = [letters(1, 8) for _ in range(30)]
        assert rules.convert(words) == [slow(word, **tables) or word for word in words]
        assert [rules(word.title()).lower() for word in words] == rules.convert(words)
        rules.save(tmp_path / "rules.txt")
        assert Transliterator.load(tmp_path / "rules.txt") == rules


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
        ("format: 3\n", "line 1: format '3'"),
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
