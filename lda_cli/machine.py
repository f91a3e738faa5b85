"""The cores and memory that this process may use, within its container's limits."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

CGROUPS = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")
MEMINFO = Path("/proc/meminfo")


def _fields(path: Path) -> list[str]:
    return path.read_text().split() if path.is_file() else []


def _groups(controller: str) -> Iterator[Path]:
    """This process's control groups and their parents, any of which may set a limit."""
    for membership in _fields(MEMBERSHIP):
        controllers, _, group = membership.partition(":")[2].partition(":")
        if not controllers or controller in controllers.split(","):
            inside = Path(group.lstrip("/"))
            yield from (CGROUPS / controllers / level for level in (inside, *inside.parents))


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [cores or 1]
    for group in _groups("cpu"):
        quota = _fields(group / "cpu.max") or [
            *_fields(group / "cpu.cfs_quota_us"),
            *_fields(group / "cpu.cfs_period_us"),
        ]
        if quota and quota[0].isdigit():
            limits.append(math.ceil(int(quota[0]) / int(quota[1])))
    return min(limits)


def usable_memory() -> int:
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    if "MemAvailable:" in (meminfo := _fields(MEMINFO)):
        limits.append(1024 * int(meminfo[meminfo.index("MemAvailable:") + 1]))
    for group in _groups("memory"):
        stated = _fields(group / "memory.max") + _fields(group / "memory.limit_in_bytes")
        limits += [int(limit) for limit in stated if limit.isdigit()]
    return min(limits)
