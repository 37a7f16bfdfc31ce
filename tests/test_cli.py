import io
import json
import os
import resource
import subprocess
import sys
import unicodedata
from pathlib import Path

import pandas as pd
import pytest

import relang
from relang.cli import main


@pytest.fixture(autouse=True)
def texts(_isolated):
    texts = relang.datasets.udhr(["es", "pt", "gl", "de", "nl"])
    Path("odd dir [é]").mkdir()
    for code, text in texts.items():
        Path(code).write_text(text, encoding="utf-8")
        Path(f"odd dir [é]/{code}.txt").write_text(text, encoding="utf-8")
    return texts


@pytest.fixture
def run(capsys, monkeypatch):
    def run(command, *more, stdin="", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            found = main([*command.split(), *more])
        except SystemExit as ended:
            found = ended.code
        out, err = capsys.readouterr()
        assert found == status, err
        return err if status else out

    return run


def process(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    return subprocess.Popen([sys.executable, "-m", "relang", *arguments], **pipes | options)


def test_cluster(run, texts):
    expected = relang.cluster(texts)
    assert run("cluster --plot tree.png", "odd dir [é]") == f"{expected}\n"
    assert Path("tree.png").read_bytes().startswith(b"\x89PNG")
    assert run("cluster gl --format newick es --udhr pt,de,nl") == expected.newick() + "\n"
    assert json.loads(run("cluster es pt gl de nl --format json"))["distances"] == expected.distances.to_dict()
    Path("de").write_bytes(texts["de"].encode("utf-16"))
    table = pd.read_csv(io.StringIO(run("cluster es pt gl de nl --format tsv --encoding de=utf-16")), sep="\t")
    assert table["de"].tolist() == pytest.approx(expected.distances["de"].tolist())


def test_cluster_for_a_paper(run, texts):
    Path("es").rename("K'iche'")
    texts = {"K'iche'": texts.pop("es")} | texts
    expected, files = relang.cluster(texts, bootstrap=5).rooted("de").collapsed(60), " ".join(texts)
    options = "--bootstrap 5 --outgroup de --collapse 60 --plain-names"
    assert run(f"cluster {files} {options} -o tree.nwk --format newick") == Path("tree.nwk").read_text()
    assert Path("tree.nwk").read_text() == expected.newick(plain_names=True) + "\n"
    rows = json.loads(run(f"cluster {files} --families --format json"))
    assert {row["text"]: row["family"] for row in rows} == expected.families.to_dict()
    Path("known.csv").write_text("name,family\nK'iche',A\npt,A\ngl,B\nde,B\nnl,B\n")
    (row,) = json.loads(run(f"cluster {files} --reference known.csv --format json"))
    assert row["clades_found"] < row["clades"] and "A" in row["missed"]
    rows = json.loads(run(f"cluster {files} --explain gl pt --format json"))
    assert [row["word"] for row in rows] == expected.explain("gl", "pt").words["word"].tolist()
    assert "Galician" in run("cluster --udhr glg,spa,nld --full-names")


def test_cluster_a_word_list(run):
    rows = ["hand,hant,hɑnt,mano,mɐ̃w", "water,vasɐ,ʋaːtər,aɣwa,aɡwɐ", "stone,ʃtaɪn,steːn,pjeðɾa,pɛðɾɐ"]
    Path("words.csv").write_text("\n".join(["English,de,nl,es,pt", *rows]), encoding="utf-8")
    expected = relang.cluster(relang.Wordlist(Path("words.csv"), concept="English")).newick()
    assert run("cluster --wordlist words.csv --column concept=English --format newick") == expected + "\n"


def test_nearest(run, texts):
    lines = [max(texts[code].splitlines(), key=len) for code in ("nl", "gl")]
    rows = json.loads(run("nearest --per-line --exclude glg --format json", stdin="\n".join(lines)))
    assert [row["line"] for row in rows] == [0, 1] and rows[0]["code"] == "nld" and rows[1]["code"] != "glg"
    rows = json.loads(run("nearest -n 1 --format json --among", "odd dir [é]", stdin=texts["nl"][:2000]))
    assert [row["code"] for row in rows] == ["nl"]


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


def test_a_kenlm_binary_that_cannot_be_built_is_refused_before_the_work(texts, monkeypatch, capsys):
    monkeypatch.setattr("relang.lm.formats.kenlm_writer.find_program", lambda name: None)
    monkeypatch.setattr("relang.borrow", lambda *args, **options: pytest.fail("the work began"))
    assert main(["borrow", "gl", "--related", "pt", "-o", "gl.klm"]) == 1
    assert "without KenLM's build_binary" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "order"),
    [("-o m.klm --tokenizer characters", 6), ("-o m.klm", None), ("-o m.arpa --tokenizer characters", None)],
)
def test_borrow_keeps_to_an_order_that_kenlm_loads(run, monkeypatch, options, order):
    def borrow(*args, order=None, **others):
        raise relang.InputError(f"order {order}")

    monkeypatch.setattr("relang.lm.formats.kenlm_writer.find_program", Path)
    monkeypatch.setattr("relang.borrow", borrow)
    assert f"order {order}" in run(f"borrow gl --related pt {options}", status=1)


def test_workers_give_the_same_model(run, texts):
    run("train es pt gl -o shared.arpa --workers 2")
    expected = relang.train([Path("es"), Path("pt"), Path("gl")]).perplexity(texts["nl"])
    assert relang.load("shared.arpa").perplexity(texts["nl"]) == pytest.approx(expected, rel=1e-4)


def test_select(run, texts):
    expected = relang.select(texts["gl"], pool=[Path("de"), Path("pt")], n=5).sentences
    assert run("select de pt --target gl -n 5 --plot scores.svg").splitlines() == expected
    rows = json.loads(run("select de pt --target gl -n 5 -o picked --format json"))
    assert Path("picked").read_text(encoding="utf-8").splitlines() == expected
    assert {row["origin"] for row in rows} == {"pt"}


def test_transliterate(run, texts):
    assert run("transliterate --builtin it es", stdin="Però\n\nSpagna") == "Pero\n\nEspaña\n"
    learned = run("transliterate --learn es --save-rules rules", stdin=texts["pt"])
    run("transliterate --rules rules pt -o out")
    assert Path("out").read_text(encoding="utf-8") == learned and "derecho" in learned


def test_borrow(run):
    report = json.loads(run("borrow gl --related spanish=es -o gl.arpa --plot report.pdf --format json"))
    assert "spanish" in {row["language"] for row in report}
    assert "persoa" in relang.load("gl.arpa").vocabulary
    run("borrow gl --related es --save-rules es=rules.txt --new-words 0 -o own.arpa")
    assert relang.load("own.arpa").vocabulary == relang.train(Path("gl")).vocabulary
    run("borrow gl --related es --rules es=rules.txt --tokenizer characters --order 4 -o letters.arpa")
    assert relang.load("letters.arpa").tokenizer.name == "characters"


def test_translate(run, capsys):
    Path("a.en").write_text("yes\nno\nalone\n")
    Path("a.es").write_text("sí\nno\n\n", encoding="utf-8")
    assert main(["translate", "--train", "a.en", "a.es", "--save", "system.zip", "--quiet"]) == 0
    out, err = capsys.readouterr()
    assert not out and "target 2; left out: 0 too long, 1 with a blank side" in err
    assert run("translate --system system.zip", stdin="yes\n\nno") == "sí\n\nno\n"


def test_backends(run):
    assert [row["backend"] for row in json.loads(run("backends --format json"))] == ["srilm", "kenlm", "builtin"]


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("", 2, "COMMAND"),
        ("train es", 2, "--output"),
        ("train absent -o absent/lm", 1, "there is no folder"),
        ("train absent -o lm", 1, "cannot read absent"),
        ("train es -o lm --order 11", 1, "--order 11 is not allowed"),
        ("train latin -o lm", 1, "--encoding cp1252"),
        ("train es -o lm --min-count 1-2", 2, "1,2,2"),
        ("train -o lm", 1, "no tokens"),
        ("perplexity es es", 1, "not an ARPA file"),
        ("select es --target pt", 1, "--fraction"),
        ("cluster es pt --plot tree.doc", 1, ".png"),
        ("transliterate es", 1, "--rules"),
    ],
)
def test_a_mistake_is_one_line(run, command, status, message):
    Path("latin").write_bytes(b"a\xf1o")
    (line,) = run(command, status=status).splitlines()
    assert line.startswith("relang: error: ") and message in line


def test_an_ascii_locale_and_a_file_as_people_save_it(texts):
    messy = "\ufeff" + unicodedata.normalize("NFD", texts["gl"]).replace("\n", "\r\n\r\n").rstrip()
    Path("odd dir [é]/gl.txt").unlink()
    Path("odd dir [é]/galego ñ.txt").write_bytes(messy.encode())
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    out, _ = process("cluster", "odd dir [é]", "--format", "newick", env=ascii_only).communicate()
    texts["galego ñ"] = texts.pop("gl")
    assert out.decode() == relang.cluster(texts).newick() + "\n"


def test_a_closed_pipe_is_quiet(texts):
    Path("long").write_text(texts["pt"] * 50, encoding="utf-8")
    with process("transliterate", "--builtin", "pt", "es", "long") as child:
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)


def test_a_disk_that_fills_keeps_the_old_file():
    Path("lm").write_text("old")
    before = sorted(Path().iterdir())
    child = process(
        "train",
        "es",
        "-qo",
        "lm",
        "--backend=builtin",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)),
    )
    assert child.communicate()[1].startswith(b"relang: error: cannot write lm") and child.returncode == 1
    assert Path("lm").read_text() == "old" and sorted(Path().iterdir()) == before
