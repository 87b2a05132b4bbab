"""From the options of `to_svg`, `to_dot` and `render` to a diagram."""

from typing import Literal, TypedDict

from ..errors import RegtreeError, suggestion
from ..inputs.checks import held_out_data, prediction_row
from ..model.tree import Tree
from ..outputs.pictures.diagram import Diagram, Options
from ..outputs.pictures.tree_dot import rendered, to_dot
from ..outputs.pictures.tree_svg import to_svg

__all__ = ["DiagramOptions", "diagram", "picture", "to_dot", "to_svg"]


class DiagramOptions(TypedDict, total=False):
    """The options of every method that draws. docs/diagrams.md describes them."""

    data: tuple[object, object] | None
    highlight: object
    max_depth: int | Literal["auto"] | None
    direction: str
    title: str | None
    font: str | None


def diagram(tree: Tree, options: DiagramOptions) -> Diagram:
    """Return the diagram that the options ask for."""
    known = DiagramOptions.__annotations__
    for name in options.keys() - known.keys():
        raise RegtreeError(f"There is no option {name!r}. {suggestion(name, known)}")
    data, row = options.get("data"), options.get("highlight")
    if data is not None and not (isinstance(data, (tuple, list)) and len(data) == 2):
        raise RegtreeError("data must be the pair (X, y).")
    checked = Options(
        None if data is None else held_out_data(tree, *data),
        None if row is None else prediction_row(tree, row),
        options.get("max_depth", "auto"),
        options.get("direction", "top-down"),
        options.get("title"),
        options.get("font"),
    )
    return Diagram(tree, checked)


def picture(tree: Tree, extension: str, options: DiagramOptions) -> str | bytes:
    """Return the diagram as it goes into a file with this extension."""
    if extension == "svg":
        return to_svg(diagram(tree, options))
    dot = to_dot(diagram(tree, options))
    return dot if extension == "dot" else rendered(dot, extension)
