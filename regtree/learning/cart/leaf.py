"""A leaf model says what a leaf predicts. This is all that growth knows about a kind of leaf."""

from abc import ABC, abstractmethod
from math import ulp

from ...arithmetic.stats import ROUNDING, Floats, mean
from ...errors import RegtreeError
from ...inputs.dataset import Dataset
from ...model.losses import Loss, SquaredError
from ...model.nodes import Fit, Node
from ...model.predictions import Constant, Prediction
from .sample import Sample


class LeafModel(ABC):
    """A kind of leaf. A subclass needs only `fit`."""

    loss: Loss = SquaredError()
    """What the predictions are judged by."""

    has_equations = False
    """Whether a leaf's prediction varies from row to row."""

    @abstractmethod
    def fit(self, sample: Sample) -> Prediction:
        """Return the best prediction for these rows."""

    def min_rows(self, data: Dataset) -> int:
        """Return the fewest rows that a leaf may have, unless the user says otherwise."""
        return 1

    def floor(self, data: Dataset) -> int:
        """Return the same for a tree that sizes itself, and could not gain by smaller leaves."""
        return self.min_rows(data)

    def least_evidence(self, data: Dataset) -> float:
        """Return the n ln(error before / error after) under which it need not grow a split."""
        return 0.0

    def prepared(self, data: Dataset) -> LeafModel:
        """Return the leaf model for one tree: a copy, if there is work that the nodes can share."""
        return self

    def finished(self, root: Node, data: Dataset) -> Node:
        """Return a pruned tree with its predictions in their final form."""
        return root

    def fitted(self, sample: Sample) -> Fit:
        """Return the prediction for these rows, with its error on them."""
        return self.measured(self.fit(sample), sample)

    def measured(self, prediction: Prediction, sample: Sample) -> Fit:
        """Return any prediction with its error on these rows."""
        rows = len(sample.rows)
        if isinstance(prediction, Constant):
            value = prediction.value
            error = self.loss.total(sample.targets, [value] * rows, sample.weights)
        elif not hasattr(prediction, "predict"):
            raise RegtreeError(
                f"{type(self).__name__}.fit returned {prediction!r:.60}. Return Constant(value), "
                "or any other object that has a method predict(row)."
            )
        else:
            predicted = sample.predicted(prediction)
            value = mean(predicted, sample.weights)
            error = self.loss.total(sample.targets, predicted, sample.weights)
            if is_exact(sample.targets, predicted):
                error = 0.0
        return Fit(prediction, value, rows, sample.weight, error)


class MeanLeaf(LeafModel):
    """Predicts the mean of its targets: the classic regression tree (CART)."""

    def fit(self, sample: Sample) -> Constant:
        return Constant(mean(sample.targets, sample.weights))


def is_exact(targets: Floats, predicted: Floats) -> bool:
    """Tell whether a formula gives every target, but for the rounding of floats."""
    low, high = min(targets), max(targets)
    rounding = ROUNDING * (high - low) + 4 * ulp(max(high, -low))  # a few steps, each rounded
    return all(abs(y - value) <= rounding for y, value in zip(targets, predicted))
