"""A diagram as a Mermaid flowchart, for a Markdown page. It cannot hold plots or tooltips."""

import re
from collections.abc import Iterable

from ..canvas.colours import ink_on
from ..text.notation import visible
from .diagram import HEADING, NOTE, Box, Diagram, Line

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


def escaped(text: str) -> str:
    """Return text that stays text in Mermaid, which knows a character by its number.

    >>> escaped("floor_area < 2.5"), escaped("_a_")
    ('floor_area #60; 2.5', '#95;a#95;')
    """
    coded = MARKUP.sub(lambda found: f"#{ord(found[0])};", visible(text))
    return CODED_MARKUP.sub(lambda found: found[0] + WORD_JOINER, coded)


def quoted(lines: Iterable[Line]) -> str:
    """Return lines as a label."""
    parts = [f"<b>{escaped(text)}</b>" if style.is_bold else escaped(text) for text, style in lines]
    return f'"{"<br>".join(parts) or " "}"'


def node_statements(diagram: Diagram, box: Box) -> list[str]:
    """Return the statements for one box."""
    number = box.place.number
    colour, width = diagram.border(box)
    style = f"fill:{box.fill},color:{ink_on(box.fill)},stroke:{colour},stroke-width:{width}px"
    if box.kind == "hidden":
        style += ",stroke-dasharray:5 3"
    label = quoted([(f"#{number}", NOTE), *box.words.lines])
    return [f"n{number}({label})", f"style n{number} {style}"]


def edge_statements(diagram: Diagram, parent: Box, child: Box, count: int) -> list[str]:
    """Return the statements for an edge. Mermaid knows it by the `count` of edges before it."""
    link = "---"
    if diagram.options.align_leaves and not child.children:
        link += "-" * (diagram.depth - child.place.depth)  # each further dash spans one more level
    colour, width = diagram.ribbon(child)
    return [
        f"n{parent.place.number} {link}|{quoted(child.edge.lines)}| n{child.place.number}",
        f"linkStyle {count} stroke:{colour},stroke-width:{width:.1f}px",
    ]


def to_mermaid(diagram: Diagram) -> str:
    """Return the diagram, with its title and notes in a box of their own before the root."""
    options = diagram.options
    statements = [line for box in diagram.boxes for line in node_statements(diagram, box)]
    pairs = [(parent, child) for parent in diagram.boxes for child in parent.children]
    for count, (parent, child) in enumerate(pairs):
        statements += edge_statements(diagram, parent, child, count)
    title = options.title or diagram.tree.predicted
    label = quoted([(title, HEADING), *((note, NOTE) for note in diagram.notes())])
    statements += [f"notes[{label}] ~~~ n0", "style notes fill:none,stroke:none"]
    return "\n  ".join([f"flowchart {'LR' if options.is_sideways else 'TB'}", *statements]) + "\n"
