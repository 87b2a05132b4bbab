"""How a row finds its leaf."""

from collections.abc import Iterator, Sequence

from regtree.model.nodes import Branch, Node, bottom_up, walk
from regtree.model.predictions import Constant
from regtree.model.schema import MISSING, Row
from regtree.model.splits import Cut


class Stop:
    """Where a row ends: a node, its number, and its value if that is the same for all rows."""

    __slots__ = ("constant", "node", "number")

    def __init__(self, node: Node, number: int) -> None:
        self.node, self.number = node, number
        prediction = node.fit.prediction
        self.constant = prediction.value if isinstance(prediction, Constant) else None


class Fork:
    """A split, laid out so that following it takes no method call."""

    __slots__ = ("feature", "left", "levels", "missing", "other", "right", "threshold")

    def __init__(self, branch: Branch, ways: Sequence["Fork | Stop"], here: Stop) -> None:
        split = branch.split
        self.feature, self.left, self.right = split.feature, ways[0], ways[1]
        self.missing = ways[split.missing]
        if isinstance(split, Cut):
            self.threshold = split.threshold
            return
        self.threshold = MISSING  # nothing is below or above NaN, so `follow` looks up the level
        self.levels = {code: way for group, way in zip(split.groups, ways) for code in group}
        self.other = here if split.other is None else ways[split.other]


def signposted(root: Node) -> Fork | Stop:
    """Return the start of the way through a tree. Nodes are numbered in the order of `walk`."""
    ways: list[Fork | Stop] = []
    for number, (node, _) in reversed(list(enumerate(walk(root)))):
        here = Stop(node, number)
        if isinstance(node, Branch):
            ways.append(Fork(node, [ways.pop() for _ in node.children], here))
        else:
            ways.append(here)
    return ways[0]


def follow(way: Fork | Stop, row: Row) -> Stop:
    """Return where the row ends."""
    while type(way) is Fork:
        value = row[way.feature]
        if value < way.threshold:
            way = way.left
        elif value >= way.threshold:
            way = way.right
        elif value != value:
            way = way.missing
        else:
            way = way.levels.get(value, way.other)
    assert type(way) is Stop
    return way


def visits(root: Node, rows: Sequence[Row]) -> Iterator[tuple[Node, list[int], list[int]]]:
    """Yield each node, bottom up, with the rows that pass through it and those that end at it."""
    start = signposted(root)
    ending: dict[int, list[int]] = {}
    for position, row in enumerate(rows):
        ending.setdefault(id(follow(start, row).node), []).append(position)
    passing: dict[int, list[int]] = {}
    for node in bottom_up(root):
        ended = ending.pop(id(node), [])
        passing[id(node)] = through = ended.copy()
        for child in node.children:
            through += passing.pop(id(child))
        yield node, through, ended
