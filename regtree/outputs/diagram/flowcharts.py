"""A diagram as text that another program lays out: DOT for Graphviz, or a Mermaid flowchart.

Neither can hold plots, and Mermaid has no tooltips.
"""

import re
from collections.abc import Iterable, Iterator

from ...errors import RegtreeError
from ..canvas import INK, MM_PER_INCH, MUTED, escaped, ink_on, tag
from ..lettering import SIZE, flowed, shortened, wrapped
from ..text.notation import visible
from .diagram import Box, Diagram
from .layout import room_for
from .words import HEADING, NOTE_WIDTH, TITLE, Line, styled

# DOT

LEGEND_CELLS = 16


def html(text: str) -> str:
    """Return text for an HTML-like label. Graphviz expands `\\N` and its kin even there."""
    return escaped(text).replace("\\", "\\\\").replace("]", "&#93;")


def quoted(*pieces: str) -> str:
    """Return a plain attribute. Graphviz reads a tooltip's escapes twice, and no endless line."""
    lines = flowed(pieces, NOTE_WIDTH)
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


def dot_statements(diagram: Diagram, box: Box) -> Iterator[str]:
    """Yield the statements for a box, and for the edges that leave it."""
    number, fill = box.path.number, diagram.fill(box)
    label = table(*cells(diagram.number(box) + box.words.lines, ink_on(fill)))
    style = "rounded,filled,dashed" if box.kind == "hidden" else "rounded,filled"
    colour, width = diagram.border(box)
    yield (
        f'  n{number} [label=<{label}>, style="{style}", fillcolor="{fill}", '
        f'color="{colour}", penwidth={width}, tooltip={quoted(*box.words.whole)}];'
    )
    for child in box.children:
        label = table(*cells(child.edge.lines, INK))
        colour, width = diagram.ribbon(child)
        yield (
            f'  n{number} -> n{child.path.number} [label=<{label}>, color="{colour}", '
            f"penwidth={width / 2:.1f}, labeltooltip={quoted(*child.edge.whole)}];"
        )


def graph_label(diagram: Diagram) -> str:
    """Return the label of the whole graph: the title, the legend and the notes."""
    options = diagram.options
    rows = cells(styled(wrapped(options.title, NOTE_WIDTH, TITLE.size), TITLE), INK)
    if "notes" in options.show:
        name, low, high = diagram.legend()
        colours = [options.palette.at(i / (LEGEND_CELLS - 1)) for i in range(LEGEND_CELLS)]
        scale = [tag("td", "", bgcolor=colour, width=10) for colour in colours]
        first, last = cells(styled([f"{shortened(name, NOTE_WIDTH)}: {low} ", high]), MUTED)
        rows.append(tag("td", table(first + "".join(scale) + last)))
    width = min(NOTE_WIDTH, room_for(options).width)
    notes = [line for note in diagram.notes() for line in wrapped(note, width)]
    return table(*rows, *cells(styled([*notes, *diagram.key(width)]), MUTED))


def to_dot(diagram: Diagram) -> str:
    """Return the diagram as DOT."""
    options = diagram.options
    font = quoted(options.font or "Helvetica")
    lines = [
        "digraph tree {",
        f"  graph [rankdir={'LR' if options.is_sideways else 'TB'}, ordering=out,",
        f"    nodesep=0.15, ranksep=0.25, pad=0.2, fontname={font}, fontsize={SIZE},",
        f"    labelloc=t, label=<{graph_label(diagram)}>];",
        f'  node [shape=box, margin="0.1,0.05", fontname={font}];',
        f"  edge [arrowhead=none, fontname={font}];",
    ]
    if options.width:  # Graphviz shrinks a drawing to this many inches, of any height
        lines.append(f'  size="{options.width / MM_PER_INCH:g},1000";')
    for box in diagram.boxes:
        lines += dot_statements(diagram, box)
    if options.align_leaves:
        ends = [f"n{box.path.number}" for box in diagram.ends]
        lines.append(f"  {{rank=same; {'; '.join(ends)}}}")
    return "\n".join([*lines, "}", ""])


# Mermaid

MOST_CHARACTERS = 50_000
"""Mermaid's `maxTextSize`. Its other limit, of 500 edges, is never reached first."""

MARKUP = re.compile(
    r"""[!-'*+/:-@\[-^`{-~]         # what Mermaid, Markdown or HTML could take for markup
    | (?<![^\W_])[_-] | _(?![^\W_])  # unless they are inside a word
    | \.(?!\d) | (?<=\d)\)           # these make lists and links
    | (?<=direction)\s               # a keyword, even between quotes
    """,
    re.VERBOSE,
)

CODED_MARKUP = re.compile("#92;(?=n)|#36;(?=#36;)|#58;(?=fa-)")
"""Even when coded, `\\n` ends a line, `$$` starts a formula and `fa:fa-` an icon, unless parted."""

WORD_JOINER = "#8288;"
"""A character that cannot be seen, to part them with."""


def coded(text: str) -> str:
    """Return text that stays text in Mermaid, which knows a character by its number.

    >>> coded("floor_area < 2.5"), coded("_a_")
    ('floor_area #60; 2.5', '#95;a#95;')
    """
    text = MARKUP.sub(lambda found: f"#{ord(found[0])};", visible(text))
    return CODED_MARKUP.sub(lambda found: found[0] + WORD_JOINER, text)


def mermaid_label(lines: Iterable[Line]) -> str:
    """Return lines as a label."""
    parts = [f"<b>{coded(text)}</b>" if style.is_bold else coded(text) for text, style in lines]
    return f'"{"<br>".join(parts) or " "}"'


def to_mermaid(diagram: Diagram) -> str:
    """Return the diagram for Mermaid, with its title and notes in a box before the root."""
    options, depth = diagram.options, diagram.depth
    lines = [f"flowchart {'LR' if options.is_sideways else 'TB'}"]
    for box in diagram.boxes:
        name, fill = f"n{box.path.number}", diagram.fill(box)
        colour, width = diagram.border(box)
        style = f"fill:{fill},color:{ink_on(fill)},stroke:{colour},stroke-width:{width}px"
        if box.kind == "hidden":
            style += ",stroke-dasharray:5 3"
        label = mermaid_label(diagram.number(box) + box.words.lines)
        lines += [f"{name}({label})", f"style {name} {style}"]
    for count, (parent, child) in enumerate(diagram.edges):  # Mermaid knows an edge by its count
        link = "---"
        if options.align_leaves and not child.children:
            link += "-" * (depth - child.path.depth)  # each further dash spans one more level
        colour, width = diagram.ribbon(child)
        lines += [
            f"n{parent.path.number} {link}|{mermaid_label(child.edge.lines)}| n{child.path.number}",
            f"linkStyle {count} stroke:{colour},stroke-width:{width:.1f}px",
        ]
    title = options.title or diagram.tree.predicted
    label = mermaid_label([(title, HEADING), *styled([*diagram.notes(), *diagram.key(NOTE_WIDTH)])])
    lines += [f"notes[{label}] ~~~ n0", "style notes fill:none,stroke:none"]
    text = "\n  ".join(lines) + "\n"
    length = len(text.encode("utf-16-le")) // 2  # JavaScript counts an emoji as two
    if length > MOST_CHARACTERS:
        raise RegtreeError(
            f"Mermaid refuses text of over {MOST_CHARACTERS:,} characters, and this diagram has "
            f"{length:,}. Draw it less deep, or write SVG or DOT."
        )
    return text
