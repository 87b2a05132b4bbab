"""The tree as code. A new language is a file in this folder and a line in `LANGUAGES`.

The rule for all of them: a cell that the library would read gives the library's answer, and one
that the code cannot read gives NULL, NaN or an error.
"""

from collections.abc import Callable
from functools import partial

from ...model.tree import Tree
from .c import C
from .javascript import JavaScript
from .language import Language
from .python import Python
from .sql import Sql

__all__ = ["LANGUAGES", "C", "JavaScript", "Python", "Sql"]

LANGUAGES: dict[str, Callable[[Tree], Language]] = {
    "py": Python,
    "js": JavaScript,
    "c": C,
    "h": partial(C, header=True),
    "sql": Sql,
}
"""The writer for each file extension."""
