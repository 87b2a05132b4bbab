"""Where a node stands in its tree: its number, and the conditions on the way to it.

Nodes are numbered from 0 in the order of `walk`, so a subtree has a run of numbers to itself.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from .nodes import Leaf, Node, assembled, walk
from .splits import Condition, Groups, Levels


@dataclass(slots=True)
class Place:
    """A node with its number and depth. `walk(Place(root))` numbers a whole tree."""

    node: Node
    number: int = 0
    depth: int = 0

    @property
    def children(self) -> list["Place"]:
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
    parent: "Path | None" = None
    last: Condition | None = None
    conditions: Mapping[int, Condition] = {}

    @property
    def children(self) -> list["Path"]:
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
