"""`python -m stratego` runs the package's `stratego` program, which then need not be on the PATH."""

import os
import signal
import subprocess
import sys

from .client import _packaged_engine

program = _packaged_engine() or sys.exit("the stratego program is missing; install the package again with pip")
command = [program, *sys.argv[1:]]
if os.name != "nt":
    os.execv(program, command)
# Windows cannot replace a process. Ctrl-C reaches the program too, which decides what it means.
signal.signal(signal.SIGINT, lambda number, frame: None)
sys.exit(subprocess.call(command))
