import json


def test_nearest(run, texts):
    lines = [max(texts[code].splitlines(), key=len) for code in ("nl", "gl")]
    rows = json.loads(run("nearest --per-line --exclude glg --format json", stdin="\n".join(lines)))
    assert [row["line"] for row in rows] == [0, 1] and rows[0]["code"] == "nld" and rows[1]["code"] != "glg"
    rows = json.loads(run("nearest -n 1 --format json --among", "odd dir [é]", stdin=texts["nl"][:2000]))
    assert [row["code"] for row in rows] == ["nl"]
