"""Word lists as people type them and spreadsheets save them."""

from pathlib import Path

import pandas as pd
import pytest

from relang import InputError, learn_transliterator

TARGET, RELATED = ["o can e o fogar da nai"], ["o cão e a casa da mãe"]
CLEAN = {"cão": "can", "casa": "fogar", "mãe": "nai"}


def learn(word_list):
    if isinstance(word_list, str):
        Path("words.csv").write_text(word_list, encoding="utf-8")
        word_list = Path("words.csv")
    return learn_transliterator(TARGET, related=RELATED, word_list=word_list)


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("cão can\ncasa fogar\nmãe  nai", 0),
        ("cão\t\tcan\ncasa\tfogar\nde acordo\t\nboa noite\nmãe\tnai", 2),
        ("cão,can\n,boas noites\ncasa,fogar\n,,\nmãe,nai", 1),
        ("pt,gl\ncão,can\ncasa,fogar\nmãe,nai", 1),
        ("português;galego\ncão;can\ncasa;fogar\nmãe;nai", 1),
        ("My list\n\nsource word\ttranslation\ncão\tcan\ncasa\tfogar\nmãe\tnai", 2),
        ("Palavra,Tradución\ncão,can\ncasa,fogar\nmãe,nai", 1),
        (",pt,gl\n0,cão,can\n1,casa,fogar\n2,mãe,nai", 1),
        ("cão,can\nmp3,mp3\nsr.,señor\ncasa,fogar\nmãe,nai", 2),
        ('cão,can\ncasa,"vivenda, fogar"\nmãe,nai / mamá', 0),
        ("cão (m.)\tcan\tan animal, mostly\ncasa\tfogar\nfilho\t\task Ana\nmãe\tnai\t", 1),
        ('cão,can,"a remark\nsobre,dúas"\ncasa,fogar,"#1"\nmãe,nai,a -> b', 0),
        ("sep=;\ncão;can\ncasa;fogar;a, b\nmãe;nai", 0),
        ('"cão","can"\r\n"casa","fogar"\r\n"mãe","nai" # sure\r\n', 0),
    ],
    ids=range(14),
)
def test_usable_rows_are_used_and_the_rest_counted(text, skipped):
    learned = learn(text)
    assert learned.settings["word_list"] == CLEAN
    assert len(learned.skipped) == skipped
    assert (f"skipped: {skipped}" in repr(learned)) == bool(skipped)


def test_a_skipped_row_has_its_line_and_reason():
    assert learn("cão\tcan\nde acordo\t").skipped == ["words.csv, line 2: a side is missing"]


@pytest.mark.parametrize("first", ["da,de", "Portugal,Portugal", "português,portugués", "xyz,abc"])
def test_a_first_entry_is_not_taken_for_a_header(first):
    Path("words.csv").write_text(f"{first}\ncão,can\ncasa,fogar", encoding="utf-8")
    assert not learn_transliterator(["de can"], related=["da casa"], word_list=Path("words.csv")).skipped


def test_tables_and_lists_of_translations():
    table = pd.DataFrame({"pt": [*CLEAN, "filho"], "gl": [*CLEAN.values(), None], "remark": "x"})
    assert learn(table).settings["word_list"] == CLEAN
    assert learn({"casa": ["vivenda", "fogar"]}).dictionary["casa"] == "fogar"


def test_swapped_columns_are_refused():
    with pytest.raises(InputError, match="swap its columns"):
        learn({target: word for word, target in CLEAN.items()})


def test_a_list_without_a_usable_row_is_refused():
    with pytest.raises(InputError, match=r"no row.*line 1"):
        learn("1,2\n3,4")
