"""What all the formats keep, and what other programs see in them."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from toolkits import needs_lmplz, needs_module

import relang
from relang.lm import NgramModel, Speller
from relang.lm.formats import blocks, unread_model, write_ngrams
from relang.lm.ngrams import Backoff, NgramIndex

pytestmark = pytest.mark.usefixtures("builtin_backend")
TEXT = ["la casa | es blanca", "la cosa es", "es la masa"]
KENLM = pytest.param(".klm", marks=[needs_lmplz, needs_module])


def listed_words(path):
    """The words of a KenLM binary, as a decoder is told them."""
    data = Path(path).read_bytes()
    return set(data[data.rindex(b"<unk>\0") : -1].decode().split("\0")) - {"<unk>", "<s>", "</s>"}


@pytest.mark.parametrize("ending", [".arpa", ".relang", KENLM])
def test_a_fitted_speller_and_capitals_stay_with_a_model(ending):
    plain = relang.train(TEXT)
    letters = relang.train(["mesa misa musa"], 3, tokenizer="letters").to_backoff()
    model = NgramModel(plain.to_backoff(), plain.tokenizer, speller=Speller.from_table(letters), capitals=["Casa"])
    model.save(f"m{ending}")
    loaded = relang.load(f"m{ending}")
    mixed = relang.interpolate([plain, model], weights=[3, 1])
    others = [loaded, pickle.loads(pickle.dumps(loaded)), model.prune(threshold=0), mixed]
    bits = relang.compare([plain, model, *others], "la mesa")["spelling_bits"].tolist()
    assert bits[2:] == pytest.approx([bits[1]] * 4, rel=1e-5)
    assert bits[1] < bits[0] / 2
    assert [list(other.capitals) for other in others] == [["Casa"]] * 4
    cut = relang.interpolate([model], weights=[1], vocabulary=["la"])
    assert (cut.fitted_speller, cut.capitals) == (None, [])


def test_a_file_has_the_earliest_format_that_holds_its_model():
    model = relang.train(TEXT, tokenizer="characters")
    for space, version in (None, 2), ("|", 3):
        model.save("m.arpa", space=space)
        assert Path("m.arpa").read_text(encoding="utf-8").startswith(f'# relang {{"format": {version},')


@pytest.mark.parametrize("ending", [".arpa", KENLM])
@needs_module
def test_another_program_sees_the_space_that_was_named(ending):
    import kenlm

    model = relang.train(TEXT, 4, tokenizer="characters")
    model.save(f"m{ending}", space="|")
    assert kenlm.Model(f"m{ending}").score("l a | c a s a") == pytest.approx(model.score("la casa"), abs=1e-4)
    again = relang.load(f"m{ending}")
    assert again.vocabulary == model.vocabulary >= {"|", "<space>"}
    assert again.score("la | casa") == pytest.approx(model.score("la | casa"), abs=1e-4)


@pytest.mark.parametrize(("tokenizer", "space"), [("words", "|"), *(("characters", s) for s in (" ", "", "<s>", 1))])
def test_a_space_that_cannot_be(tokenizer, space):
    with pytest.raises(relang.OptionError, match="space="):
        relang.train(TEXT, tokenizer=tokenizer).save("m.arpa", space=space)
    assert not Path("m.arpa").exists()


@needs_lmplz
@needs_module
@pytest.mark.parametrize("order", [1, 3, 6])  # No line is long enough for a 6-gram.
def test_a_kenlm_binary_of_characters_lists_nothing_else(order):
    model = relang.train(["人人生", "而自由", "人 人"], order, tokenizer="characters")
    model.save("m.klm", space="_")
    assert listed_words("m.klm") == set("人生而自由_")
    again = relang.load("m.klm")
    assert (again.tokenizer, again.settings) == (model.tokenizer, model.settings)
    for sentence in "人 自由", "未知的文字符号":
        assert again.score(sentence) == pytest.approx(model.score(sentence), abs=1e-4)


@pytest.mark.parametrize("file_format", ["arpa", "relang"])
def test_the_size_of_the_blocks_does_not_change_a_file(file_format, monkeypatch):
    model = relang.train([*TEXT, "anticonstitucionalmente" * 3], 4)
    model.save(f"a.{file_format}")
    monkeypatch.setattr(blocks, "_BLOCK_ROWS", 3)
    model.save(f"b.{file_format}")
    assert Path(f"a.{file_format}").read_bytes() == Path(f"b.{file_format}").read_bytes()
    assert relang.load(f"b.{file_format}").words == model.words


def test_blocks_that_do_not_add_up_leave_no_file():
    model = relang.train(TEXT, 2)
    table = model.to_backoff()
    sizes = [table.sizes[0], table.sizes[1] - 1]
    with pytest.raises(ValueError, match="do not add up"):
        write_ngrams("m.relang", "relang", table.words, sizes, model.metadata, blocks.blocks_of(table))
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("ending", [".arpa", ".relang"])
def test_an_order_without_ngrams(ending):
    model = relang.train(TEXT, 1)
    size = len(model.words)
    index = NgramIndex(size, [np.empty(0, np.int64)] * 2)
    table = Backoff(
        model.words, index, [*model.to_backoff().probs, np.empty(0), np.empty(0)], [np.zeros(size), np.empty(0)]
    )
    NgramModel(table, model.tokenizer).save(f"m{ending}")
    again = relang.load(f"m{ending}")
    assert again.ngrams.tolist() == [size, 0, 0]
    assert again.score("la casa") == pytest.approx(model.score("la casa"), abs=1e-5)


def test_an_unread_model_is_parsed_at_its_first_use_unless_the_file_has_changed():
    model = relang.train(TEXT)
    model.save("m.arpa")
    used, unused = (NgramModel(unread_model("m.arpa", model.words, model.ngrams), model.tokenizer) for _ in range(2))
    assert used.score("la casa") == pytest.approx(model.score("la casa"), abs=1e-5)
    relang.train("other").save("m.arpa")
    assert repr(unused) == repr(used) == repr(model)
    assert used.score("la casa") == pytest.approx(model.score("la casa"), abs=1e-5)
    with pytest.raises(relang.InputError, match="has changed"):
        unused.score("la casa")
