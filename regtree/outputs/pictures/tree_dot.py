"""A diagram as DOT, and the way from there to PNG and PDF through Graphviz."""

from typing import TYPE_CHECKING

from ...errors import RegtreeError
from .axes import axis_over, histogram
from .diagram import STYLES, Box, Diagram, Line
from .svg import ACCENT, INK, LINE, MUTED, RIBBON, colour, escaped, ink_on, shortened, wrapped

if TYPE_CHECKING:
    import graphviz

BARS = "▁▂▃▄▅▆▇█"


def html(text: str) -> str:
    """Return text for an HTML-like label. Graphviz expands `\\N` and its kin even there."""
    return escaped(text).replace("\\", "\\\\").replace("]", "&#93;") or " "


def table(lines: list[Line], ink: str, muted: str) -> str:
    """Return a label with a row for each line."""
    rows = []
    for text, style in lines:
        size, bold = STYLES[style]
        words, shade = (f"<b>{html(text)}</b>", ink) if bold else (html(text), muted)
        font = f'<font point-size="{size}" color="{shade}">{words}</font>'
        rows.append(f'<tr><td align="{"left" if style == "term" else "center"}">{font}</td></tr>')
    return f'<<table border="0" cellspacing="0" cellpadding="1">{"".join(rows)}</table>>'


def node_statement(number: int, box: Box, bars: str) -> str:
    """Return the statement for one box."""
    inks = (INK, MUTED) if box.kind == "branch" else (ink_on(box.fill),) * 2
    style = "rounded,filled,dashed" if box.kind == "hidden" else "rounded,filled"
    outline = (
        f'color="{ACCENT}", penwidth=2.5'
        if box.highlighted
        else f'color="{LINE if box.kind == "branch" else MUTED}"'
    )
    label = table([*box.lines, *[Line(bars, "note")] * bool(bars)], *inks)
    return f'  n{number} [label={label}, style="{style}", fillcolor="{box.fill}", {outline}];'


def edge_statement(number: int, box: Box) -> str:
    """Return the statement for the edge that leads to a box."""
    label = "<br/>".join(f" {html(line)} " for line in box.edge) or " "
    pen = f'penwidth={1.2 + 9 * box.share:.1f}, color="{RIBBON[box.highlighted]}"'
    return f"  n{box.parent} -> n{number} [label=<{label}>, {pen}];"


def caption(diagram: Diagram) -> str:
    """Return the label of the whole graph: the title, the legend and the footnotes."""
    title = wrapped(diagram.options.title, 600, 17) if diagram.options.title else []
    cells = "".join(
        f'<td bgcolor="{colour(i / 15)}" width="10" height="10"></td>' for i in range(16)
    )
    low, high = (
        f"{html(shortened(diagram.legend_title, 300, 11))}: {diagram.number(diagram.low)} ",
        f" {diagram.number(diagram.high)}",
    )
    rows = [f'<font point-size="17" color="{INK}"><b>{html(line)}</b></font>' for line in title]
    rows.append(
        f'<table border="0" cellspacing="0" cellpadding="0">'
        f'<tr><td align="right">{low}</td>{cells}<td align="left">{high}</td></tr></table>'
    )
    rows += map(html, diagram.footnotes)
    return '<<table border="0">' + "".join(f"<tr><td>{row}</td></tr>" for row in rows) + "</table>>"


def to_dot(diagram: Diagram) -> str:
    """Return the diagram. DOT cannot hold a plot, so with data each box gets a line of bars."""
    options = diagram.options
    font = escaped(options.font or "Helvetica").replace("\\", "").replace("&quot;", "")[:200]
    lines = [
        "digraph tree {",
        f"  graph [rankdir={'LR' if options.direction == 'left-right' else 'TB'}, ordering=out,",
        "    nodesep=0.15, ranksep=0.25, pad=0.2,",
        f'    fontname="{font}", fontsize=11, fontcolor="{MUTED}", labelloc=t, label={caption(diagram)}];',
        f'  node [shape=box, margin="0.1,0.07", fontname="{font}"];',
        f'  edge [arrowhead=none, fontname="{font}", fontsize=11, fontcolor="{INK}"];',
    ]
    targets = options.data.targets if options.data else ()
    axis = axis_over(targets)
    for number, box in enumerate(diagram.boxes):
        counts = histogram([targets[row] for row in box.rows], axis, bins=10) if box.rows else []
        lines.append(
            node_statement(
                number, box, "".join(BARS[round(7 * count / max(counts))] for count in counts)
            )
        )
        if box.parent is not None:
            lines.append(edge_statement(number, box))
    return "\n".join([*lines, "}", ""])


def to_graphviz(dot: str) -> "graphviz.Source":
    """Return DOT text as an object of the optional `graphviz` package."""
    try:
        import graphviz
    except ImportError:
        raise RegtreeError(
            "PNG and PDF need the graphviz package and Graphviz's `dot` program: run `pip install graphviz`, "
            "and install Graphviz with your system's package manager. SVG needs neither."
        ) from None
    return graphviz.Source(dot)


def rendered(dot: str, extension: str) -> bytes:
    """Return the picture that `dot` draws, as "png" or "pdf"."""
    source = to_graphviz(
        dot.replace("graph [", "graph [dpi=144, ", 1) if extension == "png" else dot
    )
    import graphviz

    try:
        return bytes(source.pipe(format=extension, quiet=True))
    except graphviz.ExecutableNotFound:
        raise RegtreeError(
            "PNG and PDF need Graphviz's `dot` program, which was not found. Install it, with `apt install "
            "graphviz`, `brew install graphviz` or `winget install graphviz`. SVG does not need it."
        ) from None
    except graphviz.CalledProcessError as error:
        raise RegtreeError(
            f"Graphviz could not draw the tree: {error}. Try SVG, or a smaller max_depth."
        ) from None
