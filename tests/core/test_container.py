"""A container's limits, on mock copies of the kernel's files."""

import threading

import pytest

from wekalike.core import limits
from wekalike.core.container import cpu_limit, memory_limit
from wekalike.core.parallel import accelerate, threads
from wekalike.core.parallel.blas import one_blas_thread

GB = 2**30
VERSION_1 = "5:memory:/docker/abc\n4:cpu,cpuacct:/docker/abc\n3:cpuset:/\n0::/\n"


@pytest.mark.parametrize(
    ("groups", "files", "cores", "memory"),
    [
        ("0::/\n", {"cpu.max": "150000 100000\n", "memory.max": f"{GB}\n"}, 2, GB),
        ("0::/\n", {"cpu.max": "max 100000\n", "memory.max": "max\n"}, None, None),
        ("0::/../other\n", {"cpu.max": "20000 100000\n"}, 1, None),
        (
            "0::/jobs/7\n",
            {"jobs/cpu.max": "300000 100000", "jobs/7/cpu.max": "800000 100000", "jobs/7/memory.max": f"{2 * GB}"},
            3,
            2 * GB,
        ),
        (
            VERSION_1,
            {
                "cpu,cpuacct/cpu.cfs_quota_us": "200000\n",
                "cpu,cpuacct/cpu.cfs_period_us": "50000\n",
                "memory/memory.limit_in_bytes": "9223372036854771712\n",
                "memory/docker/abc/memory.limit_in_bytes": f"{GB}\n",
            },
            4,
            GB,
        ),
        (VERSION_1, {"cpu,cpuacct/cpu.cfs_quota_us": "-1\n", "cpu,cpuacct/cpu.cfs_period_us": "100000\n"}, None, None),
        ("", {}, None, None),
    ],
)
def test_the_tightest_limit_is_found(tmp_path, groups, files, cores, memory):
    for name, text in {"proc/self/cgroup": groups, **{f"sys/fs/cgroup/{n}": t for n, t in files.items()}}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert (cpu_limit(str(tmp_path)), memory_limit(str(tmp_path))) == (cores, memory)


def test_the_limits_bound_the_threads_and_the_memory(monkeypatch):
    monkeypatch.setattr(threads, "cpu_limit", lambda: 1)
    monkeypatch.setattr(limits, "memory_limit", lambda: 12345)
    assert (threads._Cores().count, limits.memory_size.__wrapped__()) == (1, 12345)


def test_accelerate_is_held_to_one_thread_in_every_thread_and_let_go(monkeypatch):
    class Accelerate(threading.local):
        mode = 0

        def BLASGetThreading(self):
            return self.mode

        def BLASSetThreading(self, mode):
            self.mode = mode

    library, both_started = Accelerate(), threading.Barrier(2, timeout=30)
    monkeypatch.setattr(accelerate, "_library", lambda: library)
    with one_blas_thread(), threads.using_threads(2):
        assert threads.parallel_map(lambda _: (both_started.wait(), library.mode)[1], [0, 1]) == [1, 1]
    assert library.mode == 0
