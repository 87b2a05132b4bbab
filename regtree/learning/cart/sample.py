"""The training rows that reach one node."""

from collections.abc import Sequence
from math import fsum

from ...arithmetic.stats import Floats, Weights, picker
from ...inputs.dataset import Dataset, Rows
from ...model.nodes import Fit
from ...model.predictions import Constant, Equation, Prediction
from ...model.schema import Row


class Sample:
    """Some `rows` of a dataset, with their `targets`, their `weights` (or None) and their `X`.

    The node is `depth` splits below the root, and `parent` is the fit of the node above. While it
    is searched, `orderings` has the rows once for each feature that varies, sorted by its values.
    """

    def __init__(
        self, data: Dataset, rows: Rows, parent: Fit | None = None, depth: int = 0
    ) -> None:
        pick = picker(rows)
        self.data = data
        self.rows = rows
        self.parent = parent
        self.depth = depth
        self.targets: Floats = pick(data.targets)
        self.weights: Weights = pick(data.weights) if data.weights else None
        self.weight = fsum(self.weights) if self.weights else float(len(rows))
        self.orderings: dict[int, Rows] = {}

    @classmethod
    def whole(cls, data: Dataset) -> Sample:
        """Return the sample of a root: all the rows, with the orderings that the dataset sorted."""
        sample = cls(data, data.positions)
        sample.orderings = dict(data.orderings)
        return sample

    def part(self, rows: Rows, parent: Fit) -> Sample:
        """Return the sample of a child, which has these of the rows."""
        return Sample(self.data, rows, parent, self.depth + 1)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def X(self) -> Sequence[Row]:
        """The rows' features, a row at a time."""
        return picker(self.rows)(self.data.rows)

    def column(self, feature: int) -> Floats:
        """Return the rows' values of one feature."""
        return picker(self.rows)(self.data.columns[feature])

    def predicted(self, prediction: Prediction) -> list[float]:
        """Return what something predicts for each of the rows."""
        if type(prediction) is Constant:
            return [prediction.value] * len(self.rows)
        if type(prediction) is Equation:
            return prediction.predictions(self.column, len(self.rows))
        return [prediction.predict(row) for row in self.X]
