"""Limits on input, far above real use, and the check that a job fits in memory. See docs/limits.md."""

import os
import sys
from functools import cache

from wekalike.core.container import memory_limit
from wekalike.core.errors import WekalikeError

MOST_COLUMNS = 1_000_000
MOST_LABELS = 5_000_000
MOST_CLASSES = 5_000
LONGEST_FIELD = 16 * 2**20
DEEPEST_NESTING = 16
LARGEST_MODEL = 16 * 2**30
LARGEST_MODEL_TEXT = 512 * 2**20
# Sums of squares of numbers this large stay finite.
LARGEST_NUMBER = 1e100

TOO_WIDE = f"there are more than {MOST_COLUMNS} columns, which is the limit."
TOO_LONG = f"a value is longer than the limit of {LONGEST_FIELD >> 20} MB."

_WAYS_OUT = (
    "Use fewer rows with --sample, or fewer columns with --ignore. The commands convert and predict take files of "
    "any size, and cluster and associate can work on a table in parts with --scheduler."
)
_SURELY_FITS = 64 * 2**20


@cache
def memory_size() -> int:
    """The bytes that this process may use: the least of the machine's, the container's and its own limit."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    sizes = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), resource.getrlimit(resource.RLIMIT_AS)[0]]
    return min(size for size in (*sizes, memory_limit() or 0) if size > 0)


def require_memory(size: float, job: str, advice: str = "") -> None:
    """Refuse a job that needs `size` bytes when they cannot be had."""
    if size > _SURELY_FITS and size > memory_size():
        raise WekalikeError(
            f"{job} needs about {size / 2**30:.1f} GB, but only {memory_size() / 2**30:.1f} GB is available. "
            + (advice or _WAYS_OUT)
        )
