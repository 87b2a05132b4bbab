"""A tidy tree layout (Reingold and Tilford, 1981), for boxes of any width.

Each subtree is pushed up against its left sibling until, on some level, their outlines touch. A
parent sits midway between its first and last child.
"""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass
class Outline:
    """One side of a subtree: how far it reaches on each level, deepest first, plus a common `shift`."""

    reaches: list[float]
    shift: float = 0.0

    def at(self, level: int) -> float:
        """Return the reach on a level, where the top one is 0."""
        return self.reaches[-1 - level] + self.shift

    def in_front_of(self, other: "Outline") -> "Outline":
        """Return this outline, continued by the other where that goes deeper. The longer is reused."""
        if len(self.reaches) >= len(other.reaches):
            return self
        for level in range(len(self.reaches)):
            other.reaches[-1 - level] = self.at(level) - other.shift
        return other


def centres(parents: Sequence[int | None], widths: Sequence[float], gap: float) -> list[float]:
    """Return each node's centre, with the leftmost edge at 0. Parents must come before children.

    >>> centres([None, 0, 0], [10, 20, 20], gap=4)
    [22.0, 10.0, 34.0]
    """
    children: list[list[int]] = [[] for _ in parents]
    for node, parent in enumerate(parents):
        if parent is not None:
            children[parent].append(node)
    offsets = [0.0] * len(parents)  # from the parent's centre
    outlines: dict[int, tuple[Outline, Outline]] = {}
    for node in reversed(range(len(parents))):
        left, right = Outline([]), Outline([])
        for child in children[node]:
            near, far = outlines.pop(child)
            shared = range(min(len(right.reaches), len(near.reaches)))
            near.shift += (push := max((right.at(i) + gap - near.at(i) for i in shared), default=0.0))
            far.shift += push
            offsets[child], left, right = push, left.in_front_of(near), far.in_front_of(right)
        middle = offsets[children[node][-1]] / 2 if children[node] else 0.0
        for child in children[node]:
            offsets[child] -= middle
        for outline, edge in (left, -widths[node] / 2), (right, widths[node] / 2):
            outline.shift -= middle
            outline.reaches.append(edge - outline.shift)
        outlines[node] = left, right
    places = [-min(outlines[0][0].reaches) - outlines[0][0].shift]
    for node, parent in enumerate(parents):
        if parent is not None:
            places.append(places[parent] + offsets[node])
    return places
