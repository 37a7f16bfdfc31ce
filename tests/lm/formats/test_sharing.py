"""A model file can be shared: it holds no word that was cut, and no path."""

import base64
import pickle
import re
import zlib
from contextlib import suppress
from pathlib import Path

import pytest
from toolkits import needs_lmplz

import relang
from relang.cli import main

SECRET = "zyxwvut"
TEXT = [*relang.datasets.udhr(["glg"])["glg"].splitlines(), f"a persoa {SECRET} ten dereito"]
ENDINGS = [".arpa", ".relang", pytest.param(".klm", marks=needs_lmplz)]


def contents(path):
    """The bytes of a file, and of whatever in it is compressed or in base 64."""
    raw = Path(path).read_bytes()
    parts = [raw, *map(base64.b64decode, re.findall(rb"<relang-metadata:([^>]*)>", raw))]
    for start in re.finditer(rb"\x78[\x01\x5e\x9c\xda]", raw):
        with suppress(zlib.error):
            parts.append(zlib.decompressobj().decompress(raw[start.start() :]))
    return b"".join(parts).decode(errors="replace")


@pytest.mark.parametrize("ending", ENDINGS)
def test_no_file_holds_a_word_that_was_cut(ending):
    whole, listed = relang.train(TEXT), ["persoa", "ten", "dereito"]
    cut = relang.train(TEXT, min_count=2)
    models = [
        cut,
        cut.prune(max_ngrams=500),
        relang.train(TEXT, max_words=50),
        relang.train(TEXT, vocabulary=listed),
        relang.interpolate([cut, relang.train(TEXT[:9])], weights=[1, 1]),
        relang.interpolate([cut, whole], weights=[1, 1], vocabulary=listed),
    ]
    for model in [whole, *models]:
        model.save(f"model{ending}")
        assert (SECRET in contents(f"model{ending}")) == (model is whole)
    for model in models[:-1]:  # The last holds its parts.
        relang.compare([model], TEXT[-1])
        assert SECRET.encode() not in pickle.dumps(model)


@pytest.mark.parametrize("ending", ENDINGS)
def test_no_file_holds_a_path(ending):
    Path(SECRET).mkdir()
    text, first, second = (f"{SECRET}/{name}" for name in ("text.txt", "a.arpa", "b.arpa"))
    Path(text).write_text("\n".join(TEXT[:20]), encoding="utf-8")
    assert main(["train", text, "-q", "-o", first]) == main(["train", text, "--vocabulary", text, "-o", second]) == 0
    assert main(["interpolate", first, second, "--weights", "1", "3", "-o", f"mix{ending}"]) == 0
    assert SECRET not in contents(first) + contents(second) + contents(f"mix{ending}")


def test_a_loaded_mixture_has_its_weights_in_order():
    parts = {"b": relang.train(TEXT[:9]), "a": relang.train(TEXT[9:])}
    relang.interpolate(parts, weights={"a": 3, "b": 1}).save("mix.arpa")
    again = relang.interpolate(parts, **relang.load("mix.arpa").settings)
    assert again.weights.to_dict() == {"b": 0.25, "a": 0.75}
