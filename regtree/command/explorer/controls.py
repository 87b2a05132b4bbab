"""From the page's controls to parameters, and from those to the command that fits the same tree."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence

from ...api.parameters import DEFAULTS, given, plain
from ...errors import RegtreeError
from ...learning.settings import LIMITS
from ..file_options import option_words
from ..parser import value

CONTROLS = ("leaf", "quantile", "pruning", "multiway", "random_state", *LIMITS)
"""The parameters that have one. Those that name columns stay as the command gave them."""

ONLY_FOR = {"quantile": "quantile", "max_error": "spline"}
"""The parameters that belong to one kind of leaf."""


def parameters_for(start: Mapping[str, object], asked: Mapping[str, str]) -> dict[str, object]:
    """Return the parameters that the controls ask for. An empty control means None."""
    typed = {name: value(asked[name].strip() or "none") for name in CONTROLS if name in asked}
    parameters = {**start, **typed}
    return parameters | {n: DEFAULTS[n] for n in ONLY_FOR if parameters["leaf"] != ONLY_FOR[n]}


def problems(parameters: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """Yield the name of each control that has a bad value, and what is wrong with it."""
    for name in CONTROLS:
        try:
            plain(name, parameters[name])
        except RegtreeError as error:
            yield name, f"The {name} is empty." if parameters[name] is None else str(error)


def command_line(words: Sequence[str], parameters: Mapping[str, object]) -> str:
    """Return the line that starts regtree with these words and parameters, on this computer."""
    quoted = windows_word if sys.platform == "win32" else shlex.quote
    return " ".join(map(quoted, [*launcher(), *words, *flags(given(parameters))]))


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


def flags(parameters: Mapping[str, object]) -> Iterator[str]:
    """Yield the command's options for these parameters.

    >>> print(*flags({"max_depth": 3, "pruning": None, "multiway": True}))
    --max-depth 3 --pruning none --multiway
    """
    for name, setting in parameters.items():
        if name == "monotonic_cst" and isinstance(setting, dict):
            for column, direction in setting.items():
                yield f"--{'increasing' if direction > 0 else 'decreasing'}={column}"
        elif name == "ordered" and isinstance(setting, dict):
            for column, levels in setting.items():
                quoted = ('"' + level.replace('"', '""') + '"' for level in levels)
                yield f"--ordered={column}={','.join(quoted)}"
        elif name != "n_jobs":  # it changes nothing in a tree
            yield from option_words(name, "none" if setting is None else setting)
