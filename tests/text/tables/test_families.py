"""Tables of families and Glottocodes."""

from pathlib import Path

import pytest

import relang
from relang.text.tables import read_families


@pytest.mark.parametrize(
    "text",
    [
        "name,family\nes,Románica\nit,románica\neu,NA\n",
        "My languages;;\n\n;code;Family\n1;es;Románica\n2;it;Románica \n3;eu;\n",
        "family\tlanguage\nRománica\tes\nRománica\tit\n\teu\n",
    ],
)
def test_a_table_as_people_save_it(text):
    Path("f.csv").write_text(text, encoding="cp1252")
    assert read_families(Path("f.csv"), "cp1252")["family"].to_dict() == {"es": "Románica", "it": "Románica", "eu": ""}


def test_glottocodes_are_kept():
    Path("f.csv").write_text("name,Glottocode\nes,stan1288\n")
    assert read_families(Path("f.csv")).loc["es"].to_dict() == {"family": "", "glottocode": "stan1288"}


@pytest.mark.parametrize(
    ("text", "message"),
    [("es,Romance\nde,Germanic", "needs a header"), ("name,family\nes,A\nes,B", "'es' in two rows")],
)
def test_a_bad_table_is_named(text, message):
    Path("f.csv").write_text(text)
    with pytest.raises(relang.InputError, match=message):
        read_families(Path("f.csv"))
