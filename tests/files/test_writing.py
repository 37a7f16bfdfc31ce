"""A file is written whole or not at all."""

import os
import stat
from pathlib import Path

import pytest

import relang
from relang.files import write_text


@pytest.mark.parametrize(
    ("failure", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (OSError(28, "full"), relang.OutputError)]
)
@pytest.mark.parametrize("name", ["out", "out.gz"])
def test_a_failed_write_keeps_the_old_file(name, failure, raised):
    Path(name).write_text("old")
    with pytest.raises(raised), write_text(name) as file:
        file.write("new")
        raise failure
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(name, "old")]


def test_writing_keeps_links_and_permissions():
    Path("private").write_text("old")
    Path("private").chmod(0o600)
    Path("link").symlink_to("private")
    with write_text("link") as file:
        file.write("new")
    assert Path("private").read_text() == "new" and stat.S_IMODE(Path("private").stat().st_mode) == 0o600


def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    with write_text("pipe") as file:
        file.write("new")
    assert os.read(reader, 9) == b"new"
    os.close(reader)
