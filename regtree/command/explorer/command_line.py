"""The command that fits the explorer's present tree, as it must be typed on this computer."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence

from ...api.parameters import DEFAULTS


def command_line(words: Sequence[str], parameters: Mapping[str, object]) -> str:
    """Return the line that starts regtree with these words and parameters."""
    quoted = windows_word if sys.platform == "win32" else shlex.quote
    return " ".join(map(quoted, [*launcher(), *words, *flags(parameters)]))


def launcher() -> list[str]:
    """Return the words that started this program, such as `regtree` or `python -m regtree`."""
    if shortest(sys.argv[0]) != sys.argv[0]:  # an installed command
        return [shortest(sys.argv[0])]
    # Python's own arguments end with the module or the file, for which sys.argv[0] stands.
    own = len(sys.orig_argv) - len(sys.argv)
    return [shortest(sys.executable), *sys.orig_argv[1 : own + 1]]


def shortest(program: str) -> str:
    """Return a program's name if the shell finds it by that, and else its path."""
    name = os.path.basename(program)
    return name if shutil.which(name) == program else program


def windows_word(word: str) -> str:
    """Quote a word for Windows' Command Prompt, to which a single quote is a plain character.

    >>> print(*map(windows_word, ["--target", "R&D cost", '3" pipe']))
    --target "R&D cost" "3"" pipe"
    """
    if re.fullmatch(r"[\w.:/\\+=-]+", word):
        return word
    doubled = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word)  # before a quote, backslashes are escapes
    return '"' + doubled.replace('"', '""') + '"'


def flags(parameters: Mapping[str, object]) -> list[str]:
    """Return the command's options for these parameters.

    >>> flags({"max_depth": 3, "pruning": None, "leaf": "mean"})
    ['--max-depth', '3', '--pruning', 'none']
    """
    words = []
    for name, given in parameters.items():
        if name == "monotonic_cst" and isinstance(given, dict):
            for column, direction in given.items():
                words.append(f"--{'increasing' if direction > 0 else 'decreasing'}={column}")
        elif name == "ordered" and isinstance(given, dict):
            for column, levels in given.items():
                quoted = ('"' + level.replace('"', '""') + '"' for level in levels)
                words.append(f"--ordered={column}={','.join(quoted)}")
        elif name == "multiway":
            words += ["--multiway"] if given else []
        elif given != DEFAULTS[name]:
            words += ["--" + name.replace("_", "-"), str(given).lower()]
    return words
