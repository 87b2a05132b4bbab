"""The tree as code. A new language is a file in this folder and a line in `LANGUAGES`."""

from regtree.outputs.code.c import C
from regtree.outputs.code.javascript import JavaScript
from regtree.outputs.code.language import Language
from regtree.outputs.code.python import Python
from regtree.outputs.code.sql import Sql

LANGUAGES: dict[str, type[Language]] = {"py": Python, "js": JavaScript, "c": C, "sql": Sql}
"""The writer for each file extension."""
