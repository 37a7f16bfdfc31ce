import pytest

import relang
from relang._util.memory import spare_memory


@pytest.mark.parametrize("memory", [500, "500", "much", "-1G", "80%", True, float("nan"), float("inf"), ["1G"]])
def test_a_size_that_cannot_be_meant_is_refused(memory):
    with pytest.raises(relang.OptionError, match="500M"):
        relang.train("a b", memory=memory)


M = 2**20
VERSION_2 = {
    "jobs/7/memory.max": "max",
    "jobs/memory.max": 900 * M,
    "jobs/memory.current": 850 * M,
    "jobs/memory.stat": f"anon {700 * M}\nactive_file {50 * M}\ninactive_file {100 * M}",
}
VERSION_1 = {
    "memory/memory.limit_in_bytes": 900 * M,
    "memory/memory.usage_in_bytes": 850 * M,
    "memory/memory.stat": f"inactive_file 0\ntotal_active_file {50 * M}\ntotal_inactive_file {100 * M}",
}


@pytest.mark.parametrize(
    ("group", "files"),
    [("0::/jobs/7", VERSION_2), ("4:memory:/docker/7", VERSION_1), ("0::/", {"memory.max": 200 * M})],
)
def test_what_is_free_in_a_container_counts(tmp_path, group, files):
    files = {"proc/self/cgroup": group} | {f"sys/fs/cgroup/{name}": content for name, content in files.items()}
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert spare_memory(tmp_path) == 100 * M < spare_memory(tmp_path / "nowhere")
