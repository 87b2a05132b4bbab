"""Writing SVG, and turning it into PNG and PDF."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from importlib import import_module
from math import prod
from types import ModuleType

from ...errors import RegtreeError
from ...files import FilePath, write
from ..text.notation import visible
from .colours import INK, MUTED, WHITE
from .lettering import SIZE

FONT = "Helvetica, Arial, Liberation Sans, sans-serif"

SHARPNESS = 2
"""A PNG has this many pixels for each of the SVG's, so that it is sharp on a slide or in print."""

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
        if extension == "pdf":
            return bytes(converter().svg_to_pdf(self))
        sides = re.findall(r'viewBox="0 0 (\S+) (\S+)"', self)[0]
        if prod(float(side) * SHARPNESS for side in sides) > MOST_PIXELS:
            raise RegtreeError("The picture is too large for PNG. Use SVG or PDF, or draw less.")
        return bytes(converter().svg_to_png(self, scale=SHARPNESS))


def format_of(path: FilePath) -> str:
    """Return the format that a picture's path asks for. With no extension, it is SVG."""
    extension = os.path.splitext(path)[1][1:].lower() or "svg"
    if extension not in ("svg", "png", "pdf"):
        raise RegtreeError(f"Cannot draw {os.fspath(path)!r}. End its name in .svg, .png or .pdf.")
    return extension


def converter() -> ModuleType:
    """Return the optional package that writes PNG and PDF."""
    try:
        return import_module("vl_convert")
    except ImportError:
        raise RegtreeError(
            "PNG and PDF need a converter: run `pip install vl-convert-python`. SVG needs nothing."
        ) from None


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
    x: float, y: float, width: float, height: float, /, **style: str | float | None
) -> str:
    """Return a rectangle."""
    return tag("rect", x=x, y=y, width=width, height=height, **style)


def label(
    text: str,
    x: float,
    y: float,
    size: float = SIZE,
    anchor: str = "middle",
    fill: str = MUTED,
    **style: str | float | None,
) -> str:
    """Return one line of text."""
    content = escaped(text)
    return tag("text", content, x=x, y=y, font_size=size, text_anchor=anchor, fill=fill, **style)


def heading(text: str, x: float, y: float, size: float, anchor: str = "start") -> str:
    """Return one line of bold text."""
    return label(text, x, y, size, anchor, INK, font_weight="bold")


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


def document(width: float, height: float, parts: Iterable[str], font: str = FONT) -> Svg:
    """Return a whole picture, on white."""
    content = "\n".join(["", rectangle(0, 0, width, height, fill=WHITE), *parts, ""])
    element = tag(
        "svg",
        content,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=pixels(0, 0, width, height),
        font_family=font,
        role="img",
        **{"xml:space": "preserve"},
    )
    return Svg(element + "\n")
