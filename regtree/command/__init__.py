"""The command: run a verb, and end in a way that suits a terminal or a pipe."""

import errno
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from ..errors import RegtreeError
from .parser import parser_for
from .terminal import note

MISTAKE, INTERRUPTED, CLOSED_PIPE = 2, 130, 141
"""Exit statuses. The last two are those that a shell gives for SIGINT and SIGPIPE."""


class ClosedStream(io.TextIOBase):
    """Stands for a standard stream that the shell has closed."""

    def fileno(self) -> int:
        raise OSError("the stream is closed")

    def write(self, text: str) -> int:
        if text:
            raise RegtreeError("Standard output is closed. To discard it, send it to /dev/null.")
        return 0


def protected(argument: str) -> str:
    """Keep argparse from dropping the value of --missing=--. Words are matched without spaces."""
    return argument + " " if argument.startswith("--") and argument.endswith("=--") else argument


def is_closed_pipe(error: Exception) -> bool:
    """Tell whether the program that read our output has gone. Windows says so with EINVAL."""
    if isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None  # else it is the name that is invalid
    return isinstance(error, BrokenPipeError)


def run(arguments: Sequence[str]) -> int:
    """Do what the arguments ask, and return the exit status."""
    try:
        parser = parser_for(arguments[0] if arguments else None)
        options = parser.parse_args(list(map(protected, arguments)))
        if options.verb is None:
            parser.print_help(sys.stderr)
            return MISTAKE
        options.run(options)
        sys.stdout.flush()
    except (RegtreeError, OSError) as error:
        if is_closed_pipe(error):
            with suppress(OSError):  # Python flushes once more, so give that somewhere to go
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return CLOSED_PIPE
        note(f"regtree: {error}")
        return MISTAKE
    except KeyboardInterrupt:
        note("regtree: interrupted.")
        return INTERRUPTED
    return 0


def main() -> NoReturn:
    """Run the command. Pipes and files get UTF-8; what a console cannot show is escaped."""
    if getattr(sys, "frozen", False):  # then a worker process starts here too
        from multiprocessing import freeze_support

        freeze_support()
    sys.stdin = sys.stdin or ClosedStream()
    sys.stdout = sys.stdout or ClosedStream()
    sys.stderr = sys.stderr or io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper):
        is_bound = sys.stdout.isatty() or "PYTHONIOENCODING" in os.environ
        sys.stdout.reconfigure(encoding=None if is_bound else "utf-8", errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
