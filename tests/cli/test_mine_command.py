import json
from pathlib import Path


def test_mine(run, texts):
    lines = texts["gl"].splitlines()
    hidden = [line for line in lines[::5] if len(line) > 100]
    Path("seed").write_text("\n".join(line for line in lines if line not in hidden), encoding="utf-8")
    Path("own").write_text("\n".join(hidden), encoding="utf-8")
    rows = json.loads(run("mine de nl own --target seed -o found --format json"))
    assert Path("found").read_text(encoding="utf-8").splitlines() == [row["sentence"] for row in rows]
    assert {row["sentence"] for row in rows if len(row["sentence"]) > 20} == set(hidden)
    assert run("mine --target seed --min-probability 0.3", stdin=texts["de"]) == ""
