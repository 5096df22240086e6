"""The client's `Engine`, which in the package works even where the `stratego` program is not installed."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Sequence

from . import client

# With `-m`, a user's own stratego.py in the current folder would be found first.
_OWN_ENGINE = "import runpy, sys; sys.path[:] = {!r}; runpy.run_module('stratego', run_name='__main__')"


class Engine(client.Engine):
    """A running engine: the `stratego` program if there is one, and otherwise the package's own."""

    def __init__(self, command: Sequence[str] | None = None, timeout: float = 10.0) -> None:
        if not command and not os.environ.get("STRATEGO") and not shutil.which(client.find_engine()):
            command = [sys.executable, "-c", _OWN_ENGINE.format([str(folder) for folder in sys.path])]
        super().__init__(command, timeout)
