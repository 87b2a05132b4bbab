"""Text for pictures: how wide it is, how to fit it into less room, and readable numbers."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import floor, isfinite, log10

from ..text.notation import visible

SIZE = 11
"""The size of ordinary text, in pixels."""

WIDTHS = (
    (r"[ !',./:;I\[\]\\fijlt|()r-]", 0.32),
    (r"[@MWmw%…]", 1.0),
    (r"[A-Z&]", 0.74),
    (r"[!-~±≥≤×·−à-ž]", 0.6),
    (r"[\x80-\u05ff]", 0.8),  # from Latin to Hebrew
    (r"[\u0600-\uffff]", 1.05),  # Chinese, among others
    (r".", 1.3),  # emoji
)
"""Widths in Helvetica, rounded up, as shares of the font size. The first match holds."""

SUFFIXES = {1e3: "k", 1e6: "M", 1e9: "B", 1e12: "T"}

KEPT_START = 5
"""So many characters are kept of a start that names share, to say what kind of thing they are."""

FLOAT_DIGITS = 15
"""How many digits of a float can be trusted."""


@cache
def em(character: str) -> float:
    """Return a character's width as a share of the font size."""
    if unicodedata.combining(character):
        return 0.0
    return next(width for pattern, width in WIDTHS if re.match(pattern, character))


def text_width(text: str, size: float = SIZE) -> float:
    """Return about how wide a line is. With no font to measure, it errs on the wide side."""
    return sum(map(em, visible(text))) * size


def fitting(text: str, width: float, size: float) -> int:
    """Return how many of the first characters fit into this width, and at least one."""
    used = 0.0
    for count, character in enumerate(text):
        used += em(character) * size
        if used > width:
            return max(count, 1)
    return len(text)


def wrapped(text: str, width: float, size: float = SIZE) -> list[str]:
    """Break text into lines of at most this width: between words if possible, or else anywhere.

    >>> wrapped("flipper_length_mm of a bird", 90)
    ['flipper_length_', 'mm of a bird']
    """
    lines, rest = [], visible(text)
    while rest:
        end = fitting(rest, width, size)
        if end < len(rest):
            after_space, after_underscore = rest.rfind(" ", 0, end) + 1, rest.rfind("_", 0, end) + 1
            end = after_space or after_underscore or end
        lines.append(rest[:end].removesuffix(" "))
        rest = rest[end:].removeprefix(" ")
    return lines


def shortened(text: str, width: float, size: float = SIZE) -> str:
    """Return the text, without its middle if it is too wide. Names tend to differ at their ends.

    >>> shortened("x_coordinate_of_the_store", 90)
    'x_coor…_store'
    """
    text = visible(text)
    if text_width(text, size) <= width:
        return text
    half = (width - text_width("…", size)) / 2
    return text[: fitting(text, half, size)] + "…" + text[-fitting(text[::-1], half, size) :]


def abbreviated(names: Sequence[str], width: float, size: float = SIZE) -> list[str]:
    """Shorten names so that they still differ: by what they do not share, or else by a number.

    >>> abbreviated(["Store at Leeds, first floor", "Store at York, first floor", "Web"], 90)
    ['Store…Leeds…', 'Store…York…', 'Web']
    """
    alike = defaultdict(list)
    for name in names:
        alike[shortened(name, width, size)].append(name)
    short: dict[str, str] = {}
    for text, group in alike.items():
        texts = [text]
        if len(group) > 1:
            texts = [shortened(part, width, size) for part in differences(group)]
        short.update(zip(group, texts))
    if len(set(short.values())) == len(short):
        return [short[name] for name in names]
    room = width - text_width(f"{len(names)}: ", size)
    return [f"{count}: {shortened(name, room, size)}" for count, name in enumerate(names, 1)]


def shared_start(names: Sequence[str]) -> str:
    """Return the longest text that all the names start with."""
    start = names[0]
    while not all(name.startswith(start) for name in names):
        start = start[:-1]
    return start


def differences(names: Sequence[str]) -> list[str]:
    """Return the names with an ellipsis for the start, and for the end, that they all share."""
    start = shared_start(names).rstrip("0123456789")  # 10 and 11 do not become 0 and 1
    rests = [name.removeprefix(start) for name in names]
    end = shared_start([rest[::-1] for rest in rests])[::-1].lstrip("0123456789")
    before = start[:KEPT_START] + "…" if len(start) > KEPT_START else start
    after = "…" if end else ""
    return [before + rest.removesuffix(end) + after for rest in rests]


def readable(text: str) -> str:
    """Drop the zeros that pad a written number, and group its digits unless it could be a year.

    >>> readable("< 6000000.5000"), readable("1984.0000")
    ('< 6,000,000.5', '1984')
    """
    text = re.sub(r"(\.\d*[1-9])0+\b|\.0+\b", r"\1", text)
    return re.sub(r"(?<![.\d])\d{5,}", lambda digits: f"{int(digits[0]):,}", text)


def significant(value: float, digits: int, suffixed_from: float = 1e6) -> str:
    """Write a number to so many significant digits. A large one gets a suffix, if that is shorter.

    >>> significant(180796.06, 4), significant(6.0123e9, 3), significant(1.26e20, 2)
    ('180,800', '6.01B', '1.3e+20')
    """
    value = float(f"{value:.{digits}g}") + 0.0  # -0.0 + 0.0 is 0.0
    if suffixed_from <= abs(value) < 1000 * max(SUFFIXES):
        unit = max(unit for unit in SUFFIXES if unit <= abs(value))
        if value % (unit / 1000) == 0:  # three decimals at most
            return f"{value / unit:g}{SUFFIXES[unit]}"
    return f"{value:,.{FLOAT_DIGITS}g}"


def brief(value: float, scale: float, digits: int) -> str:
    """Write a number to so many digits, or to more if it takes more to see differences of `scale`.

    >>> brief(4201.7544, scale=800, digits=4), brief(1e9 + 0.5, scale=0.5, digits=4)
    ('4,202', '1,000,000,000.5')
    """
    if abs(value) <= scale / 10**FLOAT_DIGITS:  # nothing but a rounding error
        return "0"
    if isfinite(value) and isfinite(scale):
        digits = max(digits, floor(log10(abs(value))) - floor(log10(scale)) + 2)
    return significant(value, digits)
