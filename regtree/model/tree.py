"""A fitted tree: the nodes, and what it takes to read them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple

from regtree.model.conditions import Condition
from regtree.model.nodes import Branch, Fit, Leaf, Node, walk
from regtree.model.predictions import Equation
from regtree.model.routing import Fork, Stop, follow, signposted
from regtree.model.schema import Features, Row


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

    def predictions(self, rows: Iterable[Row]) -> list[float]:
        """Return the prediction for each row."""
        return list(map(self.predict, rows))

    def path(self, row: Row) -> Iterator[tuple[Condition, Node]]:
        """Yield each condition that the row meets, with the node that it leads to."""
        node = self.root
        while isinstance(node, Branch):
            condition, node = next(way for way in node.ways() if way[0].holds(row))
            yield condition, node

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
