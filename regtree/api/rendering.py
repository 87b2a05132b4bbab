"""Which output belongs in a file, by its extension. Each is imported only if it is asked for."""

import os
from typing import TYPE_CHECKING

from ..errors import RegtreeError
from ..files import FilePath
from ..outputs.text.rules import rules_text
from .estimator import RegressionTree
from .parameters import given

if TYPE_CHECKING:
    from ..outputs.diagram.options import DiagramOptions

PICTURES = ("svg", "png", "pdf", "dot", "mmd")
CODE = ("py", "js", "c", "h", "sql")
EXTENSIONS = ("json", "txt", "html", *PICTURES, *CODE)


def extension_of(path: FilePath) -> str:
    """Return a path's extension, which must be one that a tree can be written as."""
    extension = os.path.splitext(path)[1][1:].lower()
    if extension not in EXTENSIONS:
        raise RegtreeError(
            f"Cannot tell what to write to {os.fspath(path)!r}. "
            f"End its name in .{', .'.join(EXTENSIONS)}."
        )
    return extension


def content(tree: RegressionTree, path: FilePath, options: "DiagramOptions") -> str | bytes:
    """Return what belongs in this file."""
    extension = extension_of(path)
    if extension in PICTURES:
        from ..outputs.diagram.options import picture

        return picture(tree.model_, extension, options)
    if options:
        from ..outputs.diagram.options import check_option_names

        check_option_names(options)
    if extension == "html":
        from ..outputs.report import report_page

        return report_page(tree.model_, given(tree.parameters_), options)
    if extension in CODE:
        from ..outputs.code import LANGUAGES

        return LANGUAGES[extension](tree.model_).program()
    return tree.to_json() if extension == "json" else rules_text(tree.model_)
