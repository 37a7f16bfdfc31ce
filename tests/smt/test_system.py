import pickle
import random
import re

import pytest
from smt.toy_languages import parallel, relative, sentence_pairs
from threadpoolctl import threadpool_info, threadpool_limits

import relang
from relang import InputError, OptionError, Parallel
from relang.smt.surface import Surface
from relang.text import get_tokenizer

split_words = get_tokenizer("words").typed_tokens


def test_new_sentences_are_reordered_recased_and_detokenised(system):
    sources, references = zip(*sentence_pairs(50, 5), strict=True)
    assert system.translate(sources) == list(references)


def test_one_line_comes_out_for_each_that_goes_in(system):
    lines = ["", "The house.", " \t", "Zyx McQ", "the door\nhides", "\u200b", "||| <s> </s> <unk> \0", ""]
    output = system.translate(iter(lines))
    assert output[:6] == ["", "A casa.", "", "Zyx McQ", "a porta agocha", ""]
    assert sorted(split_words(output[6])) == sorted(split_words(lines[6]))
    assert len(output) == len(lines)
    assert system.translate([]) == []


def test_very_long_lines(system):
    sources, references = zip(*sentence_pairs(300, 6), strict=True)
    prose, unbroken = system.translate([" ".join(sources), "house " * 3000], beam=5)
    assert prose.count(".") + prose.count("!") == 300
    assert re.findall(r"\d+", prose) == re.findall(r"\d+", " ".join(references))
    assert unbroken.split() == ["casa"] * 3000


@pytest.mark.parametrize(
    "number",
    ["1,234.50", "007", "12:30", "٣٤", "A5-0001/2000", "3rd", "-5", "1 000", "3, 5", "$20", "10–12", "½", "2+2=4"],
)
def test_numbers_stay_as_typed(system, number):
    assert system.translate([f"The house has {number}."]) == [f"A casa ten {number}."]


def test_no_number_is_lost_or_made_up(system):
    rng = random.Random(0)
    words = ["the", "house", "(", ")", ",", ".", "red", "has", "1", "2.5", "30,000", "x9"]
    lines = [" ".join(rng.choices(words, k=12)) for _ in range(100)]
    for line, output in zip(lines, system.translate(lines), strict=True):
        assert sorted(re.findall(r"\d+(?:[.,]\d+)*", output)) == sorted(re.findall(r"\d+(?:[.,]\d+)*", line))


def test_whitespace_output_stays_as_it_is_tokenised():
    pairs = Parallel(["Yes , 1,000 .", "no .", "Yes", ", no"], ["sí , 1.000 .", "no .", "sí", ", no"])
    assert relang.smt.train(pairs, tokenizer="whitespace").translate(["Yes , 1,000 ."]) == ["sí , 1,000 ."]


def test_case_and_spacing_are_learned_from_the_target_language():
    lines = ["Il dit : « Oui ! »", "Voici l'Union européenne , et une union libre.", "Une union , la ONU."]
    surface = Surface.learn(lines, get_tokenizer("words"))
    assert surface.recase(["la", "onu", "zzz"]) == ["la", "ONU", None]
    assert surface.join(["«", "non", "!", "»", "(", "oui", ")", "."], [None] * 8, True) == "« Non ! » (Oui)."


def test_nbest_lists(system):
    lines = ["The red house hides the door.", "", "The old door hides the star. " * 60]
    table = system.nbest(lines, 5)
    assert table["sentence"].tolist() == [0] * 5 + [1] + [2] * 5
    assert table[table["rank"] == 1]["translation"].tolist() == system.translate(lines)
    assert not table.duplicated(["sentence", "translation"]).any()
    assert (table.groupby("sentence")["score"].diff().dropna() < 1e-6).all()
    assert table["score"].tolist() == pytest.approx((table[system.weights.index] @ system.weights).tolist())
    expected = system.lm.score_sentences(table["translation"][:5])["log10_prob"] * 2.302585
    assert table["language_model"][:5].tolist() == pytest.approx(expected.tolist(), abs=1e-3)


@pytest.mark.parametrize("tokenizer", ["words", "whitespace"])
def test_a_given_model_decides_between_translations(tokenizer):
    pairs = Parallel(["car", "car"], ["coche", "auto"])
    for word in ("coche", "auto"):
        parts = [relang.train([text] * 3, order=order, tokenizer=tokenizer) for text, order in ((word, 2), ("otro", 3))]
        lm = relang.interpolate(parts, weights=[1, 1])
        assert relang.smt.train(pairs, lm=lm).translate(["car"]) == [word]
        assert relang.smt.train(pairs, monolingual=[word] * 3, tokenizer=tokenizer).translate(["car"]) == [word]


def test_phrases_and_summaries(system):
    assert system.phrases("Red house")["target"][0] == "casa vermella"
    assert system.phrases("unheard of").empty
    assert "target 400" in repr(system)
    assert "language_model" in system._repr_html_()


def test_a_pickled_system_translates_the_same(system):
    assert pickle.loads(pickle.dumps(system)).translate(["The red house."]) == ["A casa vermella."]


@pytest.mark.parametrize("role", ["pairs", "dev", "related"])
def test_sides_of_unequal_length_get_both_counts(role):
    uneven = Parallel(["a"] * 7, ["b"] * 5)
    arguments = {"pairs": parallel(5, 0), role: {"pt": uneven} if role == "related" else uneven}
    with pytest.raises(InputError, match=r"has 7 and .* has 5"):
        relang.smt.train(**arguments)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"pairs": [("a", "b")]}, InputError, "relang.Parallel"),
        ({"pairs": Parallel(["a", ""], ["", "b"])}, InputError, "no pair"),
        ({"pairs": Parallel(["a " * 201], ["b"])}, InputError, "200 tokens"),
        ({"pairs": Parallel(["1"], ["2"])}, InputError, "no phrase pair"),
        ({"tokenizer": "letters"}, OptionError, "words or subwords are needed"),
        ({"tokenizer": "characters"}, OptionError, "words or subwords are needed"),
        ({"lm": relang.train("a b"), "tokenizer": "subwords"}, OptionError, "same for both"),
        ({"lm": "model.arpa"}, OptionError, "lm="),
        ({"lm": relang.factored.train("a", relang.factored.FactoredSpec.ngram(2))}, OptionError, "FactoredModel"),
        ({"combine": "mix"}, OptionError, "fill-up"),
        ({"beam": 0}, OptionError, "beam"),
        ({"related": Parallel(["a"], ["b"])}, OptionError, "map names"),
        ({"transliterate": {"pt": True}}, OptionError, "'pt'"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        relang.smt.train(**{"pairs": parallel(5, 0), **arguments})


def test_encoding_reaches_files(tmp_path):
    (tmp_path / "en").write_text("yes\r\n\r\nno\r\n", "cp1252", newline="")
    (tmp_path / "es").write_text("sí\n\nno", "cp1252")
    system = relang.smt.train(Parallel(tmp_path / "en", tmp_path / "es"), encoding="cp1252")
    assert system.translate(tmp_path / "en") == ["sí", "", "no"]


def paragraphs(count, sentences):
    pairs = sentence_pairs(count * sentences, 8)
    return [tuple(map(" ".join, zip(*pairs[n::count], strict=True))) for n in range(count)]


def test_pairs_aligned_by_short_paragraph_are_used():
    pairs = paragraphs(60, 13)
    assert min(len(split_words(source)) for source, _ in pairs) > 100
    system = relang.smt.train(Parallel(*zip(*pairs, strict=True)))
    assert system.corpora.loc["target"].to_dict() == {"used": 60, "too_long": 0, "one_sided": 0}
    assert system.translate(["The red house hides the door."]) == ["A casa vermella agocha a porta."]


@pytest.mark.parametrize("role", ["pairs", "dev", "related"])
def test_many_pairs_that_are_too_long_are_refused_with_their_count(role):
    long = Parallel(*zip(*paragraphs(9, 30), *sentence_pairs(11, 0), strict=True))
    arguments = {"pairs": parallel(20, 0), role: {"pt": long} if role == "related" else long}
    with pytest.raises(relang.LimitError, match="9 of the 20 pairs"):
        relang.smt.train(**arguments, transliterate=False)


def test_a_few_pairs_that_are_left_out_are_counted():
    pairs = [*paragraphs(2, 30), *sentence_pairs(40, 0), ("Alone", ""), ("", "")]
    system = relang.smt.train(Parallel(*zip(*pairs, strict=True)))
    assert "target 40; left out: 2 too long, 1 with a blank side" in repr(system)


def test_settings_give_the_system_again():
    corpora = {"pairs": parallel(40, 0), "dev": parallel(10, 1), "related": {"pt": relative(40, 2)}}
    options = {"order": 2, "beam": 7, "distortion_limit": 3, "max_phrase_length": 3, "combine": "fill-up", "select": 30}
    first = relang.smt.train(**corpora, **options, rounds=1, seed=4, transliterate=False)
    again = relang.smt.train(**corpora, **first.settings)
    sources = relative(5, 3).source
    assert again.nbest(sources, 3).equals(first.nbest(sources, 3))


def test_training_sees_one_blas_thread_whatever_the_caller_has():
    seen = set()

    def spy(line):
        seen.update(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")
        return line

    corpora = {"pairs": parallel(300, 0), "dev": parallel(40, 1), "related": {"pt": relative(12, 2)}}
    weights = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            weights.append(relang.smt.train(**corpora, transliterate=spy, rounds=1, beam=10).weights.tolist())
    assert seen == {1}
    assert weights[0] == weights[1]


def test_a_model_with_a_likely_unk_still_prefers_the_words_that_it_knows():
    rare = [f"palabra{a}{b}" for a in "abcdef" for b in "abcdef"]
    lm = relang.train([*rare, *["coche"] * 4], min_count=2)
    pairs = Parallel(["car", "car", *rare], ["coche", "auto", *rare])
    assert relang.smt.train(pairs, lm=lm).translate(["car"]) == ["coche"]
