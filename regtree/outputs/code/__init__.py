"""The tree as code. A new language is a subclass of `Language` and a line in `LANGUAGES`.

Each takes what `predict` takes: numbers, labels, booleans, dates and missing values. How a file
spells those is the reader's business, so text among numbers is never read as a value.
"""

from collections.abc import Callable
from functools import partial

from ...model.tree import Tree
from .c import C
from .language import Language
from .scripts import JavaScript, Python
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
