"""The tree as code. A new language is a file in this folder and a line in `LANGUAGES`."""

from .c import C
from .javascript import JavaScript
from .language import Language
from .python import Python
from .sql import Sql

__all__ = ["LANGUAGES", "C", "JavaScript", "Python", "Sql"]

LANGUAGES: dict[str, type[Language]] = {"py": Python, "js": JavaScript, "c": C, "sql": Sql}
"""The writer for each file extension."""
