"""A fitted tree, and how a row finds its way through it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import repeat
from typing import NamedTuple, cast

from .nodes import Branch, Fit, Leaf, Node, bottom_up, walk
from .predictions import Constant, Equation
from .schema import MISSING, Features, Row
from .splits import Condition, Cut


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


class Size(NamedTuple):
    """One line of the cross-validation table. The errors are means over the rows."""

    penalty: float
    leaves: int
    training_error: float
    cv_error: float
    standard_error: float


@dataclass(frozen=True)
class Tree:
    """The root and its schema.

    `named` is whether the features' names came from the user. A row's error is its residual to
    the `power` 2, or 1 for median leaves. Residuals are counted in `unit`s, which is 1 unless
    the targets are so large or small that their squares would not fit in a float. `sizes` is the
    cross-validation table, if there was one.
    """

    root: Node
    features: Features
    target: str = "y"
    named: bool = True
    power: int = 2
    unit: float = 1.0
    sizes: tuple[Size, ...] = ()

    def __reduce__(self) -> tuple[object, ...]:
        return Tree, tuple(getattr(self, field.name) for field in fields(self))  # not the caches

    @cached_property
    def start(self) -> Fork | Stop:
        """Where `follow` begins."""
        return signposted(self.root)

    @cached_property
    def is_constant(self) -> bool:
        """Whether every node predicts one value."""
        return all(isinstance(node.fit.prediction, Constant) for node in self.nodes)

    @cached_property
    def plain_width(self) -> int | None:
        """The number of features, if all are numbers, so that a row needs no translating."""
        return len(self.features) if all(f.kind == "number" for f in self.features) else None

    @cached_property
    def nodes(self) -> list[Node]:
        """The nodes, parents first and left to right. A node's number is its position here."""
        return [node for node, _ in walk(self.root)]

    @cached_property
    def leaves(self) -> list[Leaf]:
        """The leaves, left to right."""
        return [node for node in self.nodes if isinstance(node, Leaf)]

    @cached_property
    def ends(self) -> list[Node]:
        """The nodes at which a row can end: the leaves, and multiway branches."""
        return [node for node in self.nodes if isinstance(node, Leaf) or node.is_multiway]

    @cached_property
    def depth(self) -> int:
        """The number of branches on the longest path."""
        return max(depth for _, depth in walk(self.root))

    def predict(self, row: Row) -> float:
        """Return the prediction for one row."""
        stop = follow(self.start, row)
        return stop.node.fit.prediction.predict(row) if stop.constant is None else stop.constant

    def predictions(self, rows: Sequence[Row]) -> list[float]:
        """Return the prediction for each row."""
        if self.is_constant:
            return cast(
                "list[float]", [stop.constant for stop in map(follow, repeat(self.start), rows)]
            )
        return list(map(self.predict, rows))

    def path(self, row: Row) -> Iterator[tuple[Condition, Node]]:
        """Yield each condition that the row meets, with the node that it leads to."""
        node = self.root
        while isinstance(node, Branch):
            condition, node = next(way for way in node.ways() if way[0].holds(row))
            yield condition, node

    @property
    def measure(self) -> str:
        """The name of the `spread`."""
        return "RMSE" if self.power == 2 else "MAE"

    @property
    def cv_spread(self) -> float | None:
        """The cross-validated RMSE or MAE of a tree of this size, if it was measured."""
        errors = [size.cv_error for size in self.sizes if size.leaves == len(self.leaves)]
        return self.unit * float(errors[0] ** (1 / self.power)) if errors else None

    def spread(self, fit: Fit) -> float:
        """Return the typical size of a node's residuals: their RMSE, or for medians their MAE."""
        return self.unit * float((fit.error / fit.weight) ** (1 / self.power))

    def importances(self) -> list[float]:
        """Return each feature's share of the error that the splits and the equations remove."""
        credit = [0.0] * len(self.features)
        for node in self.nodes:
            prediction = node.fit.prediction
            if isinstance(node, Branch):
                fits = [child.fit for child in node.children]
                gain = node.fit.error - sum(fit.error for fit in fits)
                if isinstance(prediction, Equation):
                    # The branch's equation had a part of the step, and is now out of use.
                    steps = [(fit.value - node.fit.value) / self.unit for fit in fits]
                    gain = max(gain, sum(fit.weight * step**2 for fit, step in zip(fits, steps)))
                credit[node.split.feature] += max(gain, 0.0)
            elif isinstance(prediction, Equation):
                for term in prediction.terms:
                    credit[term.feature] += term.credit
        total = sum(credit)
        return [share / total for share in credit] if total else credit
