import pytest

from relang.datasets import udhr, udhr_languages
from relang.errors import OptionError


@pytest.mark.parametrize(("name", "size"), [("europe", 49), ("world", 420), ("all", 433)])
def test_sets_have_a_text_and_a_row_for_each_language(name, size):
    texts = udhr(name)
    assert len(texts) == size
    assert list(texts) == list(udhr_languages(name).index)
    assert min(map(len, texts.values())) > 2000


def test_codes_that_look_like_numbers_or_missing_values_stay_text():
    table = udhr_languages()
    assert table.loc["007", "name"] == "Sãotomense"
    assert not table.isna().any(axis=None)


@pytest.mark.parametrize(
    ("given", "code"),
    [
        ("es", "spa"),
        ("ES", "spa"),
        ("pt", "por_PT"),
        ("por", "por_PT"),
        ("por_BR", "por_BR"),
        ("de", "deu_1996"),
        ("fry", "fri"),
        ("sr", "srp_latn"),
        ("no", "nob"),
        ("sq", "als"),
        ("zho", "cmn_hans"),
        ("ar", "arb"),
    ],
)
def test_iso_codes_find_their_text_and_stay_the_key(given, code):
    assert udhr([given]) == udhr(given) == {given: udhr([code])[code]}
    assert udhr_languages([given]).loc[given, "code"] == code


def test_an_unknown_code_suggests_a_known_one():
    with pytest.raises(OptionError, match=r"'Spanish'; perhaps 'spa' \(Spanish\)"):
        udhr(["Spanish"])
    with pytest.raises(OptionError, match="'europe', 'world', 'all'"):
        udhr("asia")
    with pytest.raises(OptionError, match="code 7"):
        udhr(7)
