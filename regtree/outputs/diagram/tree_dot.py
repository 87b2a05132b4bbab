"""A diagram as DOT, for Graphviz. It cannot hold plots."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ...errors import RegtreeError
from ..canvas.colours import INK, MUTED, ink_on
from ..canvas.lettering import SIZE, shortened, wrapped
from ..canvas.svg import escaped, tag
from .diagram import NOTE, NOTE_WIDTH, TITLE, Box, Diagram, Line

if TYPE_CHECKING:
    import graphviz

LEGEND_STEPS = 16


def html(text: str) -> str:
    """Return text for an HTML-like label. Graphviz expands `\\N` and its kin even there."""
    return escaped(text).replace("\\", "\\\\").replace("]", "&#93;")


def quoted(lines: Iterable[str]) -> str:
    """Return lines as the value of a plain attribute. Graphviz reads a tooltip's escapes twice."""
    return '"' + "\\n".join(escaped(line).replace("\\", "\\\\\\\\") for line in lines) + '"'


def table(*rows: str) -> str:
    """Return a table with these rows of cells."""
    content = [tag("tr", row) for row in rows or [tag("td", "")]]
    return tag("table", *content, border=0, cellspacing=0, cellpadding=1)


def cells(lines: Iterable[Line], ink: str) -> list[str]:
    """Return a cell for each line."""
    made = []
    for text, style in lines:
        content = tag("b", html(text)) if style.is_bold else html(text)
        font = tag("font", content, point_size=style.size, color=ink)
        made.append(tag("td", font, align="center" if style.is_centred else "left"))
    return made


def node_statement(diagram: Diagram, box: Box) -> str:
    """Return the statement for one box."""
    number = box.place.number
    label = table(*cells([(f"#{number}", NOTE), *box.words.lines], ink_on(box.fill)))
    style = "rounded,filled,dashed" if box.kind == "hidden" else "rounded,filled"
    colour, width = diagram.border(box)
    return (
        f'  n{number} [label=<{label}>, style="{style}", fillcolor="{box.fill}", '
        f'color="{colour}", penwidth={width}, tooltip={quoted(box.words.tooltip)}];'
    )


def edge_statement(diagram: Diagram, parent: Box, child: Box) -> str:
    """Return the statement for the edge that leads to a box."""
    label = table(*cells(child.edge.lines, INK))
    colour, width = diagram.ribbon(child)
    return (
        f'  n{parent.place.number} -> n{child.place.number} [label=<{label}>, color="{colour}", '
        f"penwidth={width / 2:.1f}, labeltooltip={quoted(child.edge.tooltip)}];"
    )


def graph_label(diagram: Diagram) -> str:
    """Return the label of the whole graph: the title, the legend and the notes."""
    options = diagram.options
    name, low, high = diagram.legend()
    colours = [options.palette.at(i / (LEGEND_STEPS - 1)) for i in range(LEGEND_STEPS)]
    scale = [tag("td", "", bgcolor=colour, width=10) for colour in colours]
    first, last = cells([(f"{shortened(name, NOTE_WIDTH)}: {low} ", NOTE), (high, NOTE)], MUTED)
    legend = tag("td", table(first + "".join(scale) + last))
    title = [(line, TITLE) for line in wrapped(options.title, NOTE_WIDTH, TITLE.size)]
    notes = [(line, NOTE) for note in diagram.notes() for line in wrapped(note, NOTE_WIDTH)]
    return table(*cells(title, INK), legend, *cells(notes, MUTED))


def to_dot(diagram: Diagram) -> str:
    """Return the diagram."""
    options = diagram.options
    font = quoted([shortened(options.font or "Helvetica", NOTE_WIDTH)])
    lines = [
        "digraph tree {",
        f"  graph [rankdir={'LR' if options.is_sideways else 'TB'}, ordering=out,",
        f"    nodesep=0.15, ranksep=0.25, pad=0.2, fontname={font}, fontsize={SIZE},",
        f"    labelloc=t, label=<{graph_label(diagram)}>];",
        f'  node [shape=box, margin="0.1,0.05", fontname={font}];',
        f"  edge [arrowhead=none, fontname={font}];",
    ]
    for box in diagram.boxes:
        lines.append(node_statement(diagram, box))
        lines += [edge_statement(diagram, box, child) for child in box.children]
    if options.align_leaves:
        ends = [f"n{box.place.number}" for box in diagram.boxes if not box.children]
        lines.append(f"  {{rank=same; {'; '.join(ends)}}}")
    return "\n".join([*lines, "}", ""])


def to_graphviz(dot: str) -> "graphviz.Source":
    """Return DOT text as an object of the optional `graphviz` package."""
    try:
        import graphviz
    except ImportError:
        raise RegtreeError("This needs the graphviz package: run `pip install graphviz`.") from None
    return graphviz.Source(dot)
