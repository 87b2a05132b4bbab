"""The way from the root to a node: as a number, as conditions, and as a row takes it.

Nodes are numbered from 0 in the order of `walk`, so a subtree has a run of numbers to itself. A
`Path` has the conditions that lead to a node. Every prediction comes through `follow`.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isnan
from typing import NamedTuple

from .nodes import Leaf, Node, assembled, fold, walk
from .schema import Row
from .splits import Condition, Cut, Groups, Levels, Split


@dataclass(slots=True)
class Place:
    """A node with its number and depth. `walk(Place(root))` numbers a whole tree."""

    node: Node
    number: int = 0
    depth: int = 0

    @property
    def children(self) -> list[Place]:
        """The node's children, with their numbers."""
        places, number = [], self.number + 1
        for child in self.node.children:
            places.append(Place(child, number, self.depth + 1))
            number += child.size
        return places


def trimmed(root: Node, keep: Callable[[Place], bool]) -> Node:
    """Return the tree with each branch that is not kept turned into a leaf."""
    parts = []
    for place in walk(Place(root), into=keep):
        node = place.node
        parts.append((node.fit, node.split, len(node.children) if keep(place) else 0))
    return assembled(parts)


class Path(NamedTuple):
    """The way from the root to a node. `walk(Path(root))` yields every path.

    `last` is the condition of the last step. `conditions` has all of them, merged by feature.
    """

    node: Node
    number: int = 0
    depth: int = 0
    parent: Path | None = None
    last: Condition | None = None
    conditions: Mapping[int, Condition] = {}

    @property
    def children(self) -> list[Path]:
        """The paths that are one step longer. Every row that gets this far takes exactly one."""
        paths = []
        for condition, place in ways(Place(self.node, self.number, self.depth)):
            earlier = self.conditions.get(condition.feature)
            merged = earlier.both(condition) if earlier else condition
            conditions = {**self.conditions, condition.feature: merged}
            paths.append(Path(place.node, place.number, place.depth, self, condition, conditions))
        return paths

    @property
    def step(self) -> Condition:
        """The last condition as people read it, without levels that cannot get this far."""
        assert self.last is not None, "the root has no step"
        return self.conditions[self.last.feature] if isinstance(self.last, Levels) else self.last

    @property
    def is_rest(self) -> bool:
        """Whether this is the way of the levels that no child of a multiway branch takes."""
        return self.parent is not None and self.parent.number == self.number


def ways(place: Place) -> Iterator[tuple[Condition, Place]]:
    """Yield each way out of a node: a condition, and where it leads.

    A multiway branch has one more way than children. Any other level stops at the branch itself,
    which that way shows as a leaf with the branch's own fit and number.
    """
    split = place.node.split
    if split:
        yield from zip(split.conditions(), place.children)
    if isinstance(split, Groups) and split.is_multiway:
        yield split.rest(), Place(Leaf(place.node.fit), place.number, place.depth + 1)


# Following rows


class Fork:
    """A split with the way on from each side, laid out so that following it calls no method."""

    __slots__ = ("feature", "left", "levels", "missing", "other", "right", "threshold")

    def __init__(self, split: Split, ways: Sequence[Way], number: int) -> None:
        self.feature = split.feature
        self.missing = ways[split.missing]
        self.levels: dict[float, Way] | None = None
        if isinstance(split, Cut):
            self.threshold = split.threshold
            self.left, self.right = ways
        else:
            self.levels = {code: way for group, way in zip(split.groups, ways) for code in group}
            self.other = number if split.other is None else ways[split.other]


type Way = Fork | int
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
