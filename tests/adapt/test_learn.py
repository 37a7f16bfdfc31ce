import numpy as np
import pytest
from adapt.invented_languages import CYRILLIC, IRREGULAR, lexicon, related_sentences, target_sentences, to_related

from relang import InputError, OptionError, Parallel, Transliterator, learn_transliterator
from relang.datasets import udhr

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
