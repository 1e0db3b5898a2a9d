import pytest

from bot.critic.requirements import CriticUnavailable, require_libraries, require_memory

PLENTY = {"proc/meminfo": "MemTotal: 9000000 kB\nMemAvailable:    8000000 kB\n"}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.mark.parametrize(
    "files",
    [
        {"proc/meminfo": "MemAvailable: 250000 kB\n"},
        {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "256000000\n"},
        {
            "proc/self/cgroup": "0::/a.slice/b.service\n",
            "sys/fs/cgroup/a.slice/b.service/memory.max": "max\n",
            "sys/fs/cgroup/a.slice/memory.max": "256000000\n",
        },
        {"proc/self/limits": "Max address space  358400000  unlimited  bytes", "proc/self/status": "VmSize: 100000 kB"},
        {"sys/fs/cgroup/memory/memory.limit_in_bytes": "256000000\n"},
    ],
)
def test_the_tightest_limit_on_memory_counts(tmp_path, files):
    root = write(tmp_path, PLENTY | files)
    require_memory(256, root)
    with pytest.raises(CriticUnavailable, match="needs 400 MB of memory, and 256 MB are available"):
        require_memory(400, root)


def test_a_system_that_states_no_limit_is_trusted(tmp_path):
    assert require_memory(10**9, tmp_path) is None


def test_a_missing_library_is_named_with_the_remedy():
    with pytest.raises(CriticUnavailable, match=r"^absent_library is missing.*\.\[critic\]"):
        require_libraries(["json", "absent_library"])
