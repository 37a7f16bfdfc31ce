"""Rule files: what format 2 adds, and that released files mean what they did."""

import json
from pathlib import Path

import pytest

from relang import InputError, OptionError, Transliterator, learn_transliterator
from relang.errors import OutputError

RELEASED = Path(__file__).parents[2] / "released"


def load(text):
    Path("rules.txt").write_text(text, encoding="utf-8")
    return Transliterator.load("rules.txt")


def test_a_file_of_format_1_rewrites_as_it_did_also_when_saved_again():
    """Release 0.1.0 wrote the file, and these outputs."""
    expected = json.loads((RELEASED / "rules-format-1.json").read_text(encoding="utf-8"))
    old = Transliterator.load(RELEASED / "rules-format-1.txt")
    old.save("again.txt")
    assert Path("again.txt").read_bytes() == (RELEASED / "rules-format-1.txt").read_bytes()
    assert (len(old.dictionary), len(old.rules)) == (expected["entries"], expected["rules"])
    assert old.convert(expected["lines"]) == list(expected["lines"].values())


@pytest.mark.parametrize("name", ["pt-gl", "fa-ar", "digits"])
def test_a_file_of_format_2_rewrites_as_it_did_also_when_saved_again(name):
    """Release 0.2.0 learned the files, one with final and initial rules, and gave these outputs."""
    expected = json.loads((RELEASED / "rules-format-2.json").read_text(encoding="utf-8"))[name]
    old = Transliterator.load(RELEASED / f"rules-format-2-{name}.txt")
    old.save("again.txt")
    assert Path("again.txt").read_bytes() == (RELEASED / f"rules-format-2-{name}.txt").read_bytes()
    assert old.convert(expected) == list(expected.values())


def test_learning_starts_from_a_file_of_format_1():
    old = Transliterator.load(RELEASED / "rules-format-1.txt")
    learned = learn_transliterator(["a casa"], related=["a casa"], rules=old)
    assert learned.dictionary.items() >= old.dictionary.items()
    assert learned("İçin") == "Para"


def test_format_2_as_people_type_it():
    rules = load(
        "format: 2\nVowels: a, e, I, o, u\nkeep capitalised: yes\n[dictionary]\nnel -> en el (0,9) # sure\n"
        "[general]\ns→z/V_V(.5)\nh -> 0 / ^ _\n[names]\nRosa\n"
    )
    assert rules("Rosa hosh nel casa Lisa") == "Rosa osh en el caza Lisa"
    assert rules.explain("nel casa hosh")["confidence"].fillna(-1).tolist() == [0.9, 0.5, -1]
    rules.save("again.txt")
    assert "s -> z / V _ V  (0.50)" in Path("again.txt").read_text(encoding="utf-8")
    assert Transliterator.load("again.txt") == rules


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format: 1\n[general]\na -> b / c _", "line 3: .*needs format 2"),
        ("format: 1\n[names]", "line 2: .*needs format 2"),
        ("format: 2\n[general]\na -> b / V _", "line 3: .*vowels"),
        ("format: 2\n[general]\na -> b / c", "line 3: .*not a context"),
        ("format: 2\n[general]\na -> b / c^ _", "line 3: .*not a context"),
        ("format: 2\n[general]\na -> b (90)", "line 3: a confidence"),
        ("format: 2\n[dictionary]\na -> b / c", "line 3: .*one translation"),
        ("format: 2\n[names]\nNew York", "line 3: a name must be one word"),
        ("format: 2\nkeep capitalised: maybe", "line 2: .*yes or no"),
        ('format: 2\nsource orthography: {"space": 1}', "line 2: .*damaged"),
        ("format: 2\ntarget orthography: " + "[" * 100_000, "line 2: .*damaged"),
    ],
    ids=range(11),
)
def test_mistakes_name_their_line(text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_saving_never_replaces_an_input():
    Path("target.txt").write_text("la casa")
    learned = learn_transliterator(Path("target.txt"), related=["a casa"])
    with pytest.raises(OutputError, match="also an input"):
        learned.rules_only().save("target.txt")
    with pytest.raises(OptionError, match="ending"):
        learned.save("rules.json")
    with pytest.raises(OutputError, match="also an input"):
        load("format: 2 # Saving would lose this comment.").with_words({"c": "d"}).save("rules.txt")
    assert Path("target.txt").read_text() == "la casa"
