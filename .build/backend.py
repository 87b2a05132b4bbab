"""The build backend: flit, with the inner modules' docstrings and comments left out of the wheel.

They are a sixth of its size, and the wheel must stay under 150 kB. The public names keep theirs for
`help`, and every line keeps its number. The checkout, the sdist and an editable install have them all.
"""

import ast
import io
import os
import shutil
import tokenize
from pathlib import Path
from tempfile import TemporaryDirectory

from flit_core import buildapi
from flit_core.buildapi import build_editable, build_sdist  # noqa: F401

PUBLIC = {"estimator", "evaluation", "fitted", "leaf_model", "narration", "plotting", "reading"}


def without_prose(source):
    lines = source.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT and "type:" not in token.string:
            lines[token.start[0] - 1] = token.line[: token.start[1]].rstrip()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef)):
            for statement in node.body:
                if isinstance(statement, ast.Expr) and isinstance(getattr(statement.value, "value", 0), str):
                    first, last = statement.lineno - 1, statement.end_lineno
                    lines[first:last] = [""] * (last - first)
                    if len(node.body) == 1 and not isinstance(node, ast.Module):
                        lines[first] = " " * statement.col_offset + "..."
    return "\n".join(lines)


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    home, wheel_directory = os.getcwd(), os.path.abspath(wheel_directory)
    with TemporaryDirectory() as folder:
        for name in "pyproject.toml", "README.md":
            shutil.copy(name, folder)
        package = Path(shutil.copytree("regtree", Path(folder, "regtree")))
        for path in package.glob("*/**/*.py"):
            if path.stem not in PUBLIC:
                path.write_text(without_prose(path.read_text("utf-8")), "utf-8")
        os.chdir(folder)
        try:
            return buildapi.build_wheel(wheel_directory, config_settings, metadata_directory)
        finally:
            os.chdir(home)
