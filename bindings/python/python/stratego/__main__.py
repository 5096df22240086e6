"""`python -m stratego` speaks the protocol on stdin and stdout, as the `stratego` program does with no arguments."""

import signal
import sys

from . import _native

if sys.argv[1:]:
    sys.exit("python -m stratego takes no arguments; the flags and subcommands are those of the stratego program")
# Python's own handler would never get to run.
signal.signal(signal.SIGINT, signal.SIG_DFL)
try:
    _native.serve()
except BrokenPipeError:
    sys.exit(0)
