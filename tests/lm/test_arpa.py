import bz2
import gzip
import lzma
import random
from pathlib import Path

import numpy as np
import pytest
from slow_models import context_sums
from toolkits import AWKWARD

import relang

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
        (FORMAT_1.replace('"format": 1', '"format": 3'), "upgrade relang"),
        ("Just some text.\n", "not an ARPA file"),
        ("", "not an ARPA file"),
    ],
)
def test_errors_give_the_line(text, message):
    with pytest.raises(relang.InputError, match=message):
        load(text)


def test_any_input_gives_a_model_or_a_clear_error():
    rng, loaded = random.Random(0), 0
    pieces = [b"\n", b" ", b"\\", b"-inf", b"nan", b"1e999", b"<s>", b"<unk>", b"\0", b"\xff", b"0", b"[]", b"-98", b""]
    for _ in range(1000):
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
