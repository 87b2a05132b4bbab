"""From the options of `to_svg`, `to_dot`, `to_mermaid` and `render` to a diagram."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal, TypedDict

from ...errors import RegtreeError
from ...inputs.arguments import amount, one_of, whole
from ...inputs.checks import prediction_row
from ...inputs.roles import given_rows
from ...model.nodes import walk
from ...model.paths import Place
from ...model.tree import Tree
from ..canvas import PALETTES
from .diagram import Diagram, Options
from .flowcharts import to_dot, to_mermaid
from .layout import fitted, wrap_to_fit
from .node_plots import NodePlots
from .tree_svg import to_svg
from .words import PARTS

NARROWEST = 45
"""A diagram of fewer millimetres could not hold two boxes. The width may be in another unit."""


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
    show: Iterable[str]
    labels: Mapping[str, str] | None
    width: float | None


def check_option_names(given: DiagramOptions) -> None:
    """Refuse an option that no diagram has."""
    for name in given:
        one_of("option", name, DiagramOptions.__annotations__)


def relabelled(tree: Tree, labels: object) -> Tree:
    """Return the tree with other names for some of its features, or for its target."""
    if not isinstance(labels, Mapping):
        raise RegtreeError('labels must give each column a name, as in {"sq_ft": "Floor area"}.')
    schema = tree.schema
    for column in labels:
        one_of("column", column, [*schema.names, schema.target])
    features = tuple(replace(f, name=str(labels.get(f.name, f.name))) for f in tree.features)
    target = str(labels.get(schema.target, schema.target))
    return replace(tree, schema=replace(schema, features=features, target=target))


def shown_parts(show: object) -> list[str]:
    """Return the parts to show, which may be given as one text with commas."""
    if isinstance(show, str):
        show = show.replace(",", " ").split()
    if not isinstance(show, Iterable):
        raise RegtreeError(f"show must list some of: {', '.join(PARTS)}.")
    return [one_of("part to show", part, PARTS) for part in show]


def diagram(tree: Tree, given: DiagramOptions) -> Diagram:
    """Return the diagram that the options ask for."""
    check_option_names(given)
    palette = PALETTES[one_of("palette", given.get("palette", "colour"), PALETTES)]
    direction = one_of("direction", given.get("direction", "top-down"), ("top-down", "left-right"))
    data, row = given.get("data"), given.get("highlight")
    digits, width = given.get("digits"), given.get("width")
    if width is not None and amount("width", width) < NARROWEST:
        raise RegtreeError(f"width is in millimetres, and must be {NARROWEST} or more.")
    if width and given.get("slide"):
        raise RegtreeError("A slide has no printed width. Leave out one of the two.")
    named = relabelled(tree, given["labels"]) if given.get("labels") else tree
    options = Options(
        plots=None if data is None else NodePlots(named, given_rows(tree, data, "data"), palette),
        highlight=None if row is None else prediction_row(tree.schema, row),
        is_sideways=direction == "left-right",
        title=str(given.get("title") or ""),
        font=str(given.get("font") or ""),
        digits=None if digits is None else whole("digits", digits, 1),
        unit=str(given.get("unit") or ""),
        palette=palette,
        align_leaves=given.get("align_leaves", False),
        is_slide=given.get("slide", False),
        show=shown_parts(given.get("show", PARTS)),
        width=width,
    )
    depth = given.get("max_depth", "auto")
    if depth == "auto":
        return fitted(named, options)
    limit = tree.depth if depth is None else whole("max_depth", depth, 0)
    opened = {place.number for place in walk(Place(tree.root)) if place.depth < limit}
    drawn = Diagram(named, options, opened)
    if width:
        wrap_to_fit(drawn)
    return drawn


def picture(tree: Tree, extension: str, given: DiagramOptions) -> str | bytes:
    """Return the diagram as it goes into a file with this extension."""
    drawn = diagram(tree, given)
    if extension == "dot":
        return to_dot(drawn)
    if extension == "mmd":
        return to_mermaid(drawn)
    return to_svg(drawn).content(extension)
