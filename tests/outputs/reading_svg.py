"""Reading back what a picture shows."""

import re
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"
NAMES = "svg g a rect path text circle polygon title linearGradient stop".split()


def texts(svg):
    """The lines of text in a picture, or in one element of it."""
    root = ElementTree.fromstring(svg) if isinstance(svg, str) else svg
    assert {element.tag for element in root.iter()} <= {SVG + name for name in NAMES}
    return [(text.text or "").strip(" \xa0") for text in root.iter(SVG + "text")]


def of_class(svg, name):
    root = ElementTree.fromstring(svg) if isinstance(svg, str) else svg
    return [element for element in root.iter() if name in element.get("class", "").split()]


def points(path):
    """The pixels that a path moves or draws to. y goes down."""
    return [(float(x), float(y)) for x, y in re.findall(r"[ML]([\d.]+) ([\d.]+)", path.get("d"))]
