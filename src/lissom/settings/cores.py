"""How many processor cores this job may use."""

import math
import os
from pathlib import Path

_QUOTAS = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))
CGROUP = Path("/sys/fs/cgroup")


def allowance() -> int:
    """The least of the cores that it may run on, a container's quota, and Slurm's grant."""
    limits = [
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    ]
    if (granted := os.environ.get("SLURM_CPUS_PER_TASK", "")).isdecimal():
        limits.append(int(granted))
    for names in _QUOTAS:
        if all((CGROUP / name).exists() for name in names):
            quota, period = " ".join((CGROUP / name).read_text() for name in names).split()
            limits += [math.ceil(int(quota) / int(period))] if quota.isdecimal() else []
    return max(1, min(limits))
