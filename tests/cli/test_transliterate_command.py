from pathlib import Path


def test_transliterate(run, texts):
    assert run("transliterate --builtin it es", stdin="Però\n\nSpagna") == "Pero\n\nEspaña\n"
    learned = run("transliterate --learn es --save-rules rules", stdin=texts["pt"])
    run("transliterate --rules rules pt -o out")
    assert Path("out").read_text(encoding="utf-8") == learned and "derecho" in learned
