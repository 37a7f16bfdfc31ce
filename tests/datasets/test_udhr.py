from collections import Counter, defaultdict
from itertools import combinations

import pytest

from relang.datasets import udhr, udhr_languages
from relang.errors import OptionError


@pytest.mark.parametrize(("name", "size"), [("europe", 49), ("world", 414), ("all", 428)])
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


@pytest.mark.parametrize(
    ("code", "really"),
    [("ckb", "kmr"), ("032", "tur"), ("azb", "tur"), ("kng", "ktu"), ("pcd", "wln"), ("tzm", "kab"), ("nbl", "nde")],
)
def test_a_mislabelled_text_is_not_offered(code, really):
    assert code not in set(udhr_languages()[["code", "iso639_3"]].to_numpy().ravel())
    with pytest.raises(OptionError, match=f"the published text for .*'{really}'"):
        udhr([code])
    assert udhr([really])[really]


def test_no_two_languages_share_a_text():
    language = udhr_languages()["iso639_3"]
    owners = defaultdict(set)
    for code, text in udhr("all").items():
        for paragraph in text.splitlines():
            if len(paragraph) > 80:
                owners[paragraph].add(language[code])
    shared = Counter(pair for languages in owners.values() for pair in combinations(sorted(languages), 2))
    assert max(shared.values()) < 10  # Of about 50. Close relatives do share a few.
