"""Linear leaves: a regularised model tree that needs no tuning. docs/linear-leaves.md has the method.

`design` makes the regressors, and `levels` adds those for categories. `ridge` fits a node as a
correction to its parent, `sweep` scores cuts, and `terms` turns the result into a short equation.
"""

from collections.abc import Sequence
from math import log

from regtree.arithmetic.stats import squared_error
from regtree.data.dataset import Dataset
from regtree.learning.leaf_model import LeafModel, Sweep
from regtree.learning.leaves.linear.design import Design
from regtree.learning.leaves.linear.levels import with_levels
from regtree.learning.leaves.linear.ridge import Draft, drafted
from regtree.learning.leaves.linear.sweep import LinearSweep
from regtree.learning.leaves.linear.terms import final_fits
from regtree.learning.sample import Sample
from regtree.model.nodes import Fit, Leaf, Node
from regtree.model.predictions import Prediction


class LinearLeaf(LeafModel):
    """Predicts by a ridge regression. With `clamp=False`, it extrapolates without limit."""

    exhaustive_levels = 0
    sizes_itself = True
    design: Design

    def __init__(self, clamp: bool = True) -> None:
        self.clamp = clamp

    def __repr__(self) -> str:
        return f"LinearLeaf(clamp={self.clamp})"

    def prepared(self, data: Dataset) -> LeafModel:
        leaf = LinearLeaf(self.clamp)
        leaf.design = with_levels(data)
        return leaf

    def min_rows(self, data: Dataset) -> int:
        return 10

    def fit(self, sample: Sample) -> Prediction:
        return self.finished(Leaf(self.fitted(sample))).fit.prediction

    def fitted(self, sample: Sample, parent: Fit | None = None) -> Fit:
        return drafted(self.design, sample, parent if isinstance(parent, Draft) else None)

    def is_pure(self, sample: Sample, fit: Fit) -> bool:
        # The lightest penalty still leaves a trace of a perfect line.
        return super().is_pure(sample, fit) or fit.error <= 1e-14 * squared_error(sample.targets, sample.weights)

    def is_worthwhile(self, fit: Fit, children: Sequence[Fit]) -> bool:
        """Ask whether the split lowers the estimated error on new rows by more than luck would.

        n ln(before / after) is a likelihood ratio. The best of many cuts on many features makes it
        large by chance, so the bar rises with the number of features.
        """
        assert isinstance(fit, Draft)
        before = fit.error if fit.rows == len(self.design.ones) else fit.estimated_error
        after = sum(child.estimated_error for child in children if isinstance(child, Draft))
        bar = (6 + 4 * log(len(self.design.data.features))) * (len(children) - 1)
        return after == 0 or fit.rows * log(before / after) > bar

    def sweep(self, sample: Sample, fit: Fit) -> Sweep:
        assert isinstance(fit, Draft)
        return LinearSweep(self, self.design, fit)

    def finished(self, root: Node) -> Node:
        return final_fits(root, self, self.design, self.clamp)
