"""Linear leaves: a model tree that needs no tuning. docs/linear-leaves.md has the method.

`design` makes the regressors, `ridge` fits a node as a correction to its parent, `cuts` finds where
two equations do better than one, and `terms` shortens the equations that users see.
"""

from copy import copy
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor, log, log10

from ....arithmetic.stats import mean, rows_worth
from ....inputs.dataset import Dataset
from ....model.nodes import Node, assembled, walk
from ....model.paths import Path, Place, Traffic
from ....model.predictions import Equation
from ...cart.leaf import LeafModel
from ...cart.sample import Sample
from .cuts import LinearSweep
from .design import Design
from .ridge import node_slopes
from .terms import Shortening

FEWEST_ROWS, ENOUGH_ROWS = 2, 15
"""A leaf has a tenth of a small table's rows, within these bounds. Two rows make a line."""

MOST_LEAVES = 200
"""A tree that sizes itself has no leaf with under this share of the rows, which bounds its time."""


LUCK, LUCK_OF_FEATURES = 10, 3
"""On noise, the best split of p features seldom has more evidence than 10 + 3 ln p. The subtree
below such a split would take most of the time, only to be pruned."""


class LinearLeaf(LeafModel):
    """Predicts by a ridge regression, within the range of the targets unless `clamp` is false."""

    has_equations = True
    sweep_class = LinearSweep
    design: Design

    def __init__(self, clamp: bool = True) -> None:
        self.clamp = clamp

    def __repr__(self) -> str:
        return f"{type(self).__name__}(clamp={self.clamp})"

    def prepared(self, data: Dataset) -> LinearLeaf:
        leaf = copy(self)
        leaf.design = Design(data)
        return leaf

    def min_rows(self, data: Dataset) -> int:
        return min(max(len(data.targets) // 10, FEWEST_ROWS), ENOUGH_ROWS)

    def floor(self, data: Dataset) -> int:
        return max(self.min_rows(data), len(data.targets) // MOST_LEAVES)

    def least_evidence(self, data: Dataset) -> float:
        rows_to_a_row = len(data.targets) / rows_worth(data.weights) if data.weights else 1
        return (LUCK + LUCK_OF_FEATURES * log(len(data.features))) * rows_to_a_row

    def fit(self, sample: Sample) -> Equation:
        equation = self.design.equation(node_slopes(self.design, sample), sample)
        if not self.clamp:
            return equation
        low, high = round_range(sample.data.targets[0], sample.data.targets[-1])
        return replace(equation, low=low, high=high)

    def finished(self, root: Node, data: Dataset) -> Node:
        """Return the tree with each node's equation shortened, and its error measured again."""
        design, traffic, parts = Design(data), Traffic(root, data.rows), []
        of_a_leaf = mean([node.fit.error for node in walk(root) if not node.children])
        for path in walk(Path(root)):
            node, fit = path.node, path.node.fit
            if path.is_rest:
                continue
            if isinstance(fit.prediction, Equation):
                sample = Sample(data, traffic.through(Place(node, path.number)))
                shortening = Shortening(design, sample, path.conditions)
                usual_error = fit.error if node.children else of_a_leaf
                fit = self.measured(shortening.of(fit.prediction, fit.error, usual_error), sample)
            parts.append((fit, node.split, len(node.children)))
        return assembled(parts)


def round_range(low: float, high: float) -> tuple[float, float]:
    """Return a range, widened to round numbers. Zero is round, so neither end can pass it.

    >>> round_range(0.004, 3.8188), round_range(2700.0, 6325.0)
    ((0.0, 3.9), (2700.0, 6400.0))
    """
    if low == high:
        return low, high
    step = Fraction(10) ** (floor(log10(high - low)) - 1)
    below = floor(Fraction(repr(low)) / step) * step
    above = ceil(Fraction(repr(high)) / step) * step
    return float(below), float(above)
