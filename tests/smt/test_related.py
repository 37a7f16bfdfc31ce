import pytest
from smt.toy_languages import NOUNS, RARE_NOUNS, parallel, relative

import relang

OWN, DEV, RELATED = parallel(200, 0), parallel(30, 1), {"pt": relative(400, 2)}
RULES = relang.Transliterator(general={"j": "x", "lh": "ll"})
SENTENCE = ["The old window hides the church."]


def train(**options):
    return relang.smt.train(OWN, related=RELATED, **{"transliterate": RULES, "beam": 10, "rounds": 0, **options})


@pytest.mark.parametrize("combine", ["interpolate", "fill-up", "concatenate"])
@pytest.mark.parametrize("dev", [None, DEV])
def test_related_pairs_supply_words_that_the_target_lacks(combine, dev):
    assert train(combine=combine, dev=dev).translate(SENTENCE) == ["A xanela vella agocha a igrexa."]


def test_untransliterated_words_come_as_they_are_but_the_targets_own_win_after_tuning():
    system = train(transliterate=False, dev=parallel(100, 1), rounds=3)
    assert system.translate(["The door hides the church."]) == ["A porta agocha a igreja."]
    output = " ".join(system.translate(parallel(100, 3).source))
    assert output.count("ella") > 5 * output.count("elha")


def test_by_default_the_transliteration_is_learned_and_the_gain_is_significant(system):
    helped = train(transliterate=True, dev=DEV, rounds=1)
    assert helped.transliterators["pt"]("vermelha") == "vermella"
    test = parallel(60, 3, NOUNS | RARE_NOUNS)
    scores = relang.smt.compare({"alone": system, "helped": helped}, test, samples=200).loc["helped"]
    assert scores["chrf_gain"] > 0
    assert scores["chrf_p"] < 0.05


@pytest.mark.parametrize("tokenizer", ["words", "whitespace", str.split])
def test_the_smallest_corpora_work(tokenizer):
    own, related = relang.Parallel(["yes", "no"], ["si", "non"]), relang.Parallel(["yes", "1 ."], ["sim", "1 ."])
    assert relang.smt.train(own, dev=own, related={"pt": related}, tokenizer=tokenizer).translate(["no"]) == ["non"]


def test_select_keeps_the_pairs_most_like_the_target():
    pairs = [*relative(50, 4), *((f"shares fell {'very ' * n}fast", f"ações {'muito ' * n}caem") for n in range(30))]
    related = {"pt": relang.Parallel(*zip(*pairs, strict=True))}
    system = relang.smt.train(OWN, related=related, transliterate={"pt": RULES}, select=20)
    assert system.corpora["used"].to_dict() == {"target": 200, "pt": 20}
    assert system.phrases("shares fell").empty


def test_a_borrowed_model_is_taken_as_it_comes():
    result = relang.borrow(OWN.target, related={"pt": RELATED["pt"].target}, dev=DEV.target)
    system = train(lm=result)
    assert system.lm is result.model
    assert system.translate(["The red house hides the door."]) == ["A casa vermella agocha a porta."]
