"""Least-squares leaves: the textbook's model tree, with a plain regression in every leaf."""

from array import array
from functools import cache
from itertools import accumulate
from math import sqrt
from operator import mul

from ...arithmetic.solver import coefficients, factor, gram, leftover
from ...arithmetic.stats import ROUNDING, Floats, deviations, dot, mean, picker, weighted
from ...errors import MAX_REGRESSORS, RegtreeError
from ...inputs.dataset import Dataset
from ...model.nodes import Fit
from ...model.predictions import Equation
from ..leaf_model import Cuts, Gains, LeafModel, Sweep
from ..sample import Rows, Sample
from .regressors import Regressor, equation, number_regressors


class OlsLeaf(LeafModel):
    """Predicts by ordinary least squares on the number columns. Dates and categories only split."""

    def __init__(self, regressors: tuple[Regressor, ...] = (), rows: int = 0) -> None:
        self.regressors, self.residuals = regressors, [0.0] * rows

    def prepared(self, data: Dataset) -> LeafModel:
        regressors = tuple(number_regressors(data))
        if len(regressors) > MAX_REGRESSORS:
            raise RegtreeError(
                f'leaf="ols" takes at most {MAX_REGRESSORS} number columns, and there are '
                f'{len(regressors)}. Leave some out, or use leaf="linear", which chooses among them.'
            )
        return OlsLeaf(regressors, len(data.targets))

    def min_rows(self, data: Dataset) -> int:
        return 2 * (len(self.regressors) + 1) + 2

    def fit(self, sample: Sample) -> Equation:
        pick, weights = picker(sample.rows), sample.weights
        columns = [deviations(pick(regressor.values), weights) for regressor in self.regressors]
        residuals: Floats = deviations(sample.targets, weights)
        roots = weights and list(map(sqrt, weights))
        columns, residuals = [list(weighted(c, roots)) for c in columns], weighted(residuals, roots)
        products, before = gram(columns), dot(residuals, residuals)
        slopes = [0.0] * len(columns)
        for _ in range(2):  # fitting the residuals again wins back what X'X lost to rounding
            target = [dot(column, residuals) for column in (*columns, residuals)]
            for j, change in enumerate(coefficients(factor([*products, target]))):
                slopes[j] += change
                residuals = [r - change * x for r, x in zip(residuals, columns[j])]
        terms = [term for term in zip(self.regressors, slopes) if term[1]]
        return equation(
            sample, mean(sample.targets, weights), terms, before - dot(residuals, residuals)
        )

    def sweep(self, sample: Sample, fit: Fit) -> Sweep:
        return OlsSweep(self, sample, fit)


class RunningFit:
    """The least-squares error of the first k rows of a line, for any k, from running sums.

    Every entry of the Gram matrix is a sum over rows, so one pass gives it for every k. Values are
    measured from the first row's, which keeps the sums small; the column of ones makes up for that.
    """

    def __init__(self, columns: list[Floats], weights: Floats | None, rows: Rows) -> None:
        pick = picker(rows)
        shifted = [[1.0] * len(rows)]
        for column in columns:
            first = column[rows[0]]
            shifted.append([value - first for value in pick(column)])
        heavy = [weighted(column, weights and pick(weights)) for column in shifted]
        self.sums = [
            [array("d", accumulate(map(mul, a, b), initial=0.0)) for b in shifted[: i + 1]]
            for i, a in enumerate(heavy)
        ]

    def error(self, count: int) -> float:
        """Return the squared error of the fit to the first `count` rows."""
        return leftover(factor([[running[count] for running in row] for row in self.sums]))


class OlsSweep(Sweep):
    """Scores a cut by the errors of the two regressions."""

    def __init__(self, leaf: OlsLeaf, sample: Sample, fit: Fit) -> None:
        super().__init__(leaf, sample, fit)
        # A line through the node's residuals leaves the same error as one through its targets.
        predict, data = fit.prediction.predict, sample.data
        for row in sample.rows:
            leaf.residuals[row] = data.targets[row] - predict(data.rows[row])
        self.columns = [*(regressor.values for regressor in leaf.regressors), leaf.residuals]

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        return list(map(RunningFit(self.columns, self.sample.data.weights, rows).error, ends))

    def gains(self, rows: Rows, cuts: Cuts, floor: float | None) -> Gains:
        if floor is None:
            return super().gains(rows, cuts, floor)
        weights, slack = self.sample.data.weights, ROUNDING * self.fit.error
        left = cache(RunningFit(self.columns, weights, rows).error)
        right = cache(RunningFit(self.columns, weights, rows[::-1]).error)

        def ceiling(first: int, last: int) -> float:
            # More rows never lower a fit's error. So with the rows between two cuts left out, the
            # gain is at least that of any cut between them.
            return self.fit.error - left(cuts[first]) - right(len(rows) - cuts[last])

        gains, stretches = {}, [(0, len(cuts) - 1)]
        while stretches:  # halve each stretch of cuts, unless none of them can win
            first, last = stretches.pop()
            if first <= last and ceiling(first, last) >= floor - slack:
                middle = (first + last) // 2
                gains[cuts[middle]] = ceiling(middle, middle)
                floor = max(floor, gains[cuts[middle]])
                stretches += (middle + 1, last), (first, middle - 1)
        return sorted(gains), [gains[cut] for cut in sorted(gains)]
