"""Scoring cuts for linear leaves: a ridge fit on each side, at a few well-chosen places."""

from bisect import bisect_left
from itertools import accumulate
from operator import add, sub

from regtree.arithmetic.solver import Triangle, factor, leftover, quick_gram, with_ridge
from regtree.arithmetic.stats import Floats, picker
from regtree.learning.leaf_model import Cuts, LeafModel, Sweep
from regtree.learning.leaves.linear.design import Design
from regtree.learning.leaves.linear.ridge import Draft
from regtree.learning.sample import Rows

REGRESSORS, STRENGTH = 7, 16
"""A cut is scored with the node's strongest regressors, and one middling penalty."""


class LinearSweep(Sweep):
    """Scores the median and the best step in the residuals, and then looks around the better."""

    def __init__(self, leaf: LeafModel, design: Design, draft: Draft) -> None:
        super().__init__(leaf, draft.sample, draft)

        def effect(j: int) -> float:
            return abs(draft.slopes.get(j, 0.0)) * draft.penalties[j] ** 0.5

        strongest = sorted(draft.penalties, key=effect, reverse=True)[:REGRESSORS]
        self.columns = [design.ones, *(design.columns[j] for j in strongest), draft.load(design)]
        self.ridge = [0.0, *(STRENGTH * draft.penalties[j] for j in strongest)]
        self.unit, self.best = draft.error / draft.rows, 0.0
        self.residuals = self.sample.by_row([r / one for r, one in zip(draft.residuals, picker(self.sample.rows)(design.ones))])

    def error(self, products: Triangle) -> float:
        """Return the penalised error of a ridge fit to the rows that have this Gram matrix."""
        return leftover(factor(with_ridge(products, self.ridge))) * self.unit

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

        best = score(list(cuts) if len(cuts) <= 3 else sorted({near(total / 2), self.best_step(rows, cuts)}))
        if self.fit.error - sum(errors[best]) > 0.7 * self.best:  # close enough to the lead to be worth it
            for step in (8,16):
                best = score(sorted({near(best - total/step), near(best + total/step)} - errors.keys()))
        self.best = max(self.best, self.fit.error - sum(errors[best]))
        scored = sorted(errors)
        return scored, [errors[cut][0] for cut in scored], [errors[cut][1] for cut in scored]

    def best_step(self, rows: Rows, cuts: Cuts) -> int:
        """Return the cut at which the residuals' mean changes most, as mean leaves would find it."""
        sums, total = [0.0, *accumulate(picker(rows)(self.residuals))], len(rows)
        gains = [sums[k] ** 2 / (k * (total - k)) for k in cuts]
        return cuts[gains.index(max(gains))]
