"""The regressors of one tree, and their sums of products over a node's rows.

Each number or date is one, and so is an indicator for each level but the commonest.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from math import hypot, inf, sqrt, sumprod
from typing import NamedTuple

from ....arithmetic.solver import Triangle, quick_gram, without_first
from ....arithmetic.stats import Floats, deviations, mean, picker, rows_worth, weighted
from ....inputs.dataset import Dataset
from ....model.predictions import Equation, Offset, Prediction, Slope, Term
from ...cart.sample import Sample
from ...splits.categories import level_rows
from ..regressors import Regressor, coefficient_of, indicator, number_regressors

MOST_LEVELS = 50
"""Only so many of a category's commonest levels get an indicator. Splits can part the others."""

TAIL, FARTHEST = 0.02, 1e6
"""A column is measured by the width of its bulk, without this share at each end, so that one absurd
value cannot flatten the rest. In a fit, no value counts as more than so many widths off."""

type Slopes = Mapping[int, float]
"""Coefficients on the columns of a design, by position."""


def level_regressors(data: Dataset) -> Iterator[Regressor]:
    """Yield the indicators. Even a level with one row gets one, since a price may be exact."""
    for feature, values in enumerate(data.sortable):
        if data.features[feature].kind == "category":
            levels = sorted(level_rows(values, data.orderings[feature]), key=len, reverse=True)
            for rows in levels[1 : MOST_LEVELS + 1]:
                yield indicator(feature, values, frozenset([values[rows[0]]]))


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


def sums_by(codes: Floats, values: Floats) -> dict[float, float]:
    """Return the sum of the values that go with each code, which is 0 for any other."""
    sums: dict[float, float] = defaultdict(float)
    for code, value in zip(codes, values):
        sums[code] += value
    return sums


class Standardised(NamedTuple):
    """A regressor as the fits see it: its `values` are less their `centre`, over their `spread`."""

    regressor: Regressor
    centre: float
    spread: float
    values: Floats

    @classmethod
    def of(cls, regressor: Regressor) -> Standardised:
        """Return a regressor's column."""
        centre, spread = centre_and_spread(regressor.values)
        low, high = centre - FARTHEST * spread, centre + FARTHEST * spread
        clipped = [low if x < low else high if x > high else x for x in regressor.values]
        values = [(x - centre) / spread for x in clipped]
        return cls(regressor._replace(values=clipped), centre, spread, values)


class Design:
    """The `columns` of one tree. `codes` has the level of each indicator among them, by position.

    The other columns are also kept a row at a time, in `numbers`. A row has just one of a
    category's `levels`, so one pass over the rows serves all its indicators.
    """

    def __init__(self, data: Dataset) -> None:
        regressors = [*number_regressors(data), *level_regressors(data)]
        self.data = data
        self.columns = list(map(Standardised.of, regressors))
        self.positions = {key_of(each): j for j, each in enumerate(regressors)}
        self.codes = {
            j: min(each.condition.codes, default=inf)  # infinity is the level of missing values
            for j, each in enumerate(regressors)
            if each.condition
        }
        numbers = [each.values for each in self.columns if not each.regressor.condition]
        self.numbers = list(zip(*numbers))
        self.levels = {
            feature: sorted(set(values))
            for feature, values in enumerate(data.sortable)
            if data.features[feature].kind == "category"
        }

    def slopes(self, prediction: Prediction) -> dict[int, float]:
        """Return the slopes that an equation has on the columns."""
        slopes = {}
        for term in prediction.terms if isinstance(prediction, Equation) else ():
            if (j := self.positions.get(key_of(term))) is not None:
                column = self.columns[j]
                slopes[j] = term.coefficient * column.regressor.scale * column.spread
        return slopes

    def equation(self, slopes: Slopes, sample: Sample) -> Equation:
        """Return the equation, in the user's units, that has these slopes and fits the mean."""
        terms: list[Term] = []
        for j, slope in slopes.items():
            regressor, centre, spread, _ = self.columns[j]
            coefficient = coefficient_of(regressor, slope / spread, self.data)
            if regressor.condition:
                terms.append(Offset(regressor.condition, coefficient))
            else:
                step = regressor.step
                centre *= regressor.scale * step
                terms.append(
                    Slope(regressor.feature, coefficient, centre, regressor.fill, step=step)
                )
        return Equation(mean(self.residuals(slopes, sample), sample.weights), tuple(terms))

    def residuals(self, slopes: Slopes, sample: Sample) -> Floats:
        """Return what the terms of that equation leave of the sample's targets."""
        pick, residuals = picker(sample.rows), sample.targets
        on_numbers = [slopes.get(j, 0.0) for j in range(len(self.columns)) if j not in self.codes]
        if any(on_numbers):
            residuals = [y - sumprod(on_numbers, x) for y, x in zip(residuals, pick(self.numbers))]
        effects: dict[int, dict[float, float]] = defaultdict(dict)  # by feature and level
        for j, slope in slopes.items():
            if j in self.codes:
                effects[self.feature_at(j)][self.codes[j]] = slope / self.columns[j].spread
        for feature, effect_of in effects.items():
            codes = pick(self.data.sortable[feature])
            residuals = [r - effect_of.get(code, 0.0) for r, code in zip(residuals, codes)]
        return residuals

    def products(self, residuals: Floats, sample: Sample) -> Iterator[tuple[float, float]]:
        """Yield each column's centred products with itself, and with residuals that sum to zero.

        For an indicator, those follow from its level's weight and sum of residuals.
        """
        pick, roots = picker(sample.rows), root_weights(sample)
        weights = weighted(roots, roots) if roots else [1.0] * len(sample)
        rows, weighted_residuals = sum(weights), weighted(residuals, weights)
        for feature, positions in groupby(range(len(self.columns)), self.feature_at):
            if self.data.features[feature].kind != "category":
                values = pick(self.columns[self.positions[feature]].values)
                _, ((square,), (product, _)) = moments([values, residuals], roots)
                yield square, product
                continue
            codes = pick(self.data.sortable[feature])
            weight_of, sum_of = sums_by(codes, weights), sums_by(codes, weighted_residuals)
            for j in positions:
                code, spread = self.codes[j], self.columns[j].spread
                square = weight_of[code] * (1 - weight_of[code] / rows)
                yield square / spread**2, sum_of[code] / spread

    def feature_at(self, j: int) -> int:
        """Return the feature that a column comes from."""
        return self.columns[j].regressor.feature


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
