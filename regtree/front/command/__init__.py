"""The command: run a verb, and end in a way that suits a terminal or a pipe."""

import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from ...errors import RegtreeError
from . import verbs
from .job import note
from .options import parser_for


def run(arguments: Sequence[str]) -> int:
    """Do what the arguments ask, and return the exit status."""
    try:
        parser = parser_for(arguments[0] if arguments else None)
        options = parser.parse_args(arguments)
        if options.verb is None:
            parser.print_help(sys.stderr)
            return 2
        getattr(verbs, options.verb)(options)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more
        return 141
    except (RegtreeError, OSError) as error:
        note(f"regtree: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def main() -> NoReturn:
    """Run the command. Pipes and files get UTF-8; what a console cannot show is escaped."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        is_bound = sys.stdout.isatty() or "PYTHONIOENCODING" in os.environ
        sys.stdout.reconfigure(encoding=None if is_bound else "utf-8", errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
