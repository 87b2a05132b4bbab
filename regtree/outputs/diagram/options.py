"""From the options of `to_svg`, `to_dot`, `to_mermaid` and `render` to a diagram."""

from typing import Literal, TypedDict

from ...inputs.arguments import one_of, whole
from ...inputs.checks import prediction_row
from ...inputs.roles import given_rows
from ...model.nodes import walk
from ...model.paths import Place
from ...model.tree import Tree
from ..canvas.colours import PALETTES
from .diagram import Diagram, Options
from .layout import page_sized
from .node_plots import NodePlots
from .tree_dot import to_dot
from .tree_mermaid import to_mermaid
from .tree_svg import to_svg


class DiagramOptions(TypedDict, total=False):
    """The options of every method that draws. docs/diagrams.md describes them."""

    data: object
    highlight: object
    max_depth: int | Literal["auto"] | None
    direction: str
    title: str | None
    font: str | None
    digits: int | None
    unit: str | None
    palette: str
    align_leaves: bool
    slide: bool


def check_option_names(given: DiagramOptions) -> None:
    """Refuse an option that no diagram has."""
    for name in given:
        one_of("option", name, DiagramOptions.__annotations__)


def checked_options(tree: Tree, given: DiagramOptions) -> Options:
    """Return the options as a diagram takes them."""
    check_option_names(given)
    palette = PALETTES[one_of("palette", given.get("palette", "colour"), PALETTES)]
    direction = one_of("direction", given.get("direction", "top-down"), ("top-down", "left-right"))
    data, row, digits = given.get("data"), given.get("highlight"), given.get("digits")
    return Options(
        plots=None if data is None else NodePlots(tree, given_rows(tree, data, "data"), palette),
        highlight=None if row is None else prediction_row(tree.schema, row),
        is_sideways=direction == "left-right",
        title=str(given.get("title") or ""),
        font=str(given.get("font") or ""),
        digits=None if digits is None else whole("digits", digits, 1),
        unit=str(given.get("unit") or ""),
        palette=palette,
        align_leaves=given.get("align_leaves", False),
        is_slide=given.get("slide", False),
    )


def diagram(tree: Tree, given: DiagramOptions) -> Diagram:
    """Return the diagram that the options ask for."""
    options = checked_options(tree, given)
    depth = given.get("max_depth", "auto")
    if depth == "auto":
        return page_sized(tree, options)
    limit = tree.depth if depth is None else whole("max_depth", depth, 0)
    opened = {place.number for place in walk(Place(tree.root)) if place.depth < limit}
    return Diagram(tree, options, opened)


def picture(tree: Tree, extension: str, given: DiagramOptions) -> str | bytes:
    """Return the diagram as it goes into a file with this extension."""
    drawn = diagram(tree, given)
    if extension == "dot":
        return to_dot(drawn)
    if extension == "mmd":
        return to_mermaid(drawn)
    return to_svg(drawn).content(extension)
