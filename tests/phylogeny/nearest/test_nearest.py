"""`nearest`, on sentences that are model-written and on the bundled texts."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import relang
from relang.backends import BuiltIn
from relang.datasets import udhr, udhr_languages
from relang.phylogeny.letters.training import TrainedTexts
from relang.phylogeny.nearest.model_bank import ModelBank
from relang.text import word_counts

SENTENCES = {
    "ukr": "Діти бавилися біля річки, а їхні батьки розмовляли про те, що буде взимку і чи вистачить усім хліба.",
    "kat": "Microsoft-მა ახალი Windows გამოუშვა",
    "fin": "Barack Obama ja Angela Merkel tapasivat eilen Washingtonissa, mutta he eivät puhuneet mitään.",
    "pol": "John Smith z Manchester United powiedział, że nie będzie grał przeciwko Real Madrid.",
    "tur": "Cristiano Ronaldo ve Lionel Messi bu akşam Los Angeles şehrinde karşı karşıya gelecek.",
    "jpn": "子どもたちは川のそばで遊んでいて、親たちはこれからのことについて話していました。",
    "heb": "הילדים שיחקו ליד הנהר וההורים שלהם דיברו על מה שיהיה בחורף.",
}


def test_the_table_has_every_bundled_language_closest_first():
    table = relang.nearest(SENTENCES["ukr"])
    assert list(table.columns) == ["code", "name", "iso639_3", "distance", "verdict"]
    assert sorted(table["code"]) == sorted(udhr_languages()["code"])
    assert table["distance"].is_monotonic_increasing
    assert table.loc[0, ["name", "verdict"]].tolist() == ["Ukrainian", "likely"]
    assert (table["verdict"] == "chance").mean() > 0.95


def test_names_do_not_hide_a_sentences_language_and_a_line_is_ranked_as_if_alone():
    table = relang.nearest(SENTENCES.values(), per_line=True, n=2)
    assert table["iso639_3"][::2].tolist() == list(SENTENCES)
    alone = pd.concat([relang.nearest(line, n=2) for line in SENTENCES.values()], ignore_index=True)
    pd.testing.assert_frame_equal(table.drop(columns="line").replace("related", "likely"), alone, rtol=1e-4)
    assert set(table["verdict"][1::2]) <= {"related", "possible", "chance"}


def test_lines_keep_their_numbers_across_batches_and_without_letters():
    Path("lines.txt").write_text("\n" * 2001 + SENTENCES["fin"] + "\n12.5\n" + SENTENCES["pol"], encoding="utf-8")
    table = relang.nearest(Path("lines.txt"), per_line=True)
    assert table["line"].tolist() == list(range(2004))
    assert table["code"].dropna().to_dict() == {2001: "fin", 2003: "pol"}
    assert table.loc[2002, "verdict"] == "chance"
    assert list(relang.nearest([], per_line=True).columns) == list(table.columns)


def test_a_series_keeps_its_index():
    lines = pd.Series([SENTENCES["fin"], "", SENTENCES["pol"]], index=["x", "y", "x"])
    assert relang.nearest(lines, per_line=True).index.equals(lines.index)
    assert relang.nearest(lines, per_line=True, n=2).index.tolist() == ["x", "x", "y", "x", "x"]


def test_a_line_in_a_relative_of_the_only_candidate_is_not_likely():
    slovak, czech = ([line for line in text.splitlines() if len(line) > 60] for text in udhr(["sk", "cs"]).values())
    own = relang.nearest(czech[30:], among={"cs": czech[:30]}, per_line=True)["verdict"]
    other = relang.nearest(slovak[30:], among={"cs": czech[:30]}, per_line=True)["verdict"]
    assert (own == "likely").mean() > 0.7
    assert (other == "related").mean() > 0.7
    assert "likely" not in set(other)
    assert relang.nearest(slovak[:1], per_line=True, exclude="sk").loc[0, ["code", "verdict"]].tolist() == [
        "ces",
        "related",
    ]


@pytest.mark.parametrize("text", ["駅前ホテル予約サービス", "コンピューターのソフトウェア", "ｱｲｽｸﾘｰﾑ"])
def test_katakana_is_japanese(text):
    assert relang.nearest(text, n=1).loc[0, "code"] == "jpn"
    assert relang.nearest("车站前面的酒店可以预订", n=1).loc[0, "iso639_3"] == "cmn"


def test_addresses_and_tags_are_no_evidence():
    noisy = SENTENCES["fin"] + " https://example.org/the-latest-news #breaking #worldnews @somebody"
    pd.testing.assert_frame_equal(relang.nearest(noisy), relang.nearest(SENTENCES["fin"]))


def test_relatives_that_fill_a_script_are_not_held_back_for_it():
    nepali = "बालबालिकाहरू नदीको किनारमा खेलिरहेका थिए र उनीहरूका बुबाआमा जाडोमा के गर्ने भनेर कुरा गर्दै थिए।"
    assert "hin" in relang.nearest(nepali, exclude="nep", n=4)["code"].tolist()


def test_a_texts_own_language_does_not_hide_its_relatives():
    closest = relang.nearest(udhr(["gl"])["gl"], n=4)
    assert closest.loc[0, "code"] == "glg"
    assert set(closest["iso639_3"][1:]) <= {"por", "spa", "ast"}
    assert set(closest["verdict"]) == {"likely"}


@pytest.mark.parametrize(("code", "relatives"), [("sk", {"ces"}), ("af", {"nld"}), ("pt", {"glg"})])
def test_without_its_own_language_a_text_finds_a_likely_relative(code, relatives):
    first = relang.nearest(udhr([code])[code], exclude=code).iloc[0]
    assert first["iso639_3"] in relatives
    assert first["verdict"] == "likely"


@pytest.mark.parametrize("code", ["eu", "ka", "ko", "hu"])
def test_a_text_without_close_relatives_has_no_likely_one(code):
    table = relang.nearest(udhr([code])[code], exclude=code)
    assert "likely" not in set(table["verdict"])
    assert table.loc[0, "code"] not in ("heb", "arb")


def test_an_abjad_is_compared_with_other_scripts_on_consonants():
    assert {"pes_1", "pes_2"} & set(relang.nearest(udhr(["tg"])["tg"], exclude="tg", n=3)["code"])


def test_verdicts_among_a_few_texts(five):
    table = relang.nearest(udhr(["af"])["af"], among=five).set_index("code")
    assert table.index[:2].tolist() == ["nl", "de"]
    assert table["verdict"][["nl", "es", "it"]].tolist() == ["likely", "chance", "chance"]
    for among in (five, {"es": five["es"]}):
        assert set(relang.nearest(udhr(["tr"])["tr"], among=among)["verdict"]) == {"chance"}
        assert "likely" not in set(relang.nearest(udhr(["fi"])["fi"], among=among)["verdict"])
    others = relang.nearest(udhr(["af"])["af"], among=five, exclude=["nl"], n=2)
    assert others.loc[0, "code"] == "de"
    assert relang.nearest(udhr(["af"])["af"], among=five, **others.attrs).equals(others)


@pytest.mark.parametrize("text", ["a", "qué", "WORDS IN CAPITALS", "𓀀𓀁", "ъ", "x" * 5000])
@pytest.mark.parametrize("among", [{"only": "a b"}, {"vowels": "ai", "signs": "ъ ь"}])
def test_odd_texts_get_finite_distances(text, among):
    table = relang.nearest(text, among=among)
    assert np.isfinite(table["distance"]).all()
    assert len(table) == len(among)
    assert "likely" not in set(table["verdict"])


def test_another_alphabet_ranks_by_itself_and_keeps_the_verdicts(five):
    plain, coarse = (relang.nearest(udhr(["af"])["af"], among=five, alphabet=name) for name in ("plain", "cv"))
    assert not np.allclose(plain["distance"], coarse["distance"])
    assert plain.set_index("code")["verdict"].to_dict() == coarse.set_index("code")["verdict"].to_dict()


def test_bad_input_is_explained(five):
    with pytest.raises(relang.InputError, match="the text has no letters"):
        relang.nearest("1 2 3", among=five)
    with pytest.raises(relang.OptionError, match="'xx', which is no candidate"):
        relang.nearest("a", among=five, exclude="xx")
    with pytest.raises(relang.OptionError, match="leaves no language"):
        relang.nearest("a", among=five, exclude=five)


@pytest.mark.parametrize("order", [1, 2, 4])
def test_the_bank_scores_words_as_each_model_does(five, order):
    words = ["derecho", "menschen", "a", "tenen"]
    texts = [word_counts(text, "plain") for text in five.values()]
    found = ModelBank.of(TrainedTexts(texts, order, "kneser-ney", BuiltIn()), None).log2_probs(words)
    for column, text in enumerate(texts):
        model = relang.train(" ".join(text.elements()), order, tokenizer="letters:plain", backend="builtin")
        assert found[:, column] * np.log10(2) == pytest.approx([model.score(word) for word in words], rel=1e-5)
