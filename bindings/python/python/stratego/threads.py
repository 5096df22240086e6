"""How many threads some work gets."""

from __future__ import annotations

import os

MOST_THREADS = 1024
MOST_SEARCH_THREADS = 64


def check_threads(work: str, asked: int, most: int) -> None:
    if not 1 <= asked <= most:
        raise ValueError(f"{work} takes 1 to {most} threads, not {asked}")


def threads_for(jobs: int, asked: int | None) -> int:
    """As many as are asked for, or else one for each core, but no more than there are jobs."""
    if asked is not None:
        check_threads("the work", asked, MOST_THREADS)
    return min(asked or _cores(), jobs)


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1
