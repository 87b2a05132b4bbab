"""What diagrams and plots are both drawn with: colours, SVG, and its turning into PNG and PDF."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from math import floor
from types import ModuleType
from typing import NamedTuple

from ..errors import RegtreeError
from ..files import FilePath, write
from .lettering import SIZE
from .text.notation import visible

# Colours

WHITE, BLACK = "#ffffff", "#000000"
INK, MUTED, FAINT, RIBBON, GRID = "#262626", "#595959", "#a3a3a3", "#cccccc", "#e6e6e6"

SERIES = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
"""Okabe and Ito's colours, which colour-blind readers can tell apart."""

EVEN_CONTRAST = 0.179
"""The luminance on which black and white text have the same contrast, by WCAG's formula."""


def channels(colour: str) -> bytes:
    """Return a colour's red, green and blue."""
    return bytes.fromhex(colour.removeprefix("#"))


class Palette(NamedTuple):
    """Colours for fits and highlights, for a highlighted edge, for rows, and for low to high."""

    accent: str
    path: str
    rows: str
    stops: tuple[str, ...]

    def at(self, position: float) -> str:
        """Return the colour at a position from 0 to 1 along the stops.

        >>> GREY.at(0), GREY.at(0.5)
        ('#f7f7f7', '#a0a0a0')
        """
        place = position * (len(self.stops) - 1)
        stop = min(floor(place), len(self.stops) - 2)
        pairs = zip(channels(self.stops[stop]), channels(self.stops[stop + 1]))
        return "#" + bytes(round(a + (b - a) * (place - stop)) for a, b in pairs).hex()


# Both darken steadily, so their order survives any colour blindness.
COLOUR = Palette(
    SERIES[0], "#f0a56e", "#2f7fb5", ("#fffacd", "#bee4b4", "#69c5be", "#268cbe", "#1e3e8c")
)
GREY = Palette(BLACK, "#666666", "#8c8c8c", ("#f7f7f7", "#494949"))
PALETTES = {"colour": COLOUR, "grey": GREY}


def ink_on(fill: str) -> str:
    """Return black or white, whichever has more contrast. By WCAG's formula that is 4.5 or more."""
    red, green, blue = (((part / 255 + 0.055) / 1.055) ** 2.4 for part in channels(fill))
    luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    return BLACK if luminance > EVEN_CONTRAST else WHITE


# Whole pictures, and their files

FONT = "Helvetica, Arial, Liberation Sans, sans-serif"

SIDES = re.compile(r'width="([^"m]+)m*" height="([^"m]+)(m*)"')
"""A picture's width and height, and their unit: mm, or none."""

POINTS_PER_INCH, MM_PER_INCH = 72, 25.4

SCREEN_PPI, PRINT_PPI = 144, 600
"""A PNG's pixels to the inch: twice the SVG's own, or what journals ask of line drawings."""

MOST_PIXELS = 250_000_000
"""A PNG with more than this would take over a gigabyte of memory."""


class Svg(str):
    """The text of a picture, which shows itself in a notebook."""

    __slots__ = ()

    def _repr_svg_(self) -> str:
        return str(self)

    def save(self, path: FilePath) -> None:
        """Write the picture as SVG, PNG or PDF, as the path's extension asks."""
        write(path, self.content(format_of(path)))

    def content(self, extension: str) -> str | bytes:
        """Return what goes into a file with the extension "svg", "png" or "pdf"."""
        if extension == "svg":
            return self
        width, height, unit = SIDES.findall(self)[0]
        # The converter takes a pixel for a point, and so is right only about sizes without a unit.
        ppi, scale = (PRINT_PPI, POINTS_PER_INCH / MM_PER_INCH) if unit else (SCREEN_PPI, 1)
        width, height = float(width) * scale, float(height) * scale
        text = SIDES.sub(f'width="{width}" height="{height}"', self, count=1)
        if extension == "pdf":
            try:
                return bytes(converter().svg_to_pdf(text))
            except RuntimeError:
                raise RegtreeError(
                    "The PDF cannot hold one of the picture's fonts, such as that of colour emoji. "
                    "Write PNG or SVG, or leave the emoji out of the names and the title."
                ) from None
        if width * height * (ppi / POINTS_PER_INCH) ** 2 > MOST_PIXELS:
            raise RegtreeError("The picture is too large for PNG. Use SVG or PDF, or draw less.")
        return bytes(converter().svg_to_png(text, ppi=ppi))


def format_of(path: FilePath) -> str:
    """Return the format that a picture's path asks for. With no extension, it is SVG."""
    extension = os.path.splitext(path)[1][1:].lower() or "svg"
    if extension not in ("svg", "png", "pdf"):
        raise RegtreeError(f"Cannot draw {os.fspath(path)!r}. End its name in .svg, .png or .pdf.")
    return extension


def converter() -> ModuleType:
    """Return the optional package that writes PNG and PDF."""
    try:
        import vl_convert
    except ImportError:
        raise RegtreeError(
            "PNG and PDF need a converter: run `pip install vl-convert-python`. SVG needs nothing."
        ) from None
    return vl_convert


# Elements


def escaped(text: str) -> str:
    """Return text that stays text in XML.

    >>> escaped('<b> & "c"')
    '&lt;b&gt; &amp; &quot;c&quot;'
    """
    return escape(visible(text))


def tag(name: str, /, *content: str, **attributes: str | float | None) -> str:
    """Return an element. The `content` is markup; the attributes are escaped here.

    >>> tag("circle", r=2.50, stroke_width=1, fill=None)
    '<circle r="2.5" stroke-width="1"/>'
    """
    opening = name + "".join(map(attribute, attributes, attributes.values()))
    return f"<{opening}>{''.join(content)}</{name}>" if content else f"<{opening}/>"


@lru_cache  # most attributes of a large diagram are the same few
def attribute(key: str, value: str | float | None) -> str:
    """Return one attribute, with a space before it; nothing if it has no value."""
    if value is None:
        return ""
    text = escaped(value) if isinstance(value, str) else pixels(value)
    return f' {key.rstrip("_").replace("_", "-")}="{text}"'


def pixels(*coordinates: float) -> str:
    """Write coordinates to a tenth of a pixel."""
    return " ".join(f"{round(each, 1) + 0.0:.1f}".removesuffix(".0") for each in coordinates)


def rectangle(
    x: float, y: float, width: float, height: float, /, *content: str, **style: str | float | None
) -> str:
    """Return a rectangle."""
    return tag("rect", *content, x=x, y=y, width=width, height=height, **style)


def label(
    text: str, x: float, y: float, anchor: str = "middle", fill: str = MUTED, **style: str | float
) -> str:
    """Return one line of text."""
    style.setdefault("font_size", SIZE)
    return tag("text", escaped(text), x=x, y=y, text_anchor=anchor, fill=fill, **style)


def heading(text: str, x: float, y: float, size: float, anchor: str, fill: str = INK) -> str:
    """Return one line of bold text."""
    return label(text, x, y, anchor, fill, font_size=size, font_weight="bold")


def haloed(*labels: str) -> str:
    """Return text with white around it, so that it can be read over lines and dots."""
    style = {"stroke": WHITE, "stroke_linejoin": "round", "paint_order": "stroke"}
    return tag("g", *labels, stroke_width=3.5, **style)


def tooltip(lines: Iterable[str]) -> str:
    """Return what a browser shows while the pointer rests on the group that holds this."""
    text = "\n".join(map(escaped, lines))
    return tag("title", text) if text else ""


def moved(x: float, y: float, *parts: str, turn: float = 0) -> str:
    """Return parts that were drawn around the origin, turned by some degrees and put at (x, y)."""
    rotation = f" rotate({turn})" if turn else ""
    return tag("g", "\n".join(parts), transform=f"translate({pixels(x, y)}){rotation}")


def font_family(font: str) -> str:
    """Return the user's fonts and then the usual ones. CSS needs quotes round all but plain words.

    >>> font_family("Source Sans 3, serif").removesuffix(FONT)
    "'Source Sans 3', serif, "
    """
    names = [re.sub(r"""["'\\]""", "", name).strip() for name in font.split(",")]
    quoted = [name if re.fullmatch("[a-z][a-z-]*", name) else f"'{name}'" for name in names if name]
    return ", ".join([*quoted, FONT])


def document(
    width: float, height: float, parts: Iterable[str], font: str = "", printed: float | None = None
) -> Svg:
    """Return a whole picture, on white. It may be `printed` so many millimetres wide."""
    content = "\n".join(["", rectangle(0, 0, width, height, fill=WHITE), *parts, ""])
    element = tag(
        "svg",
        content,
        xmlns="http://www.w3.org/2000/svg",
        width=f"{printed:g}mm" if printed else width,
        height=f"{printed * height / width:g}mm" if printed else height,
        viewBox=pixels(0, 0, width, height),
        font_family=font_family(font),
        role="img",
        **{"xml:space": "preserve"},
    )
    return Svg(element + "\n")
