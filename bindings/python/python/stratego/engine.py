"""The client's engines, which in the package work even where the `stratego` program is not installed."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Sequence

from . import client

# With `-m`, a user's own stratego.py in the current folder would be found first.
_OWN_ENGINE = "import runpy, sys; sys.path[:] = {!r}; runpy.run_module('stratego', run_name='__main__')"


def _or_own_engine(command: Sequence[str] | None) -> Sequence[str] | None:
    if command or os.environ.get("STRATEGO") or shutil.which(client.find_engine()):
        return command
    return [sys.executable, "-c", _OWN_ENGINE.format([str(folder) for folder in sys.path])]


class Engine(client.Engine):
    """A running engine: the `stratego` program if there is one, and otherwise the package's own."""

    def __init__(self, command: Sequence[str] | None = None, timeout: float = 10.0) -> None:
        super().__init__(_or_own_engine(command), timeout)


class AsyncEngine(client.AsyncEngine):
    """The same, for asyncio."""

    def __init__(self, command: Sequence[str] | None = None) -> None:
        super().__init__(_or_own_engine(command))
