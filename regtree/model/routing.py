"""How a row finds the node at which it ends. Every prediction comes through `follow`."""

from bisect import bisect_left
from collections.abc import Sequence
from math import isnan

from .nodes import Node, fold
from .paths import Place
from .schema import Row
from .splits import Cut, Split


class Fork:
    """A split with the way on from each side, laid out so that following it calls no method."""

    __slots__ = ("feature", "left", "levels", "missing", "other", "right", "threshold")

    def __init__(self, split: Split, ways: Sequence["Way"], number: int) -> None:
        self.feature = split.feature
        self.missing = ways[split.missing]
        self.levels: dict[float, Way] | None = None
        if isinstance(split, Cut):
            self.threshold = split.threshold
            self.left, self.right = ways
        else:
            self.levels = {code: way for group, way in zip(split.groups, ways) for code in group}
            self.other = number if split.other is None else ways[split.other]


Way = Fork | int
"""What lies ahead of a row: another fork, or the number of the node at which it ends."""


def forks(root: Node) -> Way:
    """Return the start of the way through a tree."""

    def way_from(place: Place, below: list[Way]) -> Way:
        split = place.node.split
        return Fork(split, below, place.number) if split else place.number

    return fold(Place(root), way_from)


def follow(way: Way, row: Row) -> int:
    """Return the number of the node at which the row ends."""
    while type(way) is Fork:
        value = row[way.feature]
        if way.levels is not None:
            way = way.missing if isnan(value) else way.levels.get(value, way.other)
        elif value < way.threshold:
            way = way.left
        elif value >= way.threshold:
            way = way.right
        else:  # a missing value, NaN, fails every comparison
            way = way.missing
    assert type(way) is int
    return way


class Traffic:
    """Which of some rows reach each node of a tree, as positions among those rows.

    Sorted by where they end, the rows that pass through a node stand together.
    """

    def __init__(self, root: Node, rows: Sequence[Row]) -> None:
        start = forks(root)
        ends = [follow(start, row) for row in rows]
        self.positions = sorted(range(len(rows)), key=ends.__getitem__)
        self.ends = sorted(ends)

    def through(self, place: Place) -> list[int]:
        """Return the rows that reach a node."""
        return self.between(place.number, place.number + place.node.size)

    def ending_at(self, place: Place) -> list[int]:
        """Return the rows that go no further than a node."""
        return self.between(place.number, place.number + 1)

    def between(self, first: int, stop: int) -> list[int]:
        """Return the rows that end at a node with a number in `range(first, stop)`."""
        return self.positions[bisect_left(self.ends, first) : bisect_left(self.ends, stop)]
