import io
import json
from pathlib import Path

import pandas as pd
import pytest

import relang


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


def test_a_table_of_languages_marks_the_picture_and_finds_them_in_glottolog(run, texts):
    rows = ["name,family,glottocode", "es,Románica,aaaa1234", "pt,románica,bbbb1234", "de,G,cccc1234", "nl,G,dddd1234"]
    Path("known.csv").write_text("\n".join([*rows, "gl,Románica,"]), encoding="utf-16")
    Path("glottolog.nwk").write_text("(('A [aaaa1234]','B [bbbb1234]'),('C [cccc1234]','D [dddd1234]'));")
    command = "cluster --udhr es,pt,gl,de,nl --languages known.csv --encoding utf-16"
    (row,) = json.loads(run(f"{command} --reference glottolog.nwk --format json"))
    assert (row["quartet_distance"], row["leaves"]) == (0, 4)
    newick = run(f"{command} --midpoint --wedges --layout circular --plot tree.svg --format newick")
    assert newick == relang.cluster(texts).rooted(midpoint=True).newick() + "\n"
    assert "Románica (3)" in Path("tree.svg").read_text(encoding="utf-8")
