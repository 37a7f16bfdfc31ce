import json
from pathlib import Path

import relang


def test_select(run, texts):
    expected = relang.select(texts["gl"], pool=[Path("de"), Path("pt")], n=5).sentences
    assert run("select de pt --target gl -n 5 --plot scores.svg").splitlines() == expected
    rows = json.loads(run("select de pt --target gl -n 5 -o picked --format json"))
    assert Path("picked").read_text(encoding="utf-8").splitlines() == expected
    assert {row["origin"] for row in rows} == {"pt"}
