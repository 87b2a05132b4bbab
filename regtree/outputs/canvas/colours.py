"""The colours of pictures."""

from math import floor
from typing import NamedTuple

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
