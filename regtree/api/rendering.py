"""Which output belongs in a file, by its extension. Each is imported only if it is asked for."""

import os
from typing import TYPE_CHECKING

from ..errors import RegtreeError
from ..files import FilePath
from ..inputs.arguments import one_of
from ..outputs.text.rules import rules_text
from .estimator import RegressionTree
from .parameters import given

if TYPE_CHECKING:
    from ..outputs.diagram.diagram import DiagramOptions

PICTURES = ("svg", "png", "pdf", "dot", "mmd")
CODE = ("py", "js", "c", "h", "sql")
EXTENSIONS = ("json", "txt", "html", *PICTURES, *CODE)

REPORT_OPTIONS = ("data", "title", "unit", "digits", "labels", "highlight", "max_depth")
"""Those of a diagram's options that a report obeys."""


def extension_of(path: FilePath) -> str:
    """Return a path's extension, which must be one that a tree can be written as."""
    extension = os.path.splitext(path)[1][1:].lower()
    if extension not in EXTENSIONS:
        raise RegtreeError(
            f"Cannot tell what to write to {os.fspath(path)!r}. "
            f"End its name in .{', .'.join(EXTENSIONS)}."
        )
    return extension


def content(tree: RegressionTree, path: FilePath, options: DiagramOptions) -> str | bytes:
    """Return what belongs in this file."""
    extension = extension_of(path)
    if extension == "dot":
        return tree.to_dot(**options)
    if extension == "mmd":
        return tree.to_mermaid(**options)
    if extension in PICTURES:
        return tree.to_svg(**options).content(extension)
    if extension == "html":
        from ..outputs.report import report_page

        for name in options:
            one_of("option of a report called", name, REPORT_OPTIONS)
        return report_page(tree.model_, given(tree.parameters_), options)
    if options:
        from ..outputs.diagram.diagram import check_option_names

        check_option_names(options)
    if extension in CODE:
        from ..outputs.code import LANGUAGES

        return LANGUAGES[extension](tree.model_).program()
    return tree.to_json() if extension == "json" else rules_text(tree.model_)
