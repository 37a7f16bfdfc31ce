import pickle
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from adapt.invented_languages import CYRILLIC, IRREGULAR, lexicon, related_sentences, target_sentences, to_related
from scipy import sparse

from relang import InputError, OptionError, Parallel, Transliterator, learn_transliterator
from relang.adapt.transliteration.learning import WordText, learn_from_words
from relang.adapt.transliteration.learning.alphabet import Alphabet
from relang.adapt.transliteration.learning.edit_model import EditModel
from relang.adapt.transliteration.learning.neighbours import Neighbours
from relang.adapt.transliteration.learning.units import Units
from relang.datasets import udhr
from relang.lm.tokens import encode
from relang.text import get_tokenizer, learn_tokenizer

TARGET, RELATED = target_sentences(300, 1), related_sentences(1000, 2)


@pytest.mark.parametrize("script", [{}, CYRILLIC])
def test_recovers_a_known_correspondence(script, tmp_path):
    learned = learn_transliterator(TARGET, related=[line.translate(script) for line in RELATED])
    assert {word: learned(word.translate(script)) for word in IRREGULAR} == IRREGULAR
    right = [learned(to_related(word).translate(script)) == word for word in lexicon()]
    assert np.mean(right) > 0.85
    assert learned("qoulouqa".translate(script)) == "koloka"  # Neither text has this word.
    learned.save(tmp_path / "rules.txt")
    assert Transliterator.load(tmp_path / "rules.txt") == learned


def test_real_text_across_scripts():
    texts = udhr(["hrv", "srp_cyrl"])
    learned = learn_transliterator(texts["hrv"], related=texts["srp_cyrl"])
    assert learned("Свако има право на живот, ручак и шуму.").endswith("ima pravo na život, ručak i šumu.")


def test_a_few_pages_teach_a_regular_ending_and_leave_names_alone():
    texts = udhr(["gl", "pt"])
    related = [*texts["pt"].splitlines(), *["Falou o Parlamento Europeu de novo."] * 20]
    learned = learn_transliterator(texts["gl"].splitlines()[:30], related=related)
    assert learned("situação, informação, canção") == "situación, información, canción"
    assert learned("Parlamento Europeu") == "Parlamento Europeu"
    assert learned("Canção de Conceição") == "Canción de Conceição"  # Neither text has this name.


def test_names_are_transcribed_into_another_script():
    related = [f"{line[:-1]} Kiruna.".translate(CYRILLIC).replace("K", "К") for line in RELATED[:300]]
    assert learn_transliterator(TARGET, related=related[:30] + related)("вуз Кируна") == "el Kiruna"


def test_rules_see_vowels_and_edges():
    def lenite(line):  # The related language has p, t and k where the target has f, z and h between vowels.
        return re.sub("(?<=[aeiou])[ptk](?=[aeiou])", lambda stop: "fzh"["ptk".index(stop[0])], line)

    learned = learn_transliterator(list(map(lenite, TARGET)), related=target_sentences(1000, 2))
    assert learned("tatuta kokoki") == "tazuza kohohi"
    assert len(learned.rules) < 10
    assert learned.explain("tatuta")["confidence"].between(0.8, 0.99).all()


def test_confidence_tells_right_entries_from_wrong():
    everything = learn_transliterator(TARGET[:60], related=RELATED, min_confidence=0)
    truth = {to_related(word): word for word in lexicon()}
    right = {word: everything.dictionary[word] == truth[word] for word in everything.confidence if word in truth}
    sure, doubtful = (
        [ok for word, ok in right.items() if (everything.confidence[word] >= 0.5) == side] for side in (1, 0)
    )
    assert np.mean(sure) > 0.9 > 0.3 > np.mean(doubtful)
    assert learn_transliterator(TARGET[:60], related=RELATED) == everything.confident(0.5)


def test_a_word_that_both_texts_have_stays_though_one_uses_it_far_more():
    related = [f"ya {line}" for line in RELATED]
    assert learn_transliterator([f"ya {line}" for line in TARGET[:8]] + TARGET, related=related)("ya") == "ya"


def test_settings_give_the_result_again_in_any_order_of_lines():
    options = {"word_list": iter([("vuz", "una")]), "rules": Transliterator(final={"xx": "y"}), "min_confidence": 0.1}
    learned = learn_transliterator(iter(TARGET), related=iter(RELATED), **options)
    again = learn_transliterator(TARGET[::-1], related=RELATED[::-1], **learned.settings)
    assert again == learned == pickle.loads(pickle.dumps(learned))
    assert "<td>vuz</td>" in learned._repr_html_()


def test_the_learned_orthographies_are_saved():
    texts = udhr(["tr", "azj_latn"])
    learn_transliterator(texts["tr"], related=texts["azj_latn"], word_list={"ışıq": "ışık", "üçün": "için"}).save(
        "t.txt"
    )
    assert Transliterator.load("t.txt")("Işıq Üçün ÜÇÜN") == "Işık İçin İÇİN"


@pytest.mark.parametrize(
    "codes", [("pes_1", "arb"), ("tgk", "pes_1"), ("quc", "cak"), ("amh", "tir"), ("ell_monotonic", "bul")]
)
def test_what_is_learned_in_any_script_loads_again(codes):
    target, related = udhr(codes).values()
    learned = learn_transliterator(target, related=related, min_confidence=0)
    learned.save("rules.txt")
    assert Transliterator.load("rules.txt") == learned
    assert codes[1] != "bul" or not re.search("[а-я]", learned(related))  # No letter is left in another script.


def test_a_joiner_gets_no_rule_of_its_own():
    related = [line.translate(str.maketrans("aeiou", "ابتثج")).replace("اl", "ا\u200cب") for line in RELATED[:200]]
    assert "\u200c" not in [rule.source for rule in learn_transliterator(TARGET, related=related).rules]


@pytest.mark.parametrize(("ours", "theirs"), [("8", "8"), ("0", "w"), ("w", "+"), ("u:", "7")])
def test_digits_and_signs_are_letters_of_rules_and_entries(ours, theirs):
    swahili = udhr(["swh"])["swh"].lower()
    learned = learn_transliterator(swahili.replace("w", ours).replace("k", "c"), related=swahili.replace("w", theirs))
    learned.save("rules.txt")
    assert "format: 3" in Path("rules.txt").read_text(encoding="utf-8")
    for rules in (learned, learned.rules_only(), Transliterator.load("rules.txt").rules_only()):
        assert rules(f"k{theirs}a kuk{theirs}i, k5a 1978") == f"c{ours}a cuc{ours}i, k5a 1978"


def test_a_learned_tokenizer_gives_its_orthography_to_both_texts():
    turkish = learn_tokenizer("ışık kapı")
    rules = learn_transliterator("la casa", related="a casa", tokenizer=turkish).rule_set
    assert rules.reading.orthography == rules.writing.orthography == turkish.orthography


def test_unspaced_chinese_is_rewritten_by_character():
    simplified = udhr(["cmn_hans"])["cmn_hans"]
    traditional = simplified.translate(str.maketrans("权会国", "權會國"))
    assert learn_transliterator(simplified, related=traditional)("人人有權，國會") == "人人有权，国会"


def test_punctuation_that_the_target_lacks_gets_its_own():
    words = get_tokenizer("words")
    texts = encode(TARGET, words), encode([line.replace(".", "।") for line in RELATED], words)
    assert learn_from_words(*(WordText.of(text, words) for text in texts), seed=0, progress=False)[1] == {"।": "."}


def test_the_edit_model_against_enumeration():
    related, target = ["kasa", "ok", "a"], ["casa", "oc", "xkca", "s"]
    alphabet = Alphabet(related, target)
    model, letters = EditModel(alphabet, alphabet.encode(related)), alphabet.encode(target)
    model.train(np.array([0, 1] * 3), letters[np.array([0, 1] * 3)], np.ones(6))

    def best(positions, rest, first):
        """Over every way to share out the letters: a position replaces or deletes, inserts, and then stops."""
        if not positions:
            return -np.inf if rest else 0
        left, right = model._left[positions[0]], model._right[positions[0]]
        replace, insert = np.minimum(model._by_left[left] + model._by_right[right], 0), model._insertions[right]
        starts = [(0, 0)] if first else [(0, replace[0]), *((1, replace[letter]) for letter in rest[:1])]
        return max(
            cost + insert[rest[used:end]].sum() + insert[0] + best(positions[1:], rest[end:], False)
            for used, cost in starts
            for end in range(used, len(rest) + 1)
        )

    rows, columns = np.divmod(np.arange(12), 4)
    places = [list(range(start, end)) for start, end in pairwise(model.words.bounds)]
    expected = [
        best(places[row], list(letters)[column][1:].tolist(), True) for row, column in zip(rows, columns, strict=True)
    ]
    assert model.align(rows, letters[columns]).log_probs == pytest.approx(expected, rel=1e-5)


def test_a_table_of_fits_has_the_fit_of_each_pair():
    words = get_tokenizer("words")
    target, related = (Units.with_pairs(WordText.of(encode(text[:40], words), words), 0) for text in (TARGET, RELATED))
    neighbours = Neighbours(target, related, np.arange(target.words))
    translations = np.random.default_rng(0).random((related.words, len(target)))
    neighbours.translate(sparse.csr_array(translations * (translations > 0.97)))
    rows, columns = np.indices((20, 30)).reshape(2, -1)
    table = np.vstack(list(neighbours.tables([np.arange(5), np.arange(5, 20)], np.arange(30))))
    assert table.ravel() == pytest.approx(neighbours.fit(rows, columns))


def test_elided_words_are_split():
    related = [line.replace("vuz ", "vuz'") for line in RELATED]
    assert learn_transliterator(TARGET, related=related)(f"Vuz'{to_related(lexicon()[1])}") == f"El {lexicon()[1]}"


def test_what_the_user_gives_is_kept(tmp_path):
    (tmp_path / "words.csv").write_text("# mine\nVuz;nunca\nvuz\tuna\n\nxyz -> a b c\n")
    seed = Transliterator({"zu": "por"}, final={"xx": "y"}, source="r", target="t")
    learned = learn_transliterator(TARGET, related=RELATED, rules=seed, word_list=tmp_path / "words.csv")
    assert learned("zu vuz xyz qaxx") == "por una a b c kay"
    assert learned.source == "r"


def test_a_word_list_alone_teaches_letter_rules():
    pairs = [(f"{stem}w", f"{stem}f") for stem in ("abab", "cdcd", "efef", "ghgh", "ijij")]
    assert learn_transliterator(["x y"], related=["x y"], word_list=pairs)("zzzw") == "zzzf"


def test_a_third_language_tells_false_friends_apart(tmp_path):
    english = ["the cat sleeps", "the dog sleeps", "the cat runs", "the dog runs"] * 5
    target = [line.replace("cat", "mira").replace("dog", "tolo") for line in english]
    related = [line.replace("cat", "tolo").replace("dog", "mira") for line in english]
    assert learn_transliterator(target, related=related)("tolo") == "tolo"
    parallel = (Parallel(["", *english], ["x", *target]), Parallel(english[::-1], related[::-1]))
    assert learn_transliterator(target, related=related, parallel=parallel)("tolo mira") == "mira tolo"
    path = tmp_path / "related.txt"
    path.write_text("\n".join(related[::-1]), encoding="utf-16")
    from_file = (parallel[0], Parallel(english[::-1], path))
    learned = learn_transliterator(target, related=related, parallel=from_file, encoding="utf-16")
    assert learned("tolo mira") == "mira tolo"


@pytest.mark.parametrize("text", ["a", ". , 1", "<s> <unk> a\0b", "日本語", "x" * 70_000, "İı ß ǅ a\u200d"])
def test_odd_texts_give_rules_that_load_again(text, tmp_path):
    for target, related in ((text, RELATED[:20]), (TARGET[:20], text), (text, text)):
        learned = learn_transliterator(target, related=related, tokenizer="whitespace")
        learned.save(tmp_path / "rules.txt")
        assert Transliterator.load(tmp_path / "rules.txt") == learned


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"related": []}, InputError, "related text has no tokens"),
        ({"tokenizer": "letters"}, OptionError, "words are needed"),
        ({"min_confidence": 2}, OptionError, "from 0 to 1"),
        ({"rules": "rules.txt"}, OptionError, "Transliterator"),
        ({"word_list": "words.txt"}, InputError, "Path"),
        ({"word_list": [("a", "b"), ("c",)]}, InputError, "entry 2"),
        ({"parallel": Parallel(["a"], ["b"])}, OptionError, "parallel= must be"),
        ({"parallel": (Parallel([], []), Parallel(["a"], ["b"]))}, InputError, "no tokens"),
    ],
)
def test_bad_arguments(options, error, message):
    with pytest.raises(error, match=message):
        learn_transliterator(TARGET, **{"related": RELATED, **options})
