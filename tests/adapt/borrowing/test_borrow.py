import pickle

import numpy as np
import pytest
from adapt.invented_languages import lexicon, related_sentences, target_sentences

import relang
from relang.adapt.borrowing import blend_texts
from relang.adapt.borrowing.blend import PieceBlender
from relang.adapt.borrowing.choices import beats
from relang.adapt.borrowing.texts import Donor, TargetText, rewrite, rewriting, splits_of
from relang.adapt.borrowing.validation import Outcome
from relang.datasets import udhr
from relang.lm.tokens import encode
from relang.text import get_tokenizer

TARGET, DEV, TEST = target_sentences(120, 1), target_sentences(60, 2), target_sentences(100, 3)
RELATED = related_sentences(1000, 4)
#: A related text that needs no rewriting, for tests of everything else.
SAME = {"related": {"r": target_sentences(400, 5)}, "transliterators": {"r": relang.Transliterator()}}
TEXTS = {name: text.splitlines() for name, text in udhr(["gl", "pt", "fi"]).items()}


def assert_normalised(model, lines=TEST):
    table = model.to_backoff()
    assert all(np.isfinite(probs).all() for probs in table.probs)
    ids = encode(lines, model.tokenizer).with_words(table.words).ids
    assert table.mass(np.ones(len(table.words)), ids) == pytest.approx(1, abs=1e-4)


def perplexities(*models, test=TEST):
    return relang.compare(list(models), test)["perplexity"].tolist()


@pytest.fixture(scope="module")
def result():
    related = {"r": iter(RELATED), "<b>$fi$": TEXTS["fi"]}
    return relang.borrow(iter(TARGET), related=related, dev=iter(DEV), test=iter(TEST))


@pytest.mark.parametrize("name", ["model.arpa", "model.relang"])
def test_the_report_has_what_compare_gives_for_the_saved_model(result, tmp_path, name):
    result.model.save(tmp_path / name)
    loaded = relang.load(tmp_path / name)
    assert_normalised(loaded)
    table, ends = relang.compare([relang.train(TARGET), loaded], TEST), result.report.iloc[[0, -1]]
    assert table["perplexity"][1] < 0.7 * table["perplexity"][0]
    assert ends["test_perplexity"].tolist() == pytest.approx(table["perplexity"].tolist(), rel=1e-4)
    assert ends["test_oov_rate"].tolist() == pytest.approx(table["oov_rate"].tolist())
    assert set(loaded.borrowed_words) == loaded.vocabulary - result.baseline.vocabulary != set()


def test_the_donors_words_teach_the_model_to_spell():
    galician = TEXTS["gl"]
    made = relang.borrow(galician[:30], related=TEXTS["pt"][48:], test=galician[30:48])
    alone = relang.borrow(galician[:30], related={})
    assert made.report["test_perplexity"][1] == pytest.approx(perplexities(alone.model, test=galician[30:48])[0])
    assert alone.weights.to_dict() == {"target": 1}
    unknown = sorted(relang.train(galician[30:48]).vocabulary - made.model.vocabulary)
    costs = [-model.speller.log10_probs(unknown).sum() for model in (made.model, alone.model, made.baseline)]
    assert costs == sorted(costs)
    assert "on spelling unknown words" in str(made)
    assert "seems to translate" not in str(made)


def test_a_donor_with_thousands_of_letters_helps():
    random, letters = np.random.default_rng(0), [chr(0x4E00 + number) for number in range(3000)]
    zipf = 1 / np.arange(1, 3001)
    own, related = ([" ".join(random.choice(letters, 12, p=zipf / zipf.sum())) for _ in range(n)] for n in (60, 200))
    made = relang.borrow(own, related={"r": related}, transliterators=SAME["transliterators"])
    assert made.gains["borrowing"] > 10


def test_it_quotes_test_and_splits_the_gain(result):
    before, after = perplexities(result.baseline, result.model)
    assert f"test perplexity {before:.1f} to {after:.1f}" in str(result)
    left = 1 - result.gains / 100
    assert left["smoothing"] * left["borrowing"] == pytest.approx(left["total"]) == pytest.approx(after / before)
    assert result.gains["borrowing"] > 20


def test_without_test_it_quotes_an_estimate_that_was_not_fitted_on():
    dev = TEXTS["gl"][30:33]
    small = relang.borrow(TEXTS["gl"][:8], related=TEXTS["pt"][:30], dev=dev, tokenizer="whitespace")
    estimate = small.report["dev_perplexity"].iloc[-1]
    assert f"cross-validated perplexity {small.report['dev_perplexity'][0]:,.1f} to {estimate:,.1f}" in repr(small)
    assert "only 3 held-out" in str(small)
    assert estimate > perplexities(small.model, test=dev)[0]


def test_an_unrelated_language_is_left_out_with_a_reason(result):
    assert result.weights["<b>$fi$"] == 0 < result.weights["r"] < 1
    assert result.weights.sum() == pytest.approx(1)
    assert "held-out perplexity" in result.dropped["<b>$fi$"] in str(result)
    assert result.report["note"].str.startswith("left out").sum() == 1


def test_with_no_relative_the_result_is_the_better_smoothed_target():
    galician = TEXTS["gl"]
    alone = relang.borrow(galician[::2], related=TEXTS["fi"], test=galician[1::2])
    assert "no language" in repr(alone)
    assert alone.model.vocabulary == alone.baseline.vocabulary
    before, after = perplexities(alone.baseline, alone.model, test=galician[1::2])
    assert after < 0.95 * before


def test_result_shows_itself(result):
    assert "&lt;b&gt;" in result._repr_html_()
    assert "<b>" not in result._repr_html_()
    ax = result.plot(measure="oov_rate")
    ax.figure.canvas.draw()
    assert "<b>$fi$: transliterated" in [label.get_text() for label in ax.get_yticklabels()]


def test_a_pickle_has_the_notes_and_none_of_the_text():
    made = relang.borrow(TEXTS["gl"][:20], related=TEXTS["pt"][48:], dev=TEXTS["gl"][20:40])
    for data in (pickle.dumps(made.model), pickle.dumps(made)):
        assert not any(line.encode() in data for line in TEXTS["gl"][:40] if len(line) > 40)
    assert pickle.loads(data).notes == made.notes
    assert perplexities(pickle.loads(data)) == perplexities(made.model)


def test_the_notes_quote_the_table(result):
    dev = result.report.set_index("language")["dev_perplexity"]
    assert dev.iloc[0] == pytest.approx(perplexities(result.baseline, test=DEV)[0])
    for name in ("r", "<b>$fi$"):
        note = next(note for note in result.notes if note.startswith(repr(name)))
        assert f"held-out perplexity by {abs(dev[name] / dev.iloc[1] - 1):.1%}" in note


@pytest.mark.parametrize(("usual_saving", "helps"), [(3, True), (0, False)])
def test_one_line_neither_makes_a_gain_nor_hides_one(usual_saving, helps):
    saved = np.append(np.random.default_rng(0).normal(usual_saving, 1, 20), 500)
    before, after = (Outcome(3, (), {0: costs}, {0: np.full(21, 10)}, None, None, None) for costs in (saved, 0 * saved))
    assert beats(after, before) == helps


def test_a_language_in_keep_is_used_whatever_it_gives():
    texts = {"related": {"fi": TEXTS["fi"][:30]}, "transliterators": {"fi": relang.Transliterator()}}
    kept = relang.borrow(TARGET[:40], keep="fi", **texts)
    assert kept.weights["fi"] > 0
    assert kept.dropped == {}
    assert "as keep= asks" in str(kept)


def test_only_the_shortlist_is_tried():
    related = {code: text.splitlines()[48:] for code, text in udhr(["fi", "hu", "es", "tr"]).items()}
    made = relang.borrow(TEXTS["gl"][:30], related=related, shortlist=1)
    report = made.report.set_index("language")
    assert report["similarity"].idxmax() == "es"
    assert list(made.transliterators) == ["es"]
    assert list(report.index[report["step"] == "not tried"]) == list(made.dropped) == ["fi", "hu", "tr"]
    assert "Not tried" in str(made)
    assert len(made.plot().get_yticklabels()) == len(report) - 3


def test_translations_of_the_target_do_not_flatter_the_estimate():
    galician, portuguese = TEXTS["gl"], TEXTS["pt"]
    made = relang.borrow(galician[:48], related=portuguese[:48])
    before, after = perplexities(made.baseline, made.model, test=galician[52:])
    assert made.gains["total"] < 100 * (1 - after / before) + 10
    assert "seems to translate" in str(made)


def test_lines_of_dev_and_test_are_removed_from_a_donor():
    dev, test = [*DEV[:9], "Zzz yyy."], [*TEST[:9], "Xxx www."]
    clean = [line for line in SAME["related"]["r"] if line not in dev + test]
    options = {"dev": dev, "test": test, "transliterators": SAME["transliterators"], "new_words": "all"}
    made = relang.borrow(TARGET[:40], related={"r": [*clean, "zzz  YYY .", *test], "copy": dev}, **options)
    assert made.model.vocabulary.isdisjoint({"zzz", "xxx"})
    assert "'r' had 11 line(s) of dev or test" in str(made)
    assert "only lines of dev or test" in made.dropped["copy"]


def test_one_model_of_words_and_characters(tmp_path, monkeypatch):
    learn, calls = rewriting.learn_from_words, []
    monkeypatch.setattr(rewriting, "learn_from_words", lambda *texts, **rest: calls.append(1) or learn(*texts, **rest))
    test = TEXTS["gl"][30:48]
    both = relang.borrow(TEXTS["gl"][:30], related=TEXTS["pt"][48:], test=test, tokenizer="words+characters", order=5)
    both.model.save(tmp_path / "both.relang")
    mixed, characters = perplexities(relang.load(tmp_path / "both.relang"), both.model.character_model, test=test)
    assert mixed == pytest.approx(both.report["test_perplexity"].iloc[-1], rel=1e-4)
    assert mixed < characters
    assert both.model.word_model.borrowed_words
    assert len(calls) == 1


def test_settings_give_it_again_whatever_the_order_of_lines_and_without_test(result):
    related = {"r": RELATED[::-1], "<b>$fi$": TEXTS["fi"][::-1]}
    again = relang.borrow(TARGET[::-1], related=related, dev=DEV[::-1], **result.settings)
    assert again.model.perplexity(TEST) == result.model.perplexity(TEST)


def test_dev_is_never_counted():
    assert "zzz" not in relang.borrow(TARGET, dev=[*DEV, "zzz"], **SAME).model.vocabulary


def test_copies_of_a_line_stay_on_one_side():
    lines = TARGET + [line.upper().replace(".", " .") for line in TARGET]
    whole = TargetText.of(lines, get_tokenizer("words"), 0, "the target text")
    for train, held_out in [whole.hold_out(), *((fold.train, fold.held_out) for fold in whole.folds(5))]:
        assert len(train.lines) + len(held_out.lines) == len(lines)
        assert {tuple(whole.word_tokenizer(line)) for line in train.lines}.isdisjoint(
            tuple(whole.word_tokenizer(line)) for line in held_out.lines
        )
    twice = relang.borrow(TARGET * 2, **SAME)
    assert twice.weights["r"] > 0.3
    assert twice.baseline.perplexity(TEST) == pytest.approx(relang.train(TARGET * 2).perplexity(TEST))
    assert twice.model.vocabulary > twice.baseline.vocabulary


def test_a_held_out_word_is_not_leaked_through_the_dictionary():
    learned = relang.Transliterator({"vuz": "zzz", "zu": "de la"})
    target = TargetText.of([*TARGET, "zzz"], get_tokenizer("words"), 0, "the target text")
    splits = splits_of(target, target, target.word_tokenizer, 3, 0)
    text = rewrite(Donor.read("r", RELATED, target.word_tokenizer, None, False), splits, learned, 0, False).rewritten
    for fold in splits[:5]:
        words = text.encoded(target.word_tokenizer, fold).words
        assert ("zzz" in words) == ("zzz" in fold.train.lines) != ("vuz" in words)
        assert "zu" not in words


@pytest.mark.parametrize("tokenizer", ["characters", "subwords"])
def test_smaller_units(tokenizer, tmp_path):
    train, test = TEXTS["gl"][:25], TEXTS["gl"][50:]
    small = relang.borrow(train, related=TEXTS["pt"][:45], test=test, tokenizer=tokenizer)
    small.model.save(tmp_path / "model.arpa")
    loaded = relang.load(tmp_path / "model.arpa")
    assert_normalised(loaded, test)
    words, before, after = perplexities(relang.train(train), small.baseline, loaded, test=test)
    assert after < 0.9 * min(words, before)
    assert after == pytest.approx(small.report["test_perplexity"].iloc[-1], rel=1e-4)
    assert small.weights["related"] > 0.1


def test_a_subword_function_gets_text_that_was_rewritten_by_words():
    def pieces(line):
        return [piece for word in line.split() for piece in ("▁" + word[:2], word[2:]) if piece]

    made = relang.borrow(TARGET, related=RELATED[:400], dev=DEV, tokenizer=pieces, order=4)
    assert made.transliterators["related"]("zu") == "de la"
    assert made.model.tokenizer.function is made.baseline.tokenizer.function is pieces
    before, after = perplexities(made.baseline, made.model)
    assert after < 0.9 * before


def test_another_unit_is_tried_only_when_the_notes_are_read(monkeypatch):
    # Each word starts as the one before it ends, which only a model of characters can see.
    syllables = np.random.default_rng(0).choice(["ba", "de", "ki", "lo", "mu"], (60, 13))
    lines = [" ".join("".join(line[i : i + 4]) for i in range(0, 9, 2)) for line in syllables]
    with monkeypatch.context() as patch:
        patch.setattr(PieceBlender, "trial", lambda *args: pytest.fail("characters were tried"))
        words = relang.borrow(lines, related={})
        assert "no language" in repr(words)
    assert "tokenizer='characters' would do much better" in str(words)


def test_vocabulary_and_new_words():
    listed = {*lexicon()[:150], "el", "de", "la", ".", "nowhere"}
    closed = relang.borrow(TARGET, dev=DEV, vocabulary=iter(listed), **SAME)
    assert closed.model.vocabulary == closed.baseline.vocabulary == listed == set(closed.settings["vocabulary"])
    assert_normalised(closed.model)
    assert perplexities(relang.train(TARGET, **closed.baseline.settings)) == pytest.approx(
        perplexities(closed.baseline)
    )
    added = [relang.borrow(TARGET, dev=DEV, new_words=n, **SAME).model.borrowed_words for n in (0, 5, "all")]
    assert list(map(len, added[:2])) == [0, 5]
    assert set(added[2]) == relang.train(SAME["related"]["r"]).vocabulary - relang.train(TARGET).vocabulary


def test_the_vocabulary_of_both_units_is_that_of_the_words():
    model = relang.borrow(
        TARGET[:30], related={}, tokenizer="speech+characters", order=3, vocabulary=["el", "de"]
    ).model
    assert model.word_model.vocabulary == {"el", "de"}
    assert "." in model.character_model.vocabulary


def test_the_speller_keeps_no_trace_of_words_that_the_user_left_out():
    related = {"r": [*SAME["related"]["r"], "xywh"]}
    auto, limited = (
        relang.borrow(TARGET[:40], new_words=count, **SAME | {"related": related}).model for count in ("auto", 5)
    )
    assert "xywh" not in auto.vocabulary
    assert "x" in auto.speller.table.words
    assert "x" not in limited.speller.table.words


def test_a_character_model_on_a_given_alphabet():
    model = relang.borrow(TARGET[:30], tokenizer="characters", order=3, vocabulary=list("aeiould"), **SAME).model
    assert model.vocabulary == {*"aeiould", "<space>"}
    assert_normalised(model)


def test_by_default_words_that_do_not_look_like_the_target_are_not_added():
    foreign = [f"xyw{letter}{other}h" for letter in "fjqwz" for other in "cfjvwz"]
    related = [f"{line} {foreign[i % 30]}" if i < 60 else line for i, line in enumerate(SAME["related"]["r"])]
    model = relang.borrow(TARGET, dev=DEV, **SAME | {"related": {"r": related}}).model
    assert len(model.borrowed_words) > 30
    assert model.vocabulary.isdisjoint(foreign)


def test_selection_drops_sentences_of_another_domain():
    other = dict(zip(lexicon(), lexicon()[::-1], strict=True))
    junk = [" ".join(other.get(word, word) for word in line[:-1].split()) + "." for line in target_sentences(6000, 5)]
    own = [line for line in target_sentences(4000, 6) if line not in {*TARGET, *DEV}][:2000]
    pool = {"related": {"r": ["", *junk, *own]}}
    report = relang.borrow(TARGET, dev=DEV, **SAME | pool).report
    assert report.set_index("step")["sentences"]["selected"] in (2000, 4000)


def test_its_parts_are_not_saved_over_an_input(tmp_path):
    (path := tmp_path / "target.txt").write_text("\n".join(TARGET))
    made = relang.borrow(path, related={"r": RELATED[:100]}, dev=DEV)
    for part in (made.model, made.baseline, made.transliterators["r"]):
        with pytest.raises(relang.RelangError, match="input"):
            part.save(path)


def test_texts_that_are_rewritten_already():
    tokenizer = relang.train(TARGET).tokenizer
    related = encode([*SAME["related"]["r"], "xyz"], tokenizer)
    model = blend_texts(TARGET, [related], tokenizer)
    assert model.vocabulary > set(related.seen_words()) - {"el"}
    before, after = perplexities(relang.train(TARGET), model)
    assert after < 0.8 * before


@pytest.mark.parametrize(
    "options",
    [{"order": 1}, {"order": 10}, {"tokenizer": "whitespace"}, {"tokenizer": "speech"}, {"tokenizer": str.split}],
)
def test_other_settings(options):
    other = relang.borrow(TARGET[:50], dev=DEV[:20], **SAME, **options)
    before, after = perplexities(other.baseline, other.model)
    assert after < before
    assert_normalised(other.model)


@pytest.mark.parametrize(("text", "tokenizer"), [("a", "characters"), (".", "words"), ("<s> <unk> a\0b", "whitespace")])
def test_odd_texts_give_distributions(text, tokenizer):
    some = TARGET[:9]
    for target, related, dev in ((text, some, some), (some, text, some), (some, some, text)):
        assert_normalised(relang.borrow(target, related=related, dev=dev, tokenizer=tokenizer, order=3).model)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": ["x"]}, "keep= has 'x'"),
        ({"shortlist": "some"}, "shortlist"),
        ({"tokenizer": "subwords+characters"}, "words.characters"),
        ({"related": {"target": RELATED}}, "another"),
        ({"related": {"r": []}}, "'r' has no tokens"),
        ({"transliterators": {"x": relang.Transliterator()}}, "names among"),
        ({"order": 0}, "order"),
        ({"dev": None}, "too few"),
        ({"tokenizer": "letters"}, "characters"),
        ({"new_words": -1}, "new_words"),
        ({"new_words": 5, "vocabulary": ["el"]}, "leave it out"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(relang.RelangError, match=message):
        relang.borrow(TARGET[:5], **{"related": RELATED, "dev": DEV, **options})
