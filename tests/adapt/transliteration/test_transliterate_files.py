"""`transliterate(output=)`."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from relang import OptionError, Transliterator, transliterate
from relang.errors import OutputError

RULES = Transliterator({"nel": "en el"})


def test_an_input_is_never_the_output():
    Path("it.txt").write_text("nel")
    Path("link.txt").symlink_to("it.txt")
    with pytest.raises(OutputError, match="also an input"):
        transliterate(Path("it.txt"), RULES, output="link.txt")
    assert Path("it.txt").read_text() == "nel"


def test_a_table_is_written_under_its_own_ending_only():
    Path("it.tsv").write_text('1\tNel\t"nel, x"\n')
    transliterate(Path("it.tsv"), RULES, output="es.tsv")
    assert Path("es.tsv").read_text() == '1\tEn el\t"en el, x"\n'
    for corpus, output in ((Path("it.tsv"), "es.csv"), (["nel"], "other.tsv"), (["nel"], "es.arpa")):
        with pytest.raises(OptionError, match="ending"):
            transliterate(corpus, RULES, output=output)


def test_workers_write_to_a_pipe_and_append_to_a_descriptor():
    Path("log").write_text("before\n")
    reading, writing = os.pipe()
    with ThreadPoolExecutor(2) as executor, Path("log").open("a") as log:
        for descriptor in (writing, log.fileno()):
            transliterate(["nel", "", "x"], RULES, output=f"/dev/fd/{descriptor}", executor=executor)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        assert pipe.read() == "en el\n\nx\n"
    assert Path("log").read_text() == "before\nen el\n\nx\n"
