"""The report: one page that holds a whole tree, and opens with no server and no network.

Python makes every figure and picture, in `contents`. The viewer, which is the JavaScript in this
folder, only shows them. The explorer uses the same viewer.
"""

import json
import re
import zlib
from base64 import b64encode
from collections.abc import Mapping
from html import escape
from importlib.resources import files

from ...inputs.dataset import Dataset
from ...inputs.roles import given_rows
from ...model.tree import Tree
from ..diagram.node_plots import NodePlots
from .contents import contents, programs

VIEWER = ("dom.js", "moving.js", "diagram.js", "leaves.js", "row.js", "viewer.js")
"""The viewer's modules, each after those that it imports."""

MOST_BYTES = 630_000
"""Plots of nodes are added up to this compressed size. Base 64 adds a third, and then the page is
still under 1 MB, which any mail server takes."""

PLOT_WIDTH, PLOT_HEIGHT = 240, 160


def report(tree: Tree, parameters: Mapping[str, object], data: object, title: str | None) -> str:
    """Return the report on a fitted tree. It holds rows only if `data` is given."""
    rows = None if data is None else given_rows(tree, data, "data")
    return report_page(tree, parameters, rows, title)


def report_page(
    tree: Tree, parameters: Mapping[str, object], data: Dataset | None, title: str | None
) -> str:
    """Return the page. What it shows is compressed, so no name in it can be taken for markup."""
    held = {"contents": contents(tree, parameters, data), "programs": programs(tree), "plots": {}}
    if data is not None:
        held["plots"] = node_plots(tree, data, MOST_BYTES - len(compressed(held)))
    return source("report.html").format(
        title=escape(str(title or f"A regression tree for {tree.schema.target}")),
        style=style(),
        viewer=source("viewer.html"),
        held=b64encode(compressed(held)).decode(),
        script=script(source("report.js")),
    )


def compressed(value: object) -> bytes:
    """Return a value as compressed JSON."""
    return zlib.compress(json.dumps(value).encode())


def node_plots(tree: Tree, data: Dataset, room: int) -> dict[int, str]:
    """Return plots by node number, from the node with most rows until so many bytes are used."""
    plots = NodePlots(tree, data)
    compressor = zlib.compressobj()
    found: dict[int, str] = {}
    for number in sorted(range(tree.root.size), key=lambda number: -tree.nodes[number].fit.rows):
        found[number] = plots.svg(number, PLOT_WIDTH, PLOT_HEIGHT)
        room -= len(compressor.compress(json.dumps(found[number]).encode()))
        if room < 0:
            break
    return found


def source(name: str, package: str = __name__) -> str:
    """Return the text of a file that comes with a package."""
    return files(package).joinpath(name).read_text("utf-8")


def style() -> str:
    """Return the viewer's style, for the screen and for paper."""
    return source("viewer.css") + source("print.css")


def script(*modules: str) -> str:
    """Return the viewer and these modules as one module, in which they need no imports."""
    joined = "\n".join([*map(source, VIEWER), *modules])
    return re.sub(r"^import [^;]*;\n", "", joined, flags=re.MULTILINE)
