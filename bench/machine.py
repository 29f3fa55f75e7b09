"""Describes the hardware that the figures come from."""

import os
import platform
import re
from pathlib import Path

MEMORY_FILE_SYSTEMS = ("tmpfs", "ramfs")


def describe(scratch: Path) -> str:
    """Includes the load average, since other work on the machine distorts every figure."""
    model = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory_gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / (1 << 30)
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, {memory_gib:.0f} GiB, "
        f"{file_system(scratch)}, {platform.system()} {platform.release()}, load {os.getloadavg()[0]:.1f} at the start"
    )


def file_system(folder: Path) -> str:
    mounts = (line.split() for line in Path("/proc/self/mounts").read_text().splitlines())
    kinds = {Path(mount_point): kind for _, mount_point, kind, *_ in mounts}
    folder = folder.resolve()
    return next((kinds[path] for path in (folder, *folder.parents) if path in kinds), "unknown file system")
