"""A diagram as SVG, with nothing installed."""

from ..canvas.colours import INK, MUTED, WHITE, Palette, ink_on
from ..canvas.lettering import SIZE, shortened, wrapped
from ..canvas.svg import FONT, Svg, document, heading, label, moved, pixels, rectangle, tag, tooltip
from ..plots.axes import BEYOND
from ..plots.dots import POOLED
from .diagram import NOTE_WIDTH, TITLE, Box, Diagram, Style, Words
from .layout import LEADING, PADDING, Layout, Rectangle
from .node_plots import PLOT_HEIGHT, SMALL

MARGIN, CORNER = 16, 6
LEGEND_WIDTH, LEGEND_HEIGHT, LEGEND_STEPS = 180, 44, 45
SLIDE_SHAPE = 16 / 9


def to_svg(diagram: Diagram) -> Svg:
    """Return the diagram with its title above, and its legend and notes below."""
    layout, options = Layout(diagram), diagram.options
    tree = drawn_tree(layout)
    sentences = diagram.notes()
    if options.plots:
        sentences.append(
            f"Each plot has {diagram.tree.schema.target} going up, and the fit as a line."
        )
        if options.plots.is_pooled:
            sentences.append(POOLED)
    if 'class="beyond"' in tree:
        sentences.append(BEYOND)
    notes = [line for sentence in sentences for line in wrapped(sentence, NOTE_WIDTH)]
    titles = wrapped(options.title, NOTE_WIDTH, TITLE.size)
    notes_left = LEGEND_WIDTH + 2 * MARGIN
    widths = [notes_left + layout.room(note, Style(SIZE)) for note in notes]
    widths += [layout.room(title, TITLE) for title in titles]
    width = max(layout.width, LEGEND_WIDTH, *widths) + 2 * MARGIN

    parts, y = [], float(MARGIN)
    for title in titles:
        parts.append(heading(title, width / 2, y + TITLE.size / 2, TITLE.size, "middle"))
        y += TITLE.size * LEADING
    parts.append(moved((width - layout.width) / 2, y, tree))
    y += layout.height + MARGIN
    parts.append(moved(MARGIN, y, legend(options.palette, *diagram.legend())))
    bottom = y + LEGEND_HEIGHT
    for note in notes:
        y += SIZE * LEADING
        parts.append(label(note, MARGIN + notes_left, y, anchor="start"))
    font = f"{options.font}, {FONT}" if options.font else FONT
    height = max(y, bottom) + MARGIN
    if options.is_slide:
        return slide(width, height, parts, font)
    return document(width, height, parts, font)


def slide(width: float, height: float, parts: list[str], font: str) -> Svg:
    """Return a picture of this size in the middle of the smallest slide that holds it."""
    slide_width = max(width, height * SLIDE_SHAPE)
    slide_height = slide_width / SLIDE_SHAPE
    centred = moved((slide_width - width) / 2, (slide_height - height) / 2, *parts)
    return document(slide_width, slide_height, [centred], font)


def legend(palette: Palette, title: str, low: str, high: str) -> str:
    """Draw the colour scale, from the origin."""
    step = LEGEND_WIDTH / LEGEND_STEPS
    colours = [palette.at(i / (LEGEND_STEPS - 1)) for i in range(LEGEND_STEPS)]
    return tag(
        "g",
        # Each step runs on under the next, so that no seam shows.
        *(rectangle(step * i, 19, step + 1, 10, fill=fill) for i, fill in enumerate(colours)),
        label(shortened(title, LEGEND_WIDTH), 0, 14, anchor="start"),
        label(low, 0, LEGEND_HEIGHT - 2, anchor="start"),
        label(high, LEGEND_WIDTH, LEGEND_HEIGHT - 2, anchor="end"),
        class_="legend",
    )


def drawn_tree(layout: Layout) -> str:
    """Draw the edges, with a highlighted path on top, and then the words and boxes over them."""
    boxes = layout.diagram.boxes
    pairs = [(parent, child) for parent in boxes for child in parent.children]
    pairs.sort(key=lambda pair: pair[1].is_highlighted)
    parts = [edge(layout, parent, child) for parent, child in pairs]
    parts += [condition(child.edge, layout.edge_place(child)) for _, child in pairs]
    parts += [node(layout, box) for box in boxes]
    return "\n".join(parts)


def edge(layout: Layout, parent: Box, child: Box) -> str:
    """Draw a ribbon from a parent to a child."""
    path = "M{}L{}C{} {} {}L{}".format(*(pixels(*point) for point in layout.route(parent, child)))
    colour, width = layout.diagram.ribbon(child)
    return tag("path", d=path, fill="none", stroke=colour, stroke_width=width, class_="edge")


def drawn_words(words: Words, place: Rectangle, bold_ink: str, plain_ink: str) -> str:
    """Draw lines of text from the top of a place, with their tooltip."""
    parts, y = [tooltip(words.tooltip)], place.y
    for text, style in words.lines:
        y += style.size * LEADING
        x, anchor = place.x + PADDING, "start"
        if style.is_centred:
            x, anchor = place.x + place.width / 2, "middle"
        ink, weight = (bold_ink, "bold") if style.is_bold else (plain_ink, None)
        parts.append(label(text, x, y, style.size, anchor, ink, font_weight=weight))
    return "".join(parts)


def condition(words: Words, place: Rectangle) -> str:
    """Draw the words on an edge."""
    back = rectangle(*place, rx=CORNER, fill=WHITE)
    return tag("g", back, drawn_words(words, place, INK, INK), class_="condition")


def node(layout: Layout, box: Box) -> str:
    """Draw a box, with its number over one corner."""
    place, plots = layout.box_place(box), layout.options.plots
    stroke, width = layout.diagram.border(box)
    dashes = "5 3" if box.kind == "hidden" else None
    border = {"stroke": stroke, "stroke_dasharray": dashes}
    inks = (INK, MUTED) if box.children else (ink_on(box.fill), ink_on(box.fill))
    parts = [
        rectangle(*place, rx=CORNER, fill=box.fill, stroke_width=width, **border),
        drawn_words(box.words, place, *inks),
        label(f"#{box.place.number}", place.x + 2, place.y - 3, SMALL, "start"),
    ]
    if plots:
        plot = plots.distribution(box.place) if box.kind == "hidden" else plots.plot(box.place)
        back = rectangle(2, 0, place.width - 4, PLOT_HEIGHT, rx=CORNER - 2, fill=WHITE)
        top = place.y + place.height - PLOT_HEIGHT - 2
        parts.append(moved(place.x, top, back, plots.drawn(plot, place.width)))
    return tag("g", *parts, class_=f"node {box.kind}")
