"""From the equations of growth to those that users see: few terms, in order, with short numbers."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import inf, sqrt

from ....arithmetic.solver import with_ridge
from ....arithmetic.stats import mean, picker, squared_error
from ....model.predictions import Equation
from ....model.schema import MISSING
from ....model.splits import Condition, Levels
from ...sample import Sample
from ..regressors import Regressor, equation, indicator
from .design import Design
from .elimination import Elimination
from .moments import moments, root_weights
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

Terms = list[tuple[Regressor, float]]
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
        terms = [(column.regressor, slope / column.spread) for column, slope in slopes]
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
            elif feature not in self.conditions or len(set(self.pick(regressor.values))) > 1:
                tidy.append((regressor, slope))
        for feature, its_offsets in offsets.items():
            tidy += self.level_terms(feature, its_offsets)
        return tidy

    def level_terms(
        self, feature: int, offsets: list[tuple[Levels, float]]
    ) -> Iterator[tuple[Regressor, float]]:
        """Yield a term for each group of levels with one effect, measured from the commonest."""
        data, effects = self.sample.data, {}
        for code in sorted(set(data.sortable[feature])):
            row = [code if code < inf else MISSING] * len(data.features)
            if feature not in self.conditions or self.conditions[feature].holds(row):
                effects[code] = sum(slope for levels, slope in offsets if levels.holds(row))
        counts = Counter(effects[code] for code in self.pick(data.sortable[feature]))
        common = max(counts, key=counts.__getitem__)
        for size in sorted(set(effects.values()) - {common}):
            codes = frozenset(code for code, effect in effects.items() if effect == size)
            yield indicator(data, feature, codes), size - common

    def eliminated(self, terms: Terms, spare: float) -> Terms:
        """Return the terms that are left once the mean squared error has risen by `spare`."""
        if not terms:
            return []
        regressors = [regressor for regressor, _ in terms]
        columns, spreads = zip(*map(self.design.values_and_spread, regressors))
        rows, products = moments(list(map(self.pick, columns)), root_weights(self.sample))
        # One imagined future row, so that a term which is constant here is not free to drop.
        products = with_ridge(products, [mixed(row[-1] / rows) for row in products])
        slopes = [slope * spread for (_, slope), spread in zip(terms, spreads)]
        elimination = Elimination(slopes, [each.feature for each in regressors], products)
        left = elimination.within(spare * rows)
        return [(regressors[j], slope / spreads[j]) for j, slope in sorted(left.items())]
