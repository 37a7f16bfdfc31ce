import json
from pathlib import Path

import pytest

import relang


def test_train_score_and_mix(run, texts):
    assert "kneser-ney" in run("train -o es.arpa.gz --order 2", stdin=texts["es"])
    run("train pt -o pt.arpa")
    models = [relang.train(texts["es"], 2), relang.train(texts["pt"])]
    (row,) = json.loads(run("perplexity es.arpa.gz --format json gl"))
    assert row["perplexity"] == pytest.approx(models[0].perplexity(texts["gl"]), rel=1e-5)
    weights = [row["weight"] for row in json.loads(run("interpolate es.arpa.gz pt.arpa --dev gl -o mix --format json"))]
    assert weights == pytest.approx(relang.interpolate(models, dev=texts["gl"]).weights.tolist(), abs=1e-4)
    assert [line.split()[0] for line in run("perplexity mix gl --compare pt.arpa").splitlines()[1:]] == [
        "mix",
        "pt.arpa",
    ]
    assert run("perplexity mix --by sentence --format tsv", stdin="=1+1").splitlines()[1].startswith("'=1+1\t-")


def test_the_recipe_of_a_speech_engineer(run, texts):
    run("train es -o cut.arpa --max-words 200 --min-count 1,1,2 --tokenizer speech")
    cut = relang.train(texts["es"], max_words=200, min_count=(1, 1, 2), tokenizer="speech")
    assert relang.load("cut.arpa").ngrams.equals(cut.ngrams)
    run("train pt -o pt.relang --tokenizer speech")
    Path("words.txt").write_text("<eps> 0\nde 1\nderecho 2\ndireito 3\n#0 4\n")
    run("interpolate cut.arpa pt.relang --dev gl --vocabulary words.txt -o three.arpa")
    assert relang.load("three.arpa").vocabulary == {"de", "derecho", "direito"}
    (row,) = json.loads(run("prune cut.arpa --max-ngrams 400 -o small.arpa.gz --format json"))
    assert 350 < row["ngrams"] <= 400
    run("convert small.arpa.gz -o small.relang")
    small = relang.load("small.relang")
    assert small.perplexity(texts["gl"]) == pytest.approx(cut.prune(400).perplexity(texts["gl"]), rel=1e-3)
    assert run("sample small.relang -n 3 --seed 5").splitlines() == small.sample(3, seed=5)
    rows = json.loads(run("predict small.relang --format json --prefix d -n 2", "Toda persona tiene"))
    assert [row["token"] for row in rows] == small.predict("Toda persona tiene", 2, prefix="d")["token"].tolist()


def test_comparing_uses_the_librarys_measure(run, texts):
    models = {"w.arpa": relang.train(texts["es"]), "c.arpa": relang.train(texts["es"], tokenizer="characters")}
    run("train es -o w.arpa")
    run("train es -o c.arpa --tokenizer characters")
    rows = json.loads(run("perplexity w.arpa gl --compare c.arpa --dev pt --format json"))
    expected = relang.compare(models, texts["gl"], dev=texts["pt"])["bits_per_character"].tolist()
    assert [row["bits_per_character"] for row in rows] == pytest.approx(expected, rel=1e-4)


def test_comparing_can_spell_from_a_text(run, texts):
    run("train es -o cut.arpa --max-words 20")
    run("train es -o all.arpa")
    plain, spelled = (
        json.loads(run(f"perplexity cut.arpa gl --compare all.arpa --format json {option}"))[0]["perplexity"]
        for option in ("", "--spelling es")
    )
    expected = relang.compare({"cut": relang.load("cut.arpa")}, texts["gl"], spelling=texts["es"])["perplexity"]["cut"]
    assert spelled == pytest.approx(expected)
    assert spelled < plain


def test_comparing_with_a_baseline_and_by_sentence(run, texts):
    run("train es -o es.arpa")
    run("train pt -o pt.arpa")
    models = {name: relang.load(name) for name in ("es.arpa", "pt.arpa")}
    rows = json.loads(run("perplexity es.arpa gl --baseline pt.arpa --seed 3 --format json"))
    expected = relang.compare(models, texts["gl"], baseline="pt.arpa", seed=3)
    assert [row["gain_low"] for row in rows] == pytest.approx(expected["gain_low"].tolist())
    rows = json.loads(run("perplexity es.arpa gl --compare pt.arpa --by sentence --format json"))
    expected = relang.compare(models, texts["gl"], by="sentence")
    assert [row["pt.arpa"] for row in rows] == pytest.approx(expected["pt.arpa"].tolist())
    assert "--by sentence" in run("perplexity es.arpa gl --compare pt.arpa --by token", status=1)


def test_words_and_characters_from_the_shell(run, texts):
    run("train es -o words.arpa")
    run("train es -o characters.relang --tokenizer characters --order 3")
    run("interpolate words.arpa characters.relang --dev gl -o both.relang")
    run("convert both.relang -o copy.relang")
    assert 0 < relang.load("copy.relang").word_weight == relang.load("both.relang").word_weight < 1
    run("convert both.relang -o part.arpa --part words")
    assert relang.load("part.arpa").score("a casa") == pytest.approx(relang.load("words.arpa").score("a casa"))
    run("convert both.relang -o decoder.arpa --part characters --space |")
    assert "\td e |\n" in Path("decoder.arpa").read_text(encoding="utf-8")


def test_export(run):
    run("train -o m.arpa", stdin="la casa\nla mesa\nla casa")
    run("export m.arpa -o words.txt --format words --max-words 2")
    assert Path("words.txt").read_text() == "la\ncasa\n"
    run("export m.arpa -o main.combined --locale es")
    assert Path("main.combined").read_text().startswith("dictionary=main:es,locale=es,")
    Path("vocab.json").write_text(json.dumps({label: i for i, label in enumerate(["<pad>", "|", *"LACS"])}))
    assert run("export m.arpa -o lexicon.txt --format lexicon --labels vocab.json").split() == ["words", "2"]
    assert Path("lexicon.txt").read_text() == "la\tL A |\ncasa\tC A S A |\n"
    assert "--format" in run("export m.arpa -o list.txt", status=1)
