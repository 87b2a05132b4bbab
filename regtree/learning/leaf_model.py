"""The leaf protocol: all that growth and pruning know about a kind of leaf, and how it scores cuts."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from math import ulp

from ..arithmetic.stats import ROUNDING, Floats, mean, picker, squared_error, weighted
from ..inputs.dataset import Dataset
from ..model.nodes import Fit, Node
from ..model.predictions import Prediction
from .sample import Rows, Sample, changes

Cuts = Sequence[int]
"""Ascending places to cut rows that stand in a line: cut k sends the first k rows left."""

Gains = tuple[Cuts, Floats]
"""Cuts, and the drop in summed error that each brings."""


class LeafModel(ABC):
    """A kind of leaf. A subclass needs only `fit`; the rest has defaults that follow from it."""

    power = 2
    """A row's error is the size of its residual to this power."""

    exhaustive_levels = 5
    """Try every subset of up to this many levels. More are put in order and cut like a number."""

    sizes_itself = False
    """Whether `is_worthwhile` takes the place of cross-validation when pruning is "auto"."""

    @abstractmethod
    def fit(self, sample: Sample) -> Prediction:
        """Return the best prediction for these rows."""

    def min_rows(self, data: Dataset) -> int:
        """Return the fewest rows that a leaf may have, unless the user says otherwise."""
        return 1

    def fitted(self, sample: Sample, parent: Fit | None = None) -> Fit:
        """Return the prediction for these rows with its error, given the fit of the node above."""
        prediction = self.fit(sample)
        values = [prediction.predict(row) for row in sample.X]
        losses = [abs(y - value) ** self.power for y, value in zip(sample.targets, values)]
        error = sum(weighted(losses, sample.weights))
        return Fit(prediction, mean(values, sample.weights), len(sample), sample.weight, error)

    def is_pure(self, sample: Sample, fit: Fit) -> bool:
        """Tell whether the error is zero up to rounding, so that no split could lower it."""
        low, high = sample.targets[0], sample.targets[-1]
        spread = (squared_error(sample.targets, sample.weights) / sample.weight) ** 0.5
        noise = ROUNDING * spread + ulp(max(high, -low))
        return low == high or bool(fit.error <= sample.weight * noise**self.power)

    def is_worthwhile(self, fit: Fit, children: Sequence[Fit]) -> bool:
        """Tell whether a split passes the model's own test, if it `sizes_itself`."""
        return True

    def sweep(self, sample: Sample, fit: Fit) -> "Sweep":
        """Return the object that scores this node's cuts."""
        return Sweep(self, sample, fit)

    def prepared(self, data: Dataset) -> "LeafModel":
        """Return a leaf model for one tree on this data, with any work done that nodes share."""
        return self

    def finished(self, root: Node) -> Node:
        """Return the grown tree with its predictions in their final form."""
        return root


class Sweep:
    """Scores the cuts of one node by fitting both sides again. Subclasses use running sums."""

    def __init__(self, leaf: LeafModel, sample: Sample, fit: Fit) -> None:
        self.leaf, self.sample, self.fit = leaf, sample, fit

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        """Return the error of a leaf that is fitted to `rows[:end]`, for each end."""
        data = self.sample.data
        return [self.leaf.fitted(Sample(data, rows[:end]), self.fit).error for end in ends]

    def sides(self, rows: Rows, cuts: Cuts) -> tuple[Cuts, Floats, Floats]:
        """Return the cuts that are worth scoring, with the errors to their left and right."""
        right = self.errors(rows[::-1], [len(rows) - cut for cut in reversed(cuts)])
        return cuts, self.errors(rows, cuts), right[::-1]

    def gains(self, rows: Rows, cuts: Cuts, floor: float | None) -> Gains:
        """Score the cuts. Given a `floor`, skip any that is sure to lose to it or to another."""
        cuts, left, right = self.sides(rows, cuts)
        return cuts, [self.fit.error - a - b for a, b in zip(left, right)]

    def along(
        self, column: Floats, rows: Rows, least: int, floor: float | None, distinct: int
    ) -> Gains:
        """Score the cuts of rows in the order of a column with about so many `distinct` values."""
        cuts = changes(column, rows, least, distinct)
        return self.gains(rows, cuts, floor) if cuts else ((), ())

    @cached_property
    def residuals(self) -> Floats:
        """What the node's fit leaves of each target, times its weight, by row of the dataset."""
        predict = self.fit.prediction.predict
        return self.sample.by_row(
            [y - predict(x) for y, x in zip(self.sample.targets, self.sample.X)]
        )

    def rank(self, rows: Rows) -> float:
        """Return the number by which a level with these rows is put in order: its mean residual."""
        pick, weights = picker(rows), self.sample.data.weights
        return sum(pick(self.residuals)) / (len(rows) if weights is None else sum(pick(weights)))
