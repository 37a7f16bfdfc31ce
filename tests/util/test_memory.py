import pytest

import relang
from relang._util.memory import spare_memory


@pytest.mark.parametrize("memory", [500, "500", "much", "-1G", "80%", True, float("nan"), float("inf"), ["1G"]])
def test_a_size_that_cannot_be_meant_is_refused(memory):
    with pytest.raises(relang.OptionError, match="500M"):
        relang.train("a b", memory=memory)


@pytest.mark.parametrize(
    ("group", "limit_file"),
    [("0::/jobs/7", "jobs/memory.max"), ("4:memory:/docker/7", "memory/memory.limit_in_bytes")],
)
def test_the_limit_of_a_container_counts(tmp_path, group, limit_file):
    files = {"proc/self/cgroup": group, "sys/fs/cgroup/jobs/7/memory.max": "max", f"sys/fs/cgroup/{limit_file}": 2**27}
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert spare_memory(tmp_path) <= 2**26 < spare_memory(tmp_path / "nowhere")
