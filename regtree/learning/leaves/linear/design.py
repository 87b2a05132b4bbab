"""The regressors of one tree: each number, and an indicator for each level but the commonest."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import hypot, inf, sqrt

from ....arithmetic.solver import Triangle, quick_gram, without_first
from ....arithmetic.stats import Floats, deviations, mean, picker, squared_error, weighted
from ....arithmetic.weights import rows_worth
from ....inputs.dataset import Dataset, Rows
from ....model.predictions import Equation, Offset, Prediction, Slope, Term
from ...sample import Sample
from ...splitters.categories import level_rows
from ..regressors import Regressor, coefficient_of, indicator, number_regressors

MOST_LEVELS = 50
"""Only so many of a category's commonest levels get an indicator. Splits can part the others."""

TAIL, FARTHEST = 0.02, 1e6
"""A column is measured by the width of its bulk, without this share at each end, so that one absurd
value cannot flatten the rest. In a fit, no value counts as more than so many widths off."""

Slopes = Mapping[int, float]
"""Coefficients on the columns of a design, by position."""


def level_regressors(data: Dataset) -> Iterator[Regressor]:
    """Yield the indicators. A level with one row gets none, since that would only memorise it."""
    for feature, values in enumerate(data.sortable):
        if data.features[feature].kind == "category":
            levels = sorted(level_rows(values, data.orderings[feature]), key=len, reverse=True)
            for rows in levels[1 : MOST_LEVELS + 1]:
                if len(rows) > 1:
                    yield indicator(data, feature, frozenset([values[rows[0]]]))


def key_of(term: Term | Regressor) -> object:
    """Return what a term has in common with its regressor: its levels, or else its feature."""
    return getattr(term, "condition", None) or term.feature


def centre_and_spread(values: Floats) -> tuple[float, float]:
    """Return the mean and the standard deviation of the bulk of some values, which must vary."""
    ascending = sorted(values)
    tail = int(TAIL * len(values))
    low, high = ascending[tail], ascending[-1 - tail]
    if low < high:
        values = [low] * tail + ascending[tail : len(values) - tail] + [high] * tail
    return mean(values), hypot(*deviations(values)) / sqrt(len(values))


def clipped(values: Floats, low: float, high: float) -> Floats:
    """Return the values, each brought within these bounds."""
    return [low if value < low else high if value > high else value for value in values]


class Design:
    """The regressors as `columns` of like size: each less its centre, over its spread.

    `scales` has those two numbers, and `codes` has the level of each indicator, by position.
    """

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.regressors: list[Regressor] = []
        self.scales: list[tuple[float, float]] = []
        self.columns: list[Floats] = []
        for regressor in *number_regressors(data), *level_regressors(data):
            centre, spread = centre_and_spread(regressor.values)
            values = clipped(
                regressor.values, centre - FARTHEST * spread, centre + FARTHEST * spread
            )
            self.regressors.append(regressor._replace(values=values))
            self.scales.append((centre, spread))
            self.columns.append([(value - centre) / spread for value in values])
        self.codes = {
            j: min(each.condition.codes, default=inf)
            for j, each in enumerate(self.regressors)
            if each.condition
        }
        self.positions = {key_of(each): j for j, each in enumerate(self.regressors)}

    def column_and_spread(self, regressor: Regressor) -> tuple[Floats, float]:
        """Return a number's column and what it was divided by. Any indicator serves as it is."""
        if regressor.condition:
            return regressor.values, 1.0
        j = self.positions[regressor.feature]
        return self.columns[j], self.scales[j][1]

    def slopes(self, prediction: Prediction) -> dict[int, float]:
        """Return the slopes that an equation has on the columns."""
        slopes = {}
        for term in prediction.terms if isinstance(prediction, Equation) else ():
            if (j := self.positions.get(key_of(term))) is not None:
                _, spread = self.scales[j]
                slopes[j] = term.coefficient * self.regressors[j].scale * spread
        return slopes

    def residuals(self, slopes: Slopes, sample: Sample) -> Floats:
        """Return what these slopes leave of the sample's targets, with no intercept.

        A row has one level of a category, so one pass over the rows serves all its indicators.
        """
        pick, residuals = picker(sample.rows), sample.targets
        effects: dict[int, dict[float, float]] = {}
        for j, slope in slopes.items():
            if j in self.codes:
                _, spread = self.scales[j]
                effects.setdefault(self.regressors[j].feature, {})[self.codes[j]] = slope / spread
            else:
                residuals = [r - slope * x for r, x in zip(residuals, pick(self.columns[j]))]
        for feature, effect_of in effects.items():
            codes = pick(self.data.sortable[feature])
            residuals = [r - effect_of.get(code, 0.0) for r, code in zip(residuals, codes)]
        return residuals

    def against(self, residuals: Floats, sample: Sample) -> list[tuple[float, float]]:
        """Return each centred column's products with itself and with some centred residuals.

        An indicator's two products follow from its level's weight and sum of residuals.
        """
        pick, roots = picker(sample.rows), root_weights(sample)
        weights = weighted(roots, roots) if roots else [1.0] * len(sample)
        rows, weighted_residuals = sum(weights), weighted(residuals, weights)
        level_sums = {}
        for feature in {self.regressors[j].feature for j in self.codes}:
            codes = pick(self.data.sortable[feature])
            level_sums[feature] = sums_by(codes, weights), sums_by(codes, weighted_residuals)
        products = []
        for j, column in enumerate(self.columns):
            if j in self.codes:
                _, spread = self.scales[j]
                its_sums = level_sums[self.regressors[j].feature]
                weight, total = (sums[self.codes[j]] for sums in its_sums)
                products.append((weight * (1 - weight / rows) / spread**2, total / spread))
            else:
                _, ((square,), (product, _)) = moments([pick(column), residuals], roots)
                products.append((square, product))
        return products

    def squares(self, j: int, ordering: Rows) -> float:
        """Return a column's squared error about its mean, over rows in order of its feature."""
        if j not in self.codes:
            return squared_error(picker(ordering)(self.columns[j]))
        code, code_of = self.codes[j], self.data.sortable[self.regressors[j].feature].__getitem__
        count = bisect_right(ordering, code, key=code_of) - bisect_left(ordering, code, key=code_of)
        _, spread = self.scales[j]
        return count * (1 - count / len(ordering)) / spread**2

    def equation(self, slopes: Slopes, sample: Sample) -> Equation:
        """Return the equation, in the user's units, that has these slopes and fits the mean."""
        terms: list[Term] = []
        for j, slope in slopes.items():
            regressor, (centre, spread) = self.regressors[j], self.scales[j]
            coefficient = coefficient_of(regressor, slope / spread, self.data)
            if regressor.condition:
                terms.append(Offset(regressor.condition, coefficient))
            else:
                centre *= regressor.scale
                terms.append(Slope(regressor.feature, coefficient, centre, regressor.fill))
        return Equation(mean(self.residuals(slopes, sample), sample.weights), tuple(terms))


def sums_by(codes: Floats, values: Floats) -> dict[float, float]:
    """Return the sum of the values that go with each code, which is 0 for any other."""
    sums: dict[float, float] = defaultdict(float)
    for code, value in zip(codes, values):
        sums[code] += value
    return sums


def root_weights(sample: Sample) -> Floats | None:
    """Return the square roots of the weights, scaled to the number of rows that they are worth.

    With each row times its root, plain sums of products are weighted ones.
    """
    if not sample.weights:
        return None
    worth = rows_worth(sample.weights)
    return [sqrt(weight / sample.weight * worth) for weight in sample.weights]


def moments(columns: list[Floats], roots: Floats | None) -> tuple[float, Triangle]:
    """Return what the rows are worth, and the Gram matrix of the columns less their means."""
    ones = tuple(roots or [1.0] * len(columns[0]))
    products = quick_gram([ones, *(tuple(weighted(column, roots)) for column in columns)])
    return products[0][0], without_first(products)


def unit_sized(values: Floats, sample: Sample) -> tuple[Floats, float]:
    """Return values less their mean and scaled to a variance of 1, with the divisor."""
    centred = deviations(values, sample.weights)
    size = hypot(*centred) / sqrt(len(centred))
    return [value / size for value in centred] if size else centred, size
