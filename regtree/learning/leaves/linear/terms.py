"""From the equations of growth to those that users see: few terms, in order, with short numbers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from math import inf, sqrt
from typing import NamedTuple

from ....arithmetic.solver import Triangle, inverse, with_ridge
from ....arithmetic.stats import Floats, mean, picker, squared_error
from ....model.predictions import Equation
from ....model.schema import MISSING
from ....model.splits import Condition, Levels
from ...cart.sample import Sample
from ..regressors import Regressor, equation, indicator
from .design import Design, moments, root_weights
from .ridge import mixed

SPARE_ERROR = 0.025
"""Shorter equations may add this share to the tree's error. Each leaf gets an equal part of that,
so the many small leaves are short, and the few that hold most of the error keep their detail."""

MOST_SPARE_ERROR = 0.2
"""No leaf gives up more than this share of its own error, so an exact equation stays exact."""

ROUNDING_SHARE = 1 / 30
"""Rounding a number may move a typical prediction by this share of its typical error."""

FINEST = 1e-8
"""Even an exact fit is taken to err by this share of the targets' spread, which hides only the
rounding of floats."""

type Terms = list[tuple[Regressor, float]]
"""Regressors, each with its slope."""


class Shortening:
    """Shortens the equation of one node, whose `sample` has met these `conditions` on its way."""

    def __init__(self, design: Design, sample: Sample, conditions: Mapping[int, Condition]) -> None:
        self.design = design
        self.sample = sample
        self.conditions = conditions
        self.pick = picker(sample.rows)

    def of(self, line: Equation, error: float, usual_error: float) -> Equation:
        """Return a short equation for this one, given its error and that of the usual leaf."""
        design, sample = self.design, self.sample
        total = squared_error(sample.targets, sample.weights)
        floor = FINEST**2 * total
        mean_error = max(error, floor) / sample.weight
        usual = max(usual_error, floor) / sample.weight
        spare = min(SPARE_ERROR * usual, MOST_SPARE_ERROR * mean_error)
        slopes = [(design.columns[j], slope) for j, slope in design.slopes(line).items()]
        terms = [(each.regressor.within(sample), slope / each.spread) for each, slope in slopes]
        terms = self.tidied(self.eliminated(self.tidied(terms), spare))
        average, tolerance = mean(sample.targets, sample.weights), ROUNDING_SHARE * sqrt(mean_error)
        short = equation(sample, average, terms, total - error, tolerance)
        if not short.terms:
            return short
        by_effect = tuple(sorted(short.terms, key=lambda term: -term.credit))
        return replace(short, terms=by_effect, low=line.low, high=line.high, is_rounded=True)

    def tidied(self, terms: Terms) -> Terms:
        """Regroup each category's levels, and drop any number that the way here has fixed."""
        tidy: Terms = []
        offsets: dict[int, list[tuple[Levels, float]]] = {}
        for regressor, slope in terms:
            feature = regressor.feature
            if regressor.condition:
                offsets.setdefault(feature, []).append((regressor.condition, slope))
            elif feature not in self.conditions or min(regressor.values) < max(regressor.values):
                tidy.append((regressor, slope))
        for feature, its_offsets in offsets.items():
            tidy += self.level_terms(feature, its_offsets)
        return tidy

    def level_terms(
        self, feature: int, offsets: list[tuple[Levels, float]]
    ) -> Iterator[tuple[Regressor, float]]:
        """Yield a term for each group of levels with one effect, measured from the commonest."""
        data, effects = self.sample.data, {}
        for code in self.design.levels[feature]:
            row = [code if code < inf else MISSING] * len(data.features)
            if feature not in self.conditions or self.conditions[feature].holds(row):
                effects[code] = sum(slope for levels, slope in offsets if levels.holds(row))
        column = self.pick(data.sortable[feature])
        counts = Counter(map(effects.__getitem__, column))
        common = max(counts, key=counts.__getitem__)
        for size in sorted(set(effects.values()) - {common}):
            codes = frozenset(code for code, effect in effects.items() if effect == size)
            yield indicator(feature, column, codes), size - common

    def standardised(self, regressor: Regressor) -> tuple[Floats, float]:
        """Return a number's column and what it was divided by. Any indicator serves as it is."""
        if regressor.condition:
            return regressor.values, 1.0
        column = self.design.columns[self.design.positions[regressor.feature]]
        return self.pick(column.values), column.spread

    def eliminated(self, terms: Terms, spare: float) -> Terms:
        """Return the terms that are left once the mean squared error has risen by `spare`."""
        if not terms:
            return []
        regressors = [regressor for regressor, _ in terms]
        columns, spreads = zip(*map(self.standardised, regressors))
        rows, products = moments(list(columns), root_weights(self.sample))
        # One imagined future row, so that a term which is constant here is not free to drop.
        products = with_ridge(products, [mixed(row[-1] / rows) for row in products])
        slopes = [slope * spread for (_, slope), spread in zip(terms, spreads)]
        elimination = Elimination(slopes, [each.feature for each in regressors], products)
        left = elimination.within(spare * rows)
        return [(regressors[j], slope / spreads[j]) for j, slope in sorted(left.items())]


class Change(NamedTuple):
    """Term `j` goes: it joins the term `into`, or else its slope becomes zero."""

    cost: float
    j: int
    into: int | None


class Elimination:
    """Backward elimination: drop a term, or give two levels one effect, wherever that costs least.

    Both force a difference to zero: b[j] - 0, or b[j] - b[i]. With V the inverse of the Gram
    matrix, and c the vector that picks the difference out of b, the other slopes make up for it so:

        error added = (c.b)**2 / c'Vc        b -= Vc (c.b) / c'Vc        V -= Vc (Vc)' / c'Vc

    `slopes` is b, by position. Terms of one of the `features` are its levels.
    """

    def __init__(self, slopes: Floats, features: Sequence[int], products: Triangle) -> None:
        self.slopes = dict(enumerate(slopes))
        self.features = features
        self.members = {j: [j] for j in self.slopes}  # the terms that have been joined to each
        self.inverse = inverse(products)

    def changes(self) -> Iterator[Change]:
        """Yield each way to do with one term less. A level can join the next in size of effect."""
        b, v = self.slopes, self.inverse
        for j in b:
            yield Change(b[j] ** 2 / v[j][j], j, None)
        for i, j in pairwise(sorted(b, key=lambda j: (self.features[j], b[j]))):
            if self.features[i] == self.features[j]:
                yield Change((b[j] - b[i]) ** 2 / (v[j][j] - 2 * v[i][j] + v[i][i]), j, i)

    def make(self, change: Change) -> None:
        """Apply the formulas above. `pull` is Vc, `gap` is c.b and `size` is c'Vc."""
        _, j, i = change
        b, v, members = self.slopes, self.inverse, self.members.pop(j)
        if i is None:
            pull, gap, size = v[j], b[j], v[j][j]
        else:
            pull = [own - other for own, other in zip(v[j], v[i])]
            gap, size = b[j] - b[i], pull[j] - pull[i]
            self.members[i] += members
        self.slopes = {k: b[k] - pull[k] * gap / size for k in self.members}
        for k in self.slopes:
            share = pull[k] / size
            v[k] = [value - share * other for value, other in zip(v[k], pull)]

    def within(self, spare: float) -> dict[int, float]:
        """Make the cheapest changes that add no more than `spare`, and return each term's slope."""
        while change := min(self.changes(), key=lambda each: each.cost, default=None):
            spare -= change.cost
            if spare < 0:
                break
            self.make(change)
        return {j: self.slopes[k] for k, members in self.members.items() for j in members}
