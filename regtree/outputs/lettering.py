"""Text for pictures: how wide it is, how to fit it into less room, and readable numbers."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import takewhile
from math import floor, isfinite, log10

from .text.notation import visible

SIZE = 11
"""The size of all text but headings, in pixels. None is smaller."""

LINE_HEIGHT = 15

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

PART_OF_WORD = re.compile(r"[^_\u2e80-\uffff]{1,24}[ _]?|.")
"""Where a word that is wider than its line breaks: after an underscore or a Chinese character."""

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


@lru_cache(4096)  # fitting a diagram to its room measures the same lines many times
def text_width(text: str, size: float = SIZE) -> float:
    """Return about how wide a line is. With no font to measure, it errs on the wide side."""
    return sum(map(em, visible(text))) * size


def packed(pieces: Iterable[str], width: float, size: float = SIZE) -> list[str]:
    """Join pieces of text into lines of at most this width, without ever cutting a piece.

    >>> packed(["New York, ", "Hull, ", "Newcastle upon Tyne"], 90)
    ['New York, Hull,', 'Newcastle upon Tyne']
    """
    lines: list[str] = []
    for piece in pieces:
        if lines and text_width((lines[-1] + piece).rstrip(), size) <= width:
            lines[-1] += piece
        else:
            lines.append(piece)
    return [line.removesuffix(" ") for line in lines]


def wrapped(text: str, width: float, size: float = SIZE) -> list[str]:
    """Break text into lines of at most this width, between its words.

    >>> wrapped("flipper_length_mm of a bird", 90)
    ['flipper_length_', 'mm of a bird']
    """
    pieces = []
    for word in re.findall(r"[^ ]* |[^ ]+", visible(text)):
        pieces += [word] if text_width(word, size) <= width else PART_OF_WORD.findall(word)
    return packed(pieces, width, size)


def flowed(pieces: Iterable[str], width: float) -> list[str]:
    """Join pieces of text into lines, and wrap only a piece that is wider than a whole line."""
    return [part for line in packed(pieces, width) for part in wrapped(line, width)]


def listed(items: Sequence[str], width: float) -> list[str]:
    """Write the first items, as many as fit into this width and at least one. Count the rest.

    >>> listed(["Leeds", "York", "Hull", "Bath"], 80)
    ['Leeds, York', 'and 2 more']
    """
    count = 1
    while count < len(items) and text_width(", ".join(items[: count + 1])) <= width:
        count += 1
    if count >= len(items) - 1:  # the last takes little more room than to count it
        return [", ".join(items)]
    return [", ".join(items[:count]), f"and {len(items) - count:,} more"]


def shortened(text: str, width: float, size: float = SIZE) -> str:
    """Return the text, without its middle if it is too wide. Names tend to differ at their ends.

    >>> shortened("x_coordinate_of_the_store", 90)
    'x_coor…_store'
    """
    short = text = visible(text)
    kept = int(min(len(text) / 2, width))
    while kept > 0 and text_width(short, size) > width:
        short = f"{text[:kept]}…{text[-kept:]}"
        kept -= 1
    return short


def abbreviated(names: Sequence[str], width: float) -> list[str]:
    """Shorten names so that they still differ: by what they do not share, or else by a number.

    Every output that lacks room for some names or levels gives them all to this function.

    >>> abbreviated(["Store at Leeds, first floor", "Store at York, first floor", "Web"], 90)
    ['Store…Leeds…', 'Store…York…', 'Web']
    """
    short = {name: shortened(name, width) for name in names}
    alike = defaultdict(list)
    for name, text in short.items():
        alike[text].append(name)
    for group in alike.values():
        if len(group) > 1:
            short.update(zip(group, [shortened(part, width) for part in differences(group)]))
    if len(set(short.values())) < len(short):
        room = width - text_width(f"{len(names)}: ")
        return [f"{count}: {shortened(name, room)}" for count, name in enumerate(names, 1)]
    return [short[name] for name in names]


def shared_start(names: Sequence[str]) -> str:
    """Return what all the names start with, short of any digits: 10 and 11 are not 0 and 1."""
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*names))
    return "".join(letters[0] for letters in shared).rstrip("0123456789")


def differences(names: Sequence[str]) -> list[str]:
    """Return the names with an ellipsis for the start, and for the end, that they all share."""
    start = shared_start(names)
    rests = [name.removeprefix(start) for name in names]
    end = shared_start([rest[::-1] for rest in rests])[::-1]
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


def suffixed(value: float, digits: int, suffixed_from: float = 1e6) -> str:
    """Write a number to so many significant digits. A large one gets a suffix, if that is shorter.

    >>> suffixed(180796.06, 4), suffixed(6.0123e9, 3), suffixed(1.26e20, 2)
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
    return suffixed(value, digits)
