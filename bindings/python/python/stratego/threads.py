"""How many threads some work gets."""

from __future__ import annotations

import os

MOST_THREADS = 1024


def threads_for(jobs: int, asked: int | None) -> int:
    """As many as are asked for, or else one for each core, but no more than there are jobs."""
    if asked is not None and not 1 <= asked <= MOST_THREADS:
        raise ValueError(f"the work takes 1 to {MOST_THREADS} threads, not {asked}")
    return min(asked or _cores(), jobs)


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1
