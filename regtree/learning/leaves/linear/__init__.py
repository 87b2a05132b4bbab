"""Linear leaves: a regularised model tree that needs no tuning. docs/linear-leaves.md has the method.

`ridge` fits a node as a correction to its parent, `levels` makes regressors of categories, `outliers`
sets absurd values aside, and `terms` turns the result into a short equation.
"""

from bisect import bisect_left
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import hypot, log
from operator import add, sub

from ....arithmetic.solver import Triangle, factor, leftover, quick_gram, with_ridge
from ....arithmetic.stats import Floats, picker, squared_error, weighted
from ....inputs.dataset import Dataset, Rows
from ....model.nodes import Fit, Leaf, Node
from ....model.predictions import Prediction
from ...growth import Limits
from ...leaf_model import LeafModel
from ...sample import Sample
from ...sweep import Cuts, Scratch, Sweep
from .levels import with_levels
from .ridge import Design, Draft, drafted, root_draft
from .terms import final_fits


@dataclass(frozen=True)
class LinearLimits(Limits):
    """The stopping rules of a model tree. If `tested`, each split must be worthwhile."""

    tested: bool = False

    def before_search(self, fit: Fit, depth: int) -> str | None:
        assert isinstance(fit, Draft)
        # The lightest penalty still leaves a trace of a perfect line.
        if fit.error <= 1e-14 * squared_error(fit.sample.targets, fit.sample.weights):
            return "it is pure, with no error left to remove"
        return super().before_search(fit, depth)

    def after_search(self, fit: Fit, children: Sequence[Fit]) -> str | None:
        if self.tested and not self.is_worthwhile(fit, children):
            return "its best split gains no more than luck could"
        return super().after_search(fit, children)

    def is_worthwhile(self, fit: Fit, children: Sequence[Fit]) -> bool:
        """Ask whether the split lowers the estimated error on new rows by more than luck would.

        n ln(before / after) is a likelihood ratio. The best of many cuts on many features makes it
        large by chance, so the bar rises with the number of features. A node that needed a large
        correction is likely to need more, so its estimate counts for it. The root's fit is no
        correction, and its children inherit its coefficients, so there they are not charged.
        """
        assert isinstance(fit, Draft)
        before = fit.error if fit.rows == len(fit.design.ones) else fit.estimated_error
        after = sum(child.estimated_error for child in children if isinstance(child, Draft))
        bar = (6 + 3 * log(len(fit.design.data.features))) * (len(children) - 1)
        return after == 0 or fit.rows * log(before / after) > bar or self.has_pattern(fit)

    def has_pattern(self, draft: Draft) -> bool:
        """Tell whether neighbours along some feature have like residuals, by four standard errors.

        A line through a staircase leaves a saw's teeth. No one cut helps much, and yet several do.
        """
        residuals, data = draft.load(draft.design), draft.design.data
        for feature, column in enumerate(data.columns):
            if data.features[feature].kind != "category":
                neighbours = pairwise(
                    data.present(feature, draft.sample.orderings.get(feature, ()))
                )
                products = [
                    residuals[a] * residuals[b] for a, b in neighbours if column[a] != column[b]
                ]
                if sum(products) > 4 * hypot(*products):
                    return True
        return False


REGRESSORS, STRENGTH = 7, 16
"""A cut is scored with the node's strongest regressors, and one middling penalty."""


class LinearSweep(Sweep):
    """Scores the median and the best step in the residuals, and then looks around the better."""

    exhaustive_levels = 0

    def __init__(self, leaf: LeafModel, sample: Sample, draft: Fit, scratch: Scratch) -> None:
        super().__init__(leaf, sample, draft, scratch)
        assert isinstance(draft, Draft)
        design = draft.design

        def effect(j: int) -> float:
            return draft.slopes.get(j, 0.0) ** 2 * draft.penalties[j]

        strongest = sorted(draft.penalties, key=effect, reverse=True)[:REGRESSORS]
        self.columns = [design.ones, *(design.columns[j] for j in strongest), draft.load(design)]
        self.ridge = [0.0, *(STRENGTH * draft.penalties[j] for j in strongest)]
        self.row = draft.weight / design.mean_weight / draft.rows  # a typical row's weight
        self.unit, self.best = draft.error / draft.rows, 0.0
        for row, residual in zip(sample.rows, draft.residuals):
            scratch[row] = residual / design.ones[row]
        self.residuals = scratch

    def error(self, products: Triangle) -> float:
        """Return the penalised error of a ridge fit to the rows that have this Gram matrix.

        Where the fit is good, the penalty would hide how good. Then a nearly plain fit is tried too,
        and charged for its coefficients.
        """
        error, rows, count = (
            leftover(factor(with_ridge(products, self.ridge))),
            products[0][0] / self.row,
            len(self.ridge),
        )
        if (
            error < 0.75 * (products[-1][-1] - products[-1][0] ** 2 / (products[0][0] or 1))
            and rows > 3 * count
        ):
            plain = leftover(
                factor(with_ridge(products, [penalty / 1000 for penalty in self.ridge]))
            )
            error = min(error, 2 * plain * (rows + count) / (rows - count))
        return error * self.unit

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        return [self.error(quick_gram(list(map(picker(rows[:end]), self.columns)))) for end in ends]

    def sides(self, rows: Rows, cuts: Cuts) -> dict[int, tuple[float, float]]:
        columns, total = list(map(picker(rows), self.columns)), len(rows)
        before: dict[int, Triangle] = {0: []}  # the Gram matrix of the first so many rows
        errors: dict[int, tuple[float, float]] = {}

        def extend(end: int) -> None:
            start = max(known for known in before if known < end)
            more = quick_gram([column[start:end] for column in columns])
            before[end] = [list(map(add, a, b)) for a, b in zip(before[start], more)] or more

        def score(places: list[int]) -> int:
            for end in places:
                extend(end)
            if total not in before:
                extend(total)
            for cut in places:
                after = [list(map(sub, a, b)) for a, b in zip(before[total], before[cut])]
                errors[cut] = self.error(before[cut]), self.error(after)
            return min(errors, key=lambda cut: sum(errors[cut]))

        def near(place: float) -> int:
            return cuts[min(bisect_left(cuts, place), len(cuts) - 1)]

        best = score(
            list(cuts) if len(cuts) <= 3 else sorted({near(total / 2), self.best_step(rows, cuts)})
        )
        # If that is near the lead, look to either side in halving steps, until two bring little.
        step, idle = total / 8, 0 if self.fit.error - sum(errors[best]) > 0.7 * self.best else 2
        while idle < 2 and step > 0.5:
            error = sum(errors[best])
            best = score(sorted({near(best - step), near(best + step)} - errors.keys()))
            step, idle = step / 2, 0 if sum(errors[best]) < 0.97 * error else idle + 1
        self.best = max(self.best, self.fit.error - sum(errors[best]))
        return dict(sorted(errors.items()))

    def best_step(self, rows: Rows, cuts: Cuts) -> int:
        """Return the cut at which the residuals' mean changes most, as mean leaves would find it."""
        pick, weights = picker(rows), self.sample.data.weights
        residuals = weighted(pick(self.residuals), weights and pick(weights))
        sums, total = [0.0, *accumulate(residuals)], len(rows)
        gains = [sums[k] ** 2 / (k * (total - k)) for k in cuts]
        return cuts[gains.index(max(gains))]


class LinearLeaf(LeafModel):
    """Predicts by a ridge regression. With `clamp=False`, it extrapolates without limit."""

    sweep_class = LinearSweep
    design: Design

    def __init__(self, clamp: bool = True) -> None:
        self.clamp = clamp

    def __repr__(self) -> str:
        return f"LinearLeaf(clamp={self.clamp})"

    def prepared(self, data: Dataset) -> LeafModel:
        leaf = copy(self)
        leaf.design = with_levels(data)
        return leaf

    def min_rows(self, data: Dataset) -> int:
        return min(max(len(data.targets) // 10, 4), 10)

    def fit(self, sample: Sample) -> Prediction:
        return self.finished(Leaf(self.fitted(sample))).fit.prediction

    def fitted(self, sample: Sample) -> Fit:
        parent = sample.parent
        return (
            drafted(self.design, sample, parent)
            if isinstance(parent, Draft)
            else root_draft(self.design, sample)
        )

    def finished(self, root: Node) -> Node:
        """Return the grown tree with an equation at every node."""
        return final_fits(root, self.design, self.clamp)
