"""Writing SVG: escaping, the width of text, and colours."""

import unicodedata
from collections.abc import Iterable

from ...files import Path, write
from ..notation import visible

FONT = "Helvetica, Arial, sans-serif"
INK, MUTED, LINE, GRID, ACCENT = "#1f2933", "#52606d", "#9aa5b1", "#e4e7eb", "#d55e00"
RIBBON = {False: "#c5ced8", True: "#f0a56e"}
"""The colour of an edge, by whether it is highlighted."""

SERIES = (ACCENT, "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
"""Okabe and Ito's colours, which colour-blind readers can tell apart."""

SCALE = ((255, 250, 205), (190, 228, 180), (105, 197, 190), (38, 140, 190), (30, 62, 140))
"""From pale yellow to deep blue. It darkens steadily, so its order survives any colour blindness."""


class Svg(str):
    """The text of a picture, which shows itself in a notebook."""

    __slots__ = ()

    def _repr_svg_(self) -> str:
        return str(self)

    def save(self, path: Path) -> None:
        """Write the picture to a file."""
        write(path, self)


def escaped(text: str) -> str:
    """Return text that stays text in XML.

    >>> escaped('<b> & "c"')
    '&lt;b&gt; &amp; &quot;c&quot;'
    """
    return (
        visible(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace('"', "&quot;")
    )


def tag(name: str, content: str = "", /, **attributes: str | float | None) -> str:
    """Return an element. `content` is markup; the attributes are escaped here.

    >>> tag("circle", r=2.50, stroke_width=1, fill=None)
    '<circle r="2.5" stroke-width="1"/>'
    """
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escaped(value) if isinstance(value, str) else point(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def point(coordinate: float) -> str:
    """Write a coordinate to a tenth of a pixel."""
    return f"{round(coordinate, 1) + 0.0:.1f}".removesuffix(".0")


def label(
    text: str,
    x: float,
    y: float,
    size: float = 11,
    anchor: str = "middle",
    fill: str = MUTED,
    bold: bool = False,
) -> str:
    """Return one line of text."""
    weight = "bold" if bold else None
    return tag(
        "text",
        escaped(text),
        x=x,
        y=y,
        font_size=size,
        text_anchor=anchor,
        fill=fill,
        font_weight=weight,
    )


def document(width: float, height: float, parts: Iterable[str], font: str = FONT) -> Svg:
    """Return a whole picture, on white."""
    content = "\n".join(["", tag("rect", width=width, height=height, fill="#fff"), *parts, ""])
    return Svg(
        tag(
            "svg",
            content,
            xmlns="http://www.w3.org/2000/svg",
            width=width,
            height=height,
            viewBox=f"0 0 {point(width)} {point(height)}",
            font_family=font,
            role="img",
            **{"xml:space": "preserve"},
        )
        + "\n"
    )


def em(character: str) -> float:
    """Return a character's width in Helvetica, rounded up, as a share of the font size."""
    if character in "±≥≤×·−" or "à" <= character <= "ž":
        return 0.62
    if not character.isascii():  # marks, emoji, Latin to Hebrew, and the wide scripts
        return (
            0.0
            if unicodedata.combining(character)
            else 1.3
            if character > "\uffff"
            else 0.8
            if character < "\u0600"
            else 1.05
        )
    if character in " !',./:;I[]\\fijlt|()r-":
        return 0.32
    return (
        1.0 if character in "@MWmw%" else 0.74 if character.isupper() or character == "&" else 0.58
    )


def text_width(text: str, size: float, bold: bool = False) -> float:
    """Return about how wide a line is. With no font to measure, it errs on the wide side."""
    return sum(map(em, visible(text))) * size * (1.1 if bold else 1.02)


def wrapped(text: str, width: float, size: float) -> list[str]:
    """Break text into lines of at most this width: after a space if possible, or else anywhere."""
    lines, start, space, used = [], 0, 0, 0.0
    text = visible(text)
    for place, character in enumerate(text):
        if (used := used + em(character) * size) > width and place > start:
            end = space if space > start else place
            lines.append(text[start:end])
            start, used = end, text_width(text[end : place + 1], size)
        if character in " _":
            space = place + 1
    return [line.removesuffix(" ") for line in lines] + [text[start:]]


def shortened(text: str, width: float, size: float) -> str:
    """Return as much of the text as fits on a line."""
    first, *rest = wrapped(text[:200], width, size)
    return first + "…" * bool(rest)


def share(value: float, low: float, high: float) -> float:
    """Return how far a value is from low to high, without overflow; a half if they are the same."""
    return (value / 2 - low / 2) / (high / 2 - low / 2) if high / 2 > low / 2 else 0.5


def colour(position: float) -> str:
    """Return the colour at a position from 0 to 1 on the scale.

    >>> colour(0), colour(1)
    ('#fffacd', '#1e3e8c')
    """
    place = min(max(position, 0.0), 1.0) * (len(SCALE) - 1)
    stop = min(int(place), len(SCALE) - 2)
    return "#" + "".join(
        f"{round(a + (b - a) * (place - stop)):02x}" for a, b in zip(SCALE[stop], SCALE[stop + 1])
    )


def ink_on(fill: str) -> str:
    """Return black or white, whichever has more contrast. By WCAG's formula that is 4.5 or more."""
    red, green, blue = (
        ((int(fill[i : i + 2], 16) / 255 + 0.055) / 1.055) ** 2.4 for i in (1, 3, 5)
    )
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else "#ffffff"


def legend(title: str, low: str, high: str, x: float, y: float) -> str:
    """Return the colour scale, 160 wide and 42 high."""
    steps = [
        tag("rect", x=x + 4 * i, y=y + 17, width=4.5, height=10, fill=colour(i / 39))
        for i in range(40)
    ]
    texts = (
        label(shortened(title, 160, 11), x, y + 11, anchor="start"),
        label(low, x, y + 40, anchor="start"),
        label(high, x + 160, y + 40, anchor="end"),
    )
    return tag("g", "".join([*steps, *texts]), class_="legend")
