import json
import zipfile
from pathlib import Path

import pytest
from smt.toy_languages import parallel, relative

import relang
from relang import InputError, OptionError, OutputError, Parallel

# Format 1 as its description gives it, which every later release must still open.
FORMAT_1 = {
    "system.json": json.dumps(
        {
            "format": 1,
            "tokenizer": "words",
            "lm_tokenizer": "words",
            "weights": dict.fromkeys(
                [
                    "inverse_phrase",
                    "inverse_lexical",
                    "direct_phrase",
                    "direct_lexical",
                    "words",
                    "phrases",
                    "unknown",
                    "monotone_previous",
                    "swap_previous",
                    "discontinuous_previous",
                    "monotone_next",
                    "swap_next",
                    "discontinuous_next",
                    "distortion",
                    "language_model",
                ],
                0.1,
            )
            | {"unknown": -3},
            "limits": {"beam": 10, "distortion_limit": 6},
            "settings": {},
            "surface": {"forms": {"onu": "ONU"}, "after": {}, "joins": {}, "capitals": True},
        }
    ),
    "phrase-table": "the un ||| la onu ||| 1 1 0.9 1 ||| 0-0 1-1\nthe un ||| el un ||| 1 1 0.1 1 ||| 0-0 1-1\n",
    "reordering-table": "the un ||| la onu ||| .8 .1 .1 .8 .1 .1\nthe un ||| el un ||| .8 .1 .1 .8 .1 .1\n",
    "model.arpa": "\\data\\\nngram 1=3\n\n\\1-grams:\n-0.3\t<unk>\n-99\t<s>\n-0.3\t</s>\n\n\\end\\\n",
}


def write_zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def test_a_loaded_system_gives_the_same_lists(tmp_path):
    system = relang.smt.train(
        parallel(60, 0), dev=parallel(20, 1), related={"pt": relative(60, 2)}, transliterate=False, rounds=1, beam=10
    )
    system.save(tmp_path / "system.zip")
    with zipfile.ZipFile(tmp_path / "system.zip") as archive:
        archive.extractall(tmp_path / "unpacked")
    sources = relative(20, 3).source
    for loaded in (relang.smt.load(tmp_path / name) for name in ("system.zip", "unpacked")):
        assert loaded.translate(sources) == system.translate(sources)
        assert loaded.nbest(sources, 3)["score"].tolist() == pytest.approx(system.nbest(sources, 3)["score"], abs=1e-4)
        assert (loaded.settings, loaded.dev_bleu) == (system.settings, system.dev_bleu)
        assert loaded.corpora.equals(system.corpora)


def test_awkward_tokens_and_a_function_as_tokenizer(tmp_path):
    def tokenizer(line):
        return line.split("_")

    targets = ["|||", "<s>", "a b", "<esc:41>", "x\u2028y", '"', "\0"]
    sources = list(reversed(targets))
    system = relang.smt.train(Parallel(sources, targets), tokenizer=tokenizer)
    system.save(tmp_path / "system.zip")
    assert relang.smt.load(tmp_path / "system.zip", tokenizer=tokenizer).translate(sources) == system.translate(sources)
    with pytest.raises(OptionError, match="pass the same one"):
        relang.smt.load(tmp_path / "system.zip")


@pytest.mark.parametrize("resave", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n"])
def test_format_1_opens(tmp_path, resave):
    path = write_zip(tmp_path / "old.zip", {name: resave(text) for name, text in FORMAT_1.items()})
    assert relang.smt.load(path).translate(["The UN."]) == ["La ONU."]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("system.json", '"format": 1', '"format": 3', "upgrade relang"),
        ("system.json", '"distortion"', '"other"', "damaged"),
        ("system.json", "0.1", "NaN", "damaged"),
        ("system.json", "{", "[", "damaged"),
        ("phrase-table", "0.9", "0", "above 0"),
        ("phrase-table", "0.9", "0,9", "every line"),
        ("phrase-table", " ||| la onu", "", "every line"),
        ("phrase-table", " la onu", "", "every line"),
        ("phrase-table", "0.9 1", "0.9", "4 scores"),
        ("reordering-table", "el un", "el uno", "same pairs"),
        ("reordering-table", "un ||| el un", "||| un el un", "same pairs"),
    ],
)
def test_damage_is_named(tmp_path, name, old, new, message):
    with pytest.raises(InputError, match=message):
        relang.smt.load(write_zip(tmp_path / "bad.zip", FORMAT_1 | {name: FORMAT_1[name].replace(old, new)}))


def test_tables_may_have_blank_lines_and_crlf(tmp_path):
    saved = {name: FORMAT_1[name].replace("\n", "\r\n\r\n") for name in ("phrase-table", "reordering-table")}
    system = relang.smt.load(write_zip(tmp_path / "saved.zip", FORMAT_1 | saved))
    assert system.phrases("the un")["direct_phrase"].tolist() == pytest.approx([0.9, 0.1])


def test_other_files_are_refused(tmp_path):
    (tmp_path / "cut.zip").write_bytes(write_zip(tmp_path / "whole.zip", FORMAT_1).read_bytes()[:300])
    for path in (tmp_path / "cut.zip", tmp_path / "missing.zip", write_zip(tmp_path / "other.zip", {"a": "b"})):
        with pytest.raises(InputError, match="cannot read"):
            relang.smt.load(path)


def test_a_failed_save_leaves_the_old_file(system, tmp_path, monkeypatch):
    def disk_full(*arguments):
        raise OSError("No space left on device")

    (tmp_path / "system.zip").write_text("old")
    monkeypatch.setattr(zipfile.ZipFile, "write", disk_full)
    with pytest.raises(OutputError, match="No space"):
        system.save(tmp_path / "system.zip")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


RELEASED = Path(__file__).parents[1] / "released" / "systems"


@pytest.mark.parametrize("name", ["words", "related", "whitespace", "function"])
def test_a_system_that_release_0_1_wrote_translates_as_it_did_also_when_saved_again(name):
    recorded = json.loads((RELEASED / "expected.json").read_text(encoding="utf-8"))
    sources, expected = recorded["sources"], recorded["systems"][name]
    options = {"tokenizer": str.split} if name == "function" else {}
    old = relang.smt.load(RELEASED / f"{name}.zip", **options)
    old.save("again.zip")
    for system in (old, relang.smt.load("again.zip", **options)):
        assert system.translate(sources) == expected["translations"]
        assert system.nbest(sources, 1)["score"].tolist() == pytest.approx(expected["scores"], abs=2e-4)
        assert system.corpora["used"].to_dict() == expected["settings"]["pairs"]
        assert system.dev_bleu == expected["settings"].get("dev_bleu", [])
        assert system.version == "0.1.0"


@pytest.mark.parametrize("name", ["words", "subwords", "related"])
def test_a_system_that_release_0_2_wrote_translates_as_it_did(name):
    folder = RELEASED.with_name("systems-format-2")
    recorded = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    system = relang.smt.load(folder / f"{name}.zip")
    best = system.nbest(recorded["sources"], 1)
    assert best["translation"].tolist() == recorded["systems"][name]["translations"]
    assert best["score"].tolist() == pytest.approx(recorded["systems"][name]["scores"], abs=2e-4)


def test_a_saved_system_holds_no_word_that_it_cannot_write():
    pairs = Parallel(["The house is in Lugo.", "A house"], ["La casa está en Lugo.", "Una casa"])
    more = ["La casa de Zebedeo es roja."]
    system = relang.smt.train(pairs, monolingual=more, lm=relang.train([*pairs.target] * 2 + more, min_count=2))
    system.save("system.zip")
    with zipfile.ZipFile("system.zip") as files:
        assert not any(b"zebedeo" in files.read(name).lower() for name in files.namelist())
    assert system.translate(["the house is in lugo."]) == ["la casa está en Lugo."]


def test_a_system_is_not_saved_over_its_corpus():
    Path("en").write_text("yes\nno\n")
    Path("es").write_text("si\nno\n")
    system = relang.smt.train(Parallel(Path("en"), Path("es")))
    for result in (system, system.lm, system.tune(Parallel(["yes"], ["si"]), rounds=1)):
        with pytest.raises(OutputError, match="also an input"):
            result.save("es")
    assert Path("es").read_text() == "si\nno\n"
