"""A diagram as SVG, with nothing installed."""

from ...model.paths import Place
from ..canvas import (
    INK,
    MUTED,
    WHITE,
    Svg,
    document,
    heading,
    ink_on,
    label,
    moved,
    pixels,
    rectangle,
    tag,
    tooltip,
)
from ..lettering import LINE_HEIGHT, flowed, shortened, wrapped
from ..plots.figure import scale_notes
from .diagram import Box, Diagram, Options
from .layout import BOLD, GAP, LEADING, MARGIN, PADDING, SLIDE, Layout, Rectangle, room_for
from .node_plots import PLOT_HEIGHT, Plot
from .words import NOTE_WIDTH, TITLE, Words

CORNER = 6
LEGEND_WIDTH, LEGEND_HEIGHT = 180, 44
SLIDE_SHAPE = 16 / 9

LEAST_WIDTH = 480
"""From this width on, notes have room beside the legend. Only print is ever narrower."""

MOST_ENLARGED, MOST_STRETCHED = 9 / 7, 2
"""A small tree is printed with text of up to 9 points, and is spread out to fill a slide."""

WIDEST_FONT = 1.3
"""A sentence in the user's own font may be so many times as wide as in Helvetica."""


def to_svg(diagram: Diagram) -> Svg:
    """Return the diagram with its title above, and its legend and notes below."""
    layout, options = Layout(diagram), diagram.options
    least = room_for(options).width / MOST_ENLARGED if options.width else LEAST_WIDTH
    if options.is_slide:
        wanted = layout.height * SLIDE.width / SLIDE.height
        layout.stretch(min(max(wanted / layout.width, 1), MOST_STRETCHED))
    width = max(layout.width, least, LEGEND_WIDTH)
    widening = WIDEST_FONT if options.font else 1

    parts, y = [], 0.0
    for title in wrapped(options.title, width / widening, TITLE.size * BOLD):
        parts.append(heading(title, width / 2, y + TITLE.size, TITLE.size, "middle"))
        y += TITLE.size * LEADING
    tree = drawn_tree(layout)
    parts.append(moved((width - layout.width) / 2, y, tree))
    y = bottom = y + layout.height + MARGIN
    notes, left = diagram.notes(), 0
    if "notes" in options.show:
        parts.append(moved(0, y, legend(diagram)))
        bottom += LEGEND_HEIGHT
        if width < LEAST_WIDTH:
            y = bottom
        else:
            left = LEGEND_WIDTH + 2 * GAP
        if options.plots:
            notes += options.plots.notes() + scale_notes(tree)
    for note in notes:
        for line in wrapped(note, (width - left) / widening):
            y += LINE_HEIGHT
            parts.append(label(line, left, y, "start"))
    y = max(y, bottom)
    for line in diagram.key(width / widening):
        y += LINE_HEIGHT
        parts.append(label(line, 0, y, "start"))
    return framed(width, y + PADDING, parts, options)


def framed(width: float, height: float, parts: list[str], options: Options) -> Svg:
    """Return a picture of this size with a margin, or amid the smallest slide that holds it."""
    outer_width, outer_height = width + 2 * MARGIN, height + 2 * MARGIN
    if options.is_slide:
        outer_width = max(outer_width, outer_height * SLIDE_SHAPE) + 4 * MARGIN
        outer_height = outer_width / SLIDE_SHAPE
    centred = moved((outer_width - width) / 2, (outer_height - height) / 2, *parts)
    return document(outer_width, outer_height, [centred], options.font, options.width)


def legend(diagram: Diagram) -> str:
    """Draw the colour scale, from the origin."""
    title, low, high = diagram.legend()
    stops = diagram.options.palette.stops
    name = "from-" + stops[0][1:]  # pictures on one web page share their names
    colours = [
        tag("stop", offset=f"{i / (len(stops) - 1):.0%}", stop_color=c) for i, c in enumerate(stops)
    ]
    return tag(
        "g",
        tag("linearGradient", *colours, id=name),
        rectangle(0, 19, LEGEND_WIDTH, 10, fill=f"url(#{name})"),
        label(shortened(title, LEGEND_WIDTH), 0, 14, "start"),
        label(low, 0, LEGEND_HEIGHT - 2, "start"),
        label(high, LEGEND_WIDTH, LEGEND_HEIGHT - 2, "end"),
        class_="legend",
    )


def drawn_tree(layout: Layout) -> str:
    """Draw the edges, with a highlighted path on top, and then the words and boxes over them."""
    diagram = layout.diagram
    pairs = sorted(diagram.edges, key=lambda pair: pair[1].path.number in diagram.on_path)
    parts = [edge(layout, parent, child) for parent, child in pairs]
    parts += [condition(child.edge, layout.edge_place(child)) for _, child in pairs]
    parts += [node(layout, box) for box in layout.boxes]
    return "\n".join(parts)


def edge(layout: Layout, parent: Box, child: Box) -> str:
    """Draw a ribbon from a parent to a child."""
    path = "M{}L{}C{} {} {}L{}".format(*(pixels(*point) for point in layout.route(parent, child)))
    colour, width = layout.diagram.ribbon(child)
    return tag("path", d=path, fill="none", stroke=colour, stroke_width=width, class_="edge")


def drawn_words(words: Words, place: Rectangle, bold_ink: str, plain_ink: str) -> str:
    """Draw lines of text from the top of a place, with their tooltip."""
    parts, y = [tooltip(flowed(words.whole, NOTE_WIDTH))], place.y
    for text, style in words.lines:
        y += style.size * LEADING
        x, anchor = place.x + PADDING, "start"
        if style.is_centred:
            x, anchor = place.x + place.width / 2, "middle"
        if style.is_bold:
            parts.append(heading(text, x, y, style.size, anchor, bold_ink))
        else:
            parts.append(label(text, x, y, anchor, plain_ink))
    return "".join(parts)


def condition(words: Words, place: Rectangle) -> str:
    """Draw the words on an edge."""
    back = rectangle(*place, rx=CORNER, fill=WHITE)
    return tag("g", back, drawn_words(words, place, INK, INK), class_="condition")


def node(layout: Layout, box: Box) -> str:
    """Draw a box, with its number over one corner."""
    diagram, place, plots = layout.diagram, layout.box_place(box), layout.options.plots
    fill, (stroke, width) = diagram.fill(box), diagram.border(box)
    dashes = "5 3" if box.kind == "hidden" else None
    border = {"stroke": stroke, "stroke_dasharray": dashes}
    inks = (INK, MUTED) if box.children else (ink_on(fill), ink_on(fill))
    parts = [
        rectangle(*place, rx=CORNER, fill=fill, stroke_width=width, **border),
        drawn_words(box.words, place, *inks),
        *(label(text, place.x + 2, place.y - 3, "start") for text, _ in diagram.number(box)),
    ]
    if plots:
        plot = Plot(plots, Place(box.path.node, box.path.number), is_closed=box.kind == "hidden")
        back = rectangle(2, 0, place.width - 4, PLOT_HEIGHT, rx=CORNER - 2, fill=WHITE)
        top = place.y + place.height - PLOT_HEIGHT - 2
        parts.append(moved(place.x, top, back, plot.drawn(place.width)))
    return tag("g", *parts, class_=f"node {box.kind}")
