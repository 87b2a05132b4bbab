"""Least-squares leaves: the textbook's model tree, with a plain regression in every leaf."""

from array import array
from copy import copy
from functools import cache
from itertools import accumulate
from math import sqrt, sumprod
from operator import mul

from ...arithmetic.solver import coefficients, factor, gram, leftover
from ...arithmetic.stats import Floats, Weights, deviations, mean, picker, weighted
from ...errors import MAX_REGRESSORS, RegtreeError
from ...inputs.dataset import Dataset, Rows
from ...model.nodes import Fit
from ...model.predictions import Equation
from ..cart.cut import ByRow, Cuts, ScoredCut
from ..cart.leaf import LeafModel
from ..cart.sample import Sample
from .regressors import Regressor, equation, number_regressors
from .sweep import GeneralSweep


class RunningFit:
    """The least-squares error of the first k of some rows, for any k, from running sums.

    Every entry of the Gram matrix is a sum over rows, so one pass gives it for every k. Values are
    measured from the first row's, which keeps the sums small; the column of ones makes up for that.
    """

    def __init__(self, columns: list[ByRow], weights: Weights, rows: Rows) -> None:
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


class OlsSweep(GeneralSweep):
    """Scores a cut by the errors of the two regressions."""

    def __init__(self, leaf: OlsLeaf, sample: Sample, fit: Fit) -> None:
        super().__init__(leaf, sample, fit)
        # A line through the node's residuals leaves the same error as one through its targets.
        self.columns: list[ByRow] = [
            *(regressor.values for regressor in leaf.regressors),
            self.residuals,
        ]

    def running_fit(self, rows: Rows) -> RunningFit:
        """Return the fits to the first so many of these rows."""
        return RunningFit(self.columns, self.sample.data.weights, rows)

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        return list(map(self.running_fit(rows).error, ends))

    def best_among(self, rows: Rows, cuts: Cuts, to_beat: float) -> ScoredCut | None:
        """Halve each stretch of cuts, unless none of them can win."""
        left, right = cache(self.running_fit(rows).error), cache(self.running_fit(rows[::-1]).error)

        def ceiling(first: int, last: int) -> float:
            # More rows never lower a fit's error. So with the rows between two cuts left out, the
            # gain is at least that of any cut between them.
            return self.fit.error - left(cuts[first]) - right(len(rows) - cuts[last])

        gains, best_gain = {}, to_beat
        stretches = [(0, len(cuts) - 1)]
        while stretches:
            first, last = stretches.pop()
            if first <= last and ceiling(first, last) >= best_gain - self.tolerance:
                middle = (first + last) // 2
                gains[cuts[middle]] = ceiling(middle, middle)
                best_gain = max(best_gain, gains[cuts[middle]])
                stretches += (middle + 1, last), (first, middle - 1)
        return self.best_of(sorted(gains), [gains[k] for k in sorted(gains)], to_beat)


class OlsLeaf(LeafModel):
    """Predicts by ordinary least squares on the numbers and dates. Categories only split."""

    has_equations = True
    sweep_class = OlsSweep
    regressors: list[Regressor]

    def prepared(self, data: Dataset) -> OlsLeaf:
        leaf = copy(self)
        leaf.regressors = list(number_regressors(data))
        if len(leaf.regressors) > MAX_REGRESSORS:
            raise RegtreeError(
                f'leaf="ols" takes at most {MAX_REGRESSORS} number columns, and there are '
                f'{len(leaf.regressors)}. Leave some out, or use leaf="linear", which chooses.'
            )
        return leaf

    def min_rows(self, data: Dataset) -> int:
        """Return two rows for each coefficient, and two more."""
        return 2 * (len(list(number_regressors(data))) + 1) + 2

    def fit(self, sample: Sample) -> Equation:
        regressors, weights = [each.within(sample) for each in self.regressors], sample.weights
        # With each row times the root of its weight, plain sums of products are weighted ones.
        roots = weights and [sqrt(weight) for weight in weights]
        columns = [weighted(deviations(each.values, weights), roots) for each in regressors]
        residuals = weighted(deviations(sample.targets, weights), roots)
        products, before = gram(columns), sumprod(residuals, residuals)
        slopes = [0.0] * len(columns)
        for _ in range(2):  # fitting the residuals again wins back what X'X lost to rounding
            target = [sumprod(column, residuals) for column in (*columns, residuals)]
            for j, change in enumerate(coefficients(factor([*products, target]))):
                slopes[j] += change
                residuals = [r - change * x for r, x in zip(residuals, columns[j])]
        terms = [(regressor, slope) for regressor, slope in zip(regressors, slopes) if slope]
        explained = before - sumprod(residuals, residuals)
        return equation(sample, mean(sample.targets, weights), terms, explained)
