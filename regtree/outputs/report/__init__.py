"""The report: one page that holds a whole tree, and opens with no server and no network.

Python makes every figure and picture. `overview` writes those that can be read without scripts, and
`contents` the rest, for the viewer: the JavaScript in this folder. The explorer uses all three.
"""

import json
import re
import zlib
from base64 import b64encode
from collections.abc import Mapping
from html import escape
from importlib.resources import files

from ...model.tree import Tree
from ..diagram.diagram import DiagramOptions
from ..diagram.node_plots import NodePlots
from .contents import Report
from .overview import overview

VIEWER = "dom.js moving.js layout.js diagram.js leaves.js fields.js row.js viewer.js".split()
"""The viewer's modules, each after those that it imports."""

MOST_BYTES = 950_000
"""Plots of nodes are added until the page has about this size, which any mail server takes."""

BASE_64_GROWTH = 4 / 3


def report_page(tree: Tree, parameters: Mapping[str, object], options: DiagramOptions) -> str:
    """Return the page. What the viewer shows is compressed, so none of it can pass for markup."""
    report = Report(tree, parameters, options)
    held = {"contents": report.contents(), "programs": report.programs, "plots": {}}
    parts = {
        "title": escape(
            report.options.title or f"A regression tree for {report.tree.schema.target}"
        ),
        "style": style(),
        "viewer": source("viewer.html").format_map(overview(report)),
        "script": script(source("report.js")),
    }
    if report.plots:
        room = (MOST_BYTES - len("".join(parts.values()).encode())) / BASE_64_GROWTH
        held["plots"] = node_plots(report.plots, room - len(compressed(held)))
    return source("report.html").format(held=b64encode(compressed(held)).decode(), **parts)


def compressed(value: object) -> bytes:
    """Return a value as compressed JSON."""
    return zlib.compress(json.dumps(value).encode())


def node_plots(plots: NodePlots, room: float) -> dict[int, str]:
    """Return plots by node number, from the node with most rows until so many bytes are used."""
    nodes, compressor = plots.tree.nodes, zlib.compressobj()
    found: dict[int, str] = {}
    for number in sorted(range(len(nodes)), key=lambda number: -nodes[number].fit.rows):
        found[number] = plots.svg(number)
        room -= len(compressor.compress(json.dumps(found[number]).encode()))
        if room < 0:
            break
    return found


def source(name: str, package: str = __name__) -> str:
    """Return the text of a file that comes with a package."""
    return files(package).joinpath(name).read_text("utf-8")


def style() -> str:
    """Return the viewer's style: that of the page, of the tree in it, and of both on paper."""
    return "".join(map(source, ["viewer.css", "diagram.css", "print.css"]))


def script(*modules: str) -> str:
    """Return the viewer and these modules as one module, in which they need no imports."""
    joined = "\n".join([*map(source, VIEWER), *modules])
    return re.sub(r"^import [^;]*;\n", "", joined, flags=re.MULTILINE)
