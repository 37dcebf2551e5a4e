"""The CPU and memory limits that a container, or any other Linux control group, sets for this process."""

import math
import os
from collections.abc import Iterator


def cpu_limit(root: str = "/") -> int | None:
    """The cores' worth of time that may be used, rounded up."""
    quotas = [
        _numbers(folder, "cpu.max") or _numbers(folder, "cpu.cfs_quota_us") + _numbers(folder, "cpu.cfs_period_us")
        for folder in _group_folders(root, "cpu")
    ]
    return min((math.ceil(quota[0] / quota[1]) for quota in quotas if len(quota) == 2), default=None)


def memory_limit(root: str = "/") -> int | None:
    folders, names = _group_folders(root, "memory"), ("memory.max", "memory.limit_in_bytes")
    return min((size for folder in folders for name in names for size in _numbers(folder, name)), default=None)


def _group_folders(root: str, controller: str) -> Iterator[str]:
    """The folders of this process's group and of the groups around it, whose limits hold too.

    Each line is `id:controllers:path`. Version 2 names no controllers, and version 1 has a tree for each set of them.
    A container often sees its own group as the top of the tree, so some of these folders do not exist.
    """
    for line in _text(os.path.join(root, "proc/self/cgroup")).splitlines() or ["0::/"]:
        controllers, _, path = line.partition(":")[2].partition(":")
        if not controllers or controller in controllers.split(","):
            names = [name for name in path.split("/") if name not in ("", "..")]
            for depth in range(len(names) + 1):
                yield os.path.join(root, "sys/fs/cgroup", controllers, *names[:depth])


def _numbers(folder: str, name: str) -> list[int]:
    """No limit is written as `max` or -1, and gives no number."""
    return [int(word) for word in _text(os.path.join(folder, name)).split() if word.isdecimal() and int(word)]


def _text(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""
