import bz2
import gzip
import lzma
import random
from pathlib import Path

import numpy as np
import pytest
from slow_models import context_sums
from toolkits import AWKWARD, needs_module

import relang
from relang._util.decimals import NUMBER_BYTES, read_number, write_number
from relang._util.fields import lines_as_fields
from relang.lm.formats import arpa_reader

ARPA = """\\data\\
ngram 1=4
ngram 2=2

\\1-grams:
-99\t<s>\t-0.2218487
-0.60206\t</s>
-0.30103\tcafé\t-0.1760913
-0.60206\tb

\\2-grams:
-0.154902\t<s> café
-0.30103\tcafé b

\\end\\
"""

# What the first release saved. It must open in every later one.
FORMAT_1 = (
    '# relang {"format": 1, "tokenizer": "words", "backend": "builtin", "settings": {"order": 1}}\n'
    "\\data\\\nngram 1=4\n\n\\1-grams:\n-0.60206\t<unk>\n-99\t<s>\n-0.60206\t</s>\n-0.30103\t<num>\n\n\\end\\\n"
)


def load(text):
    Path("model.arpa").write_bytes(text if isinstance(text, bytes) else text.encode())
    return relang.load("model.arpa")


@pytest.mark.parametrize(
    "text",
    [
        ARPA,
        ARPA.replace("\n", "\r\n"),
        ARPA.replace("\n", "\r"),
        ARPA.replace("\t", "  ").replace("\n", " \n"),
        ARPA.replace("\n\n", "\n").rstrip(),
        ARPA.replace("\n", "\n\n"),
        ARPA.replace("é", "e\u0301"),
        ARPA.replace("=", " = "),
        "\ufeff" + ARPA,
        ARPA.replace("-0.154902", "-1.54902E-01").replace("-0.60206", "-.602060000000000000000000000"),
        ARPA.replace("2=2", "2=4").replace("\n\\end", "-0.30103\tcafé b\n-1\t<s> <s>\n\\end"),
        "Made with\n\\some tool\n\n" + ARPA,
    ],
)
def test_other_peoples_files(text):
    model = load(text)
    assert model.tokenizer.name == "whitespace"
    found = 10 ** model.score_tokens(["café b", "b café"])["log10_prob"]
    np.testing.assert_allclose(found, [0.7, 0.5, 0.25, 0.6 * 0.25, 0.5, 2 / 3 * 0.25], rtol=1e-5)
    assert -8 < model.score_tokens("new")["log10_prob"][0] < -6
    np.testing.assert_allclose(context_sums(model), 1, atol=1e-5)


def test_format_1_opens():
    model = load(FORMAT_1)
    assert model.settings == {"order": 1}
    assert model.score_sentences("1948")["log10_prob"][0] == pytest.approx(np.log10(0.5 * 0.25))


def test_an_ngram_whose_prefix_is_not_listed():
    model = load(ARPA.replace("2=2\n", "2=2\nngram 3=1\n").replace("\\end", "\\3-grams:\n-0.1 b café b\n\\end"))
    np.testing.assert_allclose(model.score_tokens("b café b")["log10_prob"][1:3], [-0.30103, -0.1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ARPA[: ARPA.index("-0.30103\tcafé b")], "line 13: .*cut short"),
        (ARPA.replace("1=4", f"1={10**12}"), "line 11: .*promises 1000000000000"),
        (ARPA.replace("café b", "café c"), "line 13: .*not among the unigrams"),
        (ARPA.replace("café b", "<s> café"), "line 12: .*twice"),
        (ARPA.replace("-0.154902", "0.5"), "line 12: .*above zero"),
        (ARPA.replace("-0.154902", "-0,15"), "line 12: .*not a number"),
        (ARPA.replace("-0.1760913", "nan"), "line 8: .*not a number"),
        (ARPA.replace("\t</s>", ""), "line 7: expected a number and 1 word"),
        (FORMAT_1.replace('"format": 1', '"format": 4'), "upgrade relang"),
        ("iARPA\n\n" + ARPA, "line 1: .*`compile-lm"),
        ("\ufeffiARPA\r\n" + ARPA, "compile-lm"),
        ("qARPA 2 256 256\n" + ARPA, "quantised"),
        (b"Trie Language Model\x03\xfe\xff\0\0", "Sphinx"),
        (b"\x11\0\0\0Darpa Trigram LM\0\xff", "Sphinx"),
        (b"SRILM_BINARY_NGRAM_002\n\xff", "SRILM"),
        (b"blmt 3 10 20 30\n\xff", "compile-lm"),
        (gzip.compress(ARPA.encode()), "ending .gz"),
        (b"\x80\x04\x95\0\0\0", "binary file of an unknown kind"),
        (ARPA.encode("utf-16"), "encoding='utf-16'"),
        (ARPA.encode("cp1252"), "line 8: .*encoding"),
        (FORMAT_1.replace('"order": 1}}', '"order": 1}, "continued": true}'), "comment .* is damaged"),
        ("Just some text.\n", "not an ARPA file"),
        ("", "not an ARPA file"),
    ],
)
def test_errors_give_the_line(text, message):
    with pytest.raises(relang.InputError, match=message):
        load(text)


@pytest.mark.parametrize("size", [1, 7])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_are_counted_across_blocks(monkeypatch, size, end):
    monkeypatch.setattr(arpa_reader, "_BLOCK_BYTES", size)
    assert load(ARPA.replace("\n", end)).score("café b") == pytest.approx(np.log10(0.7 * 0.5 * 0.25), abs=1e-5)
    with pytest.raises(relang.InputError, match=r"line 13: .*not among"):
        load(ARPA.replace("café b", "café c").replace("\n", end))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "utf-8"])
def test_a_named_encoding(encoding):
    Path("m.arpa").write_bytes(ARPA.encode(encoding))
    assert relang.load("m.arpa", encoding=encoding).vocabulary == {"café", "b"}


@pytest.mark.parametrize("zero", ["-99", "-98.9999", "-99.9900", "-100", "-inf", "-1e10"])
def test_every_toolkits_zero_is_the_floor(zero):
    assert load(ARPA.replace("-0.60206\tb", f"{zero}\tb")).log10_prob("b", context="b") == -7


@needs_module
@pytest.mark.parametrize("line", ["-0.60206\t</s>", "-99\t<s>\t-0.2218487", "-0.60206\tb"])
def test_of_two_unigrams_for_the_sentence_end_the_first_counts_as_in_kenlm(line):
    import kenlm

    model = load(ARPA.replace("1=4", "1=5").replace(line, f"{line}\n-1.5\t</s>\t-0.2"))
    assert model.score("b café") == pytest.approx(kenlm.Model("model.arpa").score("b café"))


@pytest.mark.parametrize("word", ["\u095b\u0930\u093e", "cafe\u0301", "a\u00a0b", "\u2126", "<UNK>"])
def test_another_tools_words_keep_their_bytes_and_match_text(word):
    model = load(ARPA.replace("café", word))
    expected = model.score(f"{word} b")
    if "\u00a0" not in word:  # No tokenizer gives this word.
        assert expected == pytest.approx(np.log10(0.7 * 0.5 * 0.25), abs=1e-5)
    model.save("m.relang")
    derived = [model, relang.load("m.relang"), model.prune(threshold=1e-9)]
    if word != "<UNK>":
        derived.append(relang.interpolate([model, model], weights=[0.5, 0.5]))
    for each in derived:
        each.save("again.arpa")
        assert f"\t{word} b\n" in Path("again.arpa").read_text(encoding="utf-8")
        assert relang.load("again.arpa").score(f"{word} b") == pytest.approx(expected, abs=1e-4)


def test_two_spellings_of_one_word_stay_two_words():
    load(ARPA.replace("\tb\n", "\tcafe\u0301\n").replace(" b\n", " cafe\u0301\n")).save("again.arpa")
    assert "\tcafé cafe\u0301\n" in Path("again.arpa").read_text(encoding="utf-8")


@pytest.mark.parametrize("path", ["m.arpa", "m.relang"])
@pytest.mark.parametrize("tokenizer", ["words", "speech", "characters", "subwords", "letters"])
def test_words_that_compose_only_in_lower_case_are_known_after_loading(tokenizer, path):
    relang.train("H̱alab J̌am", tokenizer=tokenizer).save(path)
    assert relang.load(path).evaluate("H̱alab J̌am")["oovs"] == 0


@needs_module
def test_a_long_comment_is_folded_into_lines_that_kenlm_skips():
    import kenlm

    text = relang.datasets.udhr(["rus"])["rus"]
    model = relang.train(text, 2, tokenizer="subwords")
    model.save("m.arpa")
    comment = Path("m.arpa").read_bytes().partition(b"\\data\\")[0].splitlines()
    assert len(comment) > 2
    assert max(map(len, comment)) < 1024
    assert relang.load("m.arpa").tokenizer == model.tokenizer
    theirs = kenlm.Model("m.arpa").score(" ".join(model.tokenizer("права человека")))
    assert theirs == pytest.approx(model.score("права человека"), abs=1e-4)


def test_numbers_are_written_and_read_as_python_does():
    rng = np.random.default_rng(0)
    numbers = [
        0,
        -0.0,
        -99,
        1,
        -0.5,
        -9.9999999,
        0.99999999,
        *rng.uniform(-9, 9, 2000) * 10.0 ** rng.integers(-8, 2, 2000),
    ]
    room = np.empty(NUMBER_BYTES, np.uint8)
    texts = [room[: write_number(float(number), room, 0)].tobytes().decode() for number in numbers]
    assert texts[:7] == ["0", "0", "-99", "1", "-0.5", "-10", "1"]
    np.testing.assert_allclose(list(map(float, texts)), [float(f"{x:.7g}") for x in numbers], rtol=0, atol=1e-15)
    fields = lines_as_fields([*texts, "-", ".", "1.2.3", "1e5", "9" * 19])
    read = [read_number(fields.data, start, end) for start, end in fields.spans.tolist()]
    np.testing.assert_array_equal(read, [*map(float, texts), *[np.nan] * 5])


def test_any_input_gives_a_model_or_a_clear_error():
    rng, loaded = random.Random(0), 0
    pieces = [b"\n", b" ", b"\\", b"-inf", b"nan", b"1e999", b"<s>", b"<unk>", b"\0", b"\xff", b"0", b"[]", b"-98", b""]
    for _ in range(700):
        data = rng.choice([ARPA, FORMAT_1]).encode()
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(data) + 1)
            piece = rng.choice([*pieces, rng.choice(data.splitlines(keepends=True))])
            data = data[:start] + piece + data[start + rng.choice([0, 1, 3, 9]) :]
        try:
            model = load(data)
        except relang.RelangError:
            continue
        loaded += 1
        assert np.isfinite(model.evaluate("café b 7 z", progress=False)["log10_prob"])
    assert loaded > 20


@pytest.mark.parametrize(("ending", "module"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
@pytest.mark.parametrize("tokenizer", ["words", "whitespace", "letters:plain"])
def test_saving_and_loading_keeps_scores_and_tokenizer(ending, module, tokenizer):
    model = relang.train(AWKWARD, tokenizer=tokenizer)
    model.save("lm" + ending)
    assert b"\\data\\" in module.decompress(Path("lm" + ending).read_bytes())
    again = relang.load("lm" + ending)
    assert repr(again) == repr(model)
    before, after = model.score_tokens([*AWKWARD, "Ünseen"]), again.score_tokens([*AWKWARD, "Ünseen"])
    np.testing.assert_allclose(after["log10_prob"], before["log10_prob"], atol=1e-5)


def test_a_function_as_tokenizer_must_be_given_again():
    def by_comma(line):
        return line.split(",")

    model = relang.train(["new york,los angeles", "new york"], tokenizer=by_comma)
    model.save("lm")
    with pytest.raises(relang.OptionError, match="tokenizer="):
        relang.load("lm")
    table = relang.load("lm", tokenizer=by_comma).score_tokens("new york,york")
    assert table[["token", "oov"]].to_numpy().tolist() == [["new york", False], ["york", True], ["</s>", False]]


def test_a_word_with_a_no_break_space_is_matched_as_in_kenlm():
    model = load(ARPA.replace("café", "10\u00a0000"))
    scores = model.score_tokens("10\u00a0000 b")
    assert scores["token"].tolist() == ["10\u00a0000", "b", "</s>"]
    np.testing.assert_allclose(10 ** scores["log10_prob"], [0.7, 0.5, 0.25], rtol=1e-5)
    model.save("again.arpa")
    assert "\t10\u00a0000 b" in Path("again.arpa").read_text(encoding="utf-8")
    assert relang.load("again.arpa").score("10\u00a0000 b") == pytest.approx(model.score("10\u00a0000 b"))


@pytest.mark.parametrize("seed", range(5))
def test_shuffled_lines_with_prefixes_missing_score_as_the_format_defines(seed, monkeypatch):
    monkeypatch.setattr(arpa_reader, "_BLOCK_BYTES", 200)
    rng = random.Random(seed)
    sections = [{(word,) for word in ("<s>", "</s>", *"abc")}]
    sections += [{tuple(rng.choices("abc", k=order)) for _ in range(3**order // 3)} for order in (2, 3, 4)]
    values = {ngram: (-rng.uniform(1, 2), -rng.random()) for section in sections for ngram in sorted(section)}
    text = "\\data\\\n" + "".join(f"ngram {n}={len(section)}\n" for n, section in enumerate(sections, 1))
    for order, section in enumerate(sections, 1):
        shuffled = rng.sample(sorted(section), len(section))
        text += f"\\{order}-grams:\n" + "".join(f"{values[g][0]}\t{' '.join(g)}\t{values[g][1]}\n" for g in shuffled)

    def log10_prob(ngram):
        return values[ngram][0] if ngram in values else values.get(ngram[:-1], (0, 0))[1] + log10_prob(ngram[1:])

    words = ("<s>", *rng.choices("abc", k=300), "</s>")
    expected = [log10_prob(words[max(0, end - 4) : end]) for end in range(2, len(words) + 1)]
    np.testing.assert_allclose(load(text + "\\end\\\n").score_tokens(" ".join(words[1:-1]))["log10_prob"], expected)
