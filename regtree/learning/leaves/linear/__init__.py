"""Linear leaves: a regularised model tree that needs no tuning. docs/linear-leaves.md has the method.

`ridge` fits a node as a correction to its parent, `levels` makes regressors of categories, `outliers`
sets absurd values aside, and `terms` turns the result into a short equation.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import hypot, log
from operator import add, sub

from ....arithmetic.solver import Triangle, factor, leftover, quick_gram, with_ridge
from ....arithmetic.stats import Floats, picker, squared_error
from ....inputs.dataset import Dataset
from ....model.nodes import Fit, Leaf, Node
from ....model.predictions import Prediction
from ...leaf_model import Cuts, LeafModel, Sweep
from ...sample import Rows, Sample
from .levels import with_levels
from .ridge import Design, Draft, drafted, root_draft
from .terms import final_fits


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
        return min(max(len(data.targets) // 10, 4), 10)

    def fit(self, sample: Sample) -> Prediction:
        return self.finished(Leaf(self.fitted(sample))).fit.prediction

    def fitted(self, sample: Sample, parent: Fit | None = None) -> Fit:
        return (
            drafted(self.design, sample, parent)
            if isinstance(parent, Draft)
            else root_draft(self.design, sample)
        )

    def is_pure(self, sample: Sample, fit: Fit) -> bool:
        # The lightest penalty still leaves a trace of a perfect line.
        return super().is_pure(sample, fit) or fit.error <= 1e-14 * squared_error(
            sample.targets, sample.weights
        )

    def is_worthwhile(self, fit: Fit, children: Sequence[Fit]) -> bool:
        """Ask whether the split lowers the estimated error on new rows by more than luck would.

        n ln(before / after) is a likelihood ratio. The best of many cuts on many features makes it
        large by chance, so the bar rises with the number of features. A node that needed a large
        correction is likely to need more, so its estimate counts for it. The root's fit is no
        correction, and its children inherit its coefficients, so there they are not charged.
        """
        assert isinstance(fit, Draft)
        before = fit.error if fit.rows == len(self.design.ones) else fit.estimated_error
        after = sum(child.estimated_error for child in children if isinstance(child, Draft))
        bar = (6 + 3 * log(len(self.design.data.features))) * (len(children) - 1)
        return after == 0 or fit.rows * log(before / after) > bar or self.has_pattern(fit)

    def has_pattern(self, draft: Draft) -> bool:
        """Tell whether neighbours along some feature have like residuals, by four standard errors.

        A line through a staircase leaves a saw's teeth. No one cut helps much, and yet several do.
        """
        residuals, data = draft.load(self.design), self.design.data
        for feature, column in enumerate(data.columns):
            if data.features[feature].kind != "category":
                neighbours = pairwise(draft.sample.order(feature))
                products = [
                    residuals[a] * residuals[b] for a, b in neighbours if column[a] != column[b]
                ]
                if sum(products) > 4 * hypot(*products):
                    return True
        return False

    def sweep(self, sample: Sample, fit: Fit) -> Sweep:
        assert isinstance(fit, Draft)
        return LinearSweep(self, self.design, fit)

    def finished(self, root: Node) -> Node:
        return final_fits(root, self.design, self.clamp)


REGRESSORS, STRENGTH = 7, 16
"""A cut is scored with the node's strongest regressors, and one middling penalty."""


class LinearSweep(Sweep):
    """Scores the median and the best step in the residuals, and then looks around the better."""

    def __init__(self, leaf: LeafModel, design: Design, draft: Draft) -> None:
        super().__init__(leaf, draft.sample, draft)

        def effect(j: int) -> float:
            return draft.slopes.get(j, 0.0) ** 2 * draft.penalties[j]

        strongest = sorted(draft.penalties, key=effect, reverse=True)[:REGRESSORS]
        self.columns = [design.ones, *(design.columns[j] for j in strongest), draft.load(design)]
        self.ridge = [0.0, *(STRENGTH * draft.penalties[j] for j in strongest)]
        self.row = draft.weight / design.mean_weight / draft.rows  # a typical row's weight
        self.unit, self.best = draft.error / draft.rows, 0.0
        self.residuals = self.sample.by_row(
            [r / one for r, one in zip(draft.residuals, picker(self.sample.rows)(design.ones))]
        )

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

    def sides(self, rows: Rows, cuts: Cuts) -> tuple[Cuts, Floats, Floats]:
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
        scored = sorted(errors)
        return scored, [errors[cut][0] for cut in scored], [errors[cut][1] for cut in scored]

    def best_step(self, rows: Rows, cuts: Cuts) -> int:
        """Return the cut at which the residuals' mean changes most, as mean leaves would find it."""
        sums, total = [0.0, *accumulate(picker(rows)(self.residuals))], len(rows)
        gains = [sums[k] ** 2 / (k * (total - k)) for k in cuts]
        return cuts[gains.index(max(gains))]
