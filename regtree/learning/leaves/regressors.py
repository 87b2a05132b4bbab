"""Regressors: the columns that equations are fitted to, and the way back to the user's units."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from math import ceil, floor, hypot, inf, isfinite, isnan, log10, sqrt
from typing import NamedTuple

from ...arithmetic.stats import (
    NEGLIGIBLE,
    Floats,
    deviations,
    magnitude,
    mean,
    median,
    picker,
    rounded,
    weighted,
)
from ...errors import RegtreeError
from ...inputs.dataset import Dataset
from ...model.predictions import Equation, Offset, Slope, Term
from ...model.schema import DAY
from ...model.splits import Levels
from ..cart.sample import Sample

FAR = 100
"""A term measures from a centre if its column is this many standard deviations from zero."""

LARGEST_REACH = 1e308  # the largest power of ten that is a float


class Regressor(NamedTuple):
    """A value for each of some rows: a number, or 1 where a `condition` holds and else 0.

    A number is counted in its feature's `step`, so a date in days. It is then divided by `scale`, a
    power of two, so that its square fits in a float.
    """

    feature: int
    values: Floats
    scale: float = 1.0
    fill: float = 0.0
    condition: Levels | None = None
    step: float = 1.0

    def within(self, sample: Sample) -> Regressor:
        """Return a dataset's regressor with only the values of these rows."""
        return self._replace(values=picker(sample.rows)(self.values))


def number_regressors(data: Dataset) -> Iterator[Regressor]:
    """Yield each column of numbers or dates that varies, with its median for missing values."""
    for feature, column in enumerate(data.columns):
        if data.features[feature].kind == "category":
            continue
        pick = picker(data.present(feature, data.orderings[feature]))
        ascending = pick(column)
        if ascending and ascending[0] < ascending[-1]:
            step = data.features[feature].step
            scale = magnitude([ascending[0] / step, ascending[-1] / step])
            fill = median(ascending, data.weights and pick(data.weights))
            fill = float(f"{fill:.15g}") + 0.0  # 39.35 rather than 39.349999999999994
            if step == DAY:
                fill = float(round(fill))  # a date is whole seconds
            values = [(fill if isnan(value) else value) / step / scale for value in column]
            yield Regressor(feature, values, scale, fill, step=step)


def indicator(feature: int, column: Floats, codes: frozenset[float]) -> Regressor:
    """Return the regressor that is 1 for these levels. The code of missing values is infinity."""
    values = [1.0 if code in codes else 0.0 for code in column]
    missing = inf in codes
    condition = Levels(feature, codes - {inf}, missing=missing, learnt=missing)
    return Regressor(feature, values, condition=condition)


def coefficient_of(regressor: Regressor, slope: float, data: Dataset) -> float:
    """Return a slope on a regressor's values as a coefficient in the user's units."""
    coefficient = slope / regressor.scale
    if not isfinite(coefficient):
        name = data.features[regressor.feature].name
        raise RegtreeError(
            f"The slope of {name!r} is too large for a float. Rescale that column or the target."
        )
    return coefficient


def equation(
    sample: Sample,
    average: float,
    slopes: Sequence[tuple[Regressor, float]],
    explained: float,
    tolerance: float = 0.0,
) -> Equation:
    """Return the equation with these slopes whose mean over the sample is `average`.

    The regressors are those `within` the sample. The terms share the credit for the `explained`
    error by the variance that each contributes. Each number is rounded as far as moves a typical
    prediction by `tolerance`.
    """
    roots = [sqrt(weight / sample.weight) for weight in sample.weights or [1.0] * len(sample)]
    terms, variances = list[Term](), []
    for regressor, slope in slopes:
        column, scale = regressor.values, regressor.scale
        spread = hypot(*weighted(deviations(column, sample.weights), roots))
        coefficient = coefficient_of(regressor, slope, sample.data)
        if tolerance:  # a term that is constant here is judged by what it adds in a rare row
            coefficient = shortest(coefficient, tolerance / (spread or 1.0) / scale)
        if not coefficient:
            continue
        if regressor.condition:
            terms.append(Offset(regressor.condition, coefficient))
        else:
            term = slope_term(regressor, coefficient, column, spread)
            if term.step != DAY:
                term = replace(term, fill=shortest(term.fill, tolerance / abs(coefficient)))
            column = [value - term.centre / term.step / scale for value in column]
            terms.append(term)
        variances.append((slope * spread) ** 2)
        average -= coefficient * scale * mean(column, sample.weights)
    share = max(explained, 0.0) / (sum(variances) or 1.0)
    credited = (replace(term, credit=share * each) for term, each in zip(terms, variances))
    return Equation(shortest(average, tolerance) if terms else average, tuple(credited))


def slope_term(regressor: Regressor, coefficient: float, column: Floats, spread: float) -> Slope:
    """Return the term of a number. Dates, years or timestamps are measured from a round centre."""
    scale, step, middle, centre = regressor.scale, regressor.step, mean(column), 0.0
    if step == DAY:
        centre = round_date(min(column) * scale * DAY, FAR * spread * scale * DAY)
    elif abs(middle) / FAR > spread > abs(middle) * NEGLIGIBLE:
        centre = round(middle * scale, -floor(log10(spread) + log10(scale)))
    ends = min(column) * scale, max(column) * scale, regressor.fill / step
    distance = min(max(abs(end - centre / step) for end in ends), LARGEST_REACH)
    reach = float(f"1e{ceil(log10(distance))}") if distance else 1.0
    return Slope(regressor.feature, coefficient, centre, regressor.fill, reach, step=step)


def round_date(moment: float, leeway: float) -> float:
    """Return the start of a moment's year or month, if that is within the leeway, or of its day.

    >>> round_date(40.5 * DAY, leeway=10 * DAY) / DAY  # 1 February 1970
    31.0
    """
    epoch = datetime(1970, 1, 1)
    day = epoch + timedelta(days=round(moment) // DAY)
    for start in day.replace(month=1, day=1), day.replace(day=1):
        if (day - start).total_seconds() <= leeway:
            return (start - epoch).total_seconds()
    return (day - epoch).total_seconds()


def shortest(value: float, tolerance: float) -> float:
    """Return the number with the fewest digits that is within the tolerance of this one.

    >>> shortest(1905.1462, 20), shortest(0.04, 0.1)
    (1900.0, 0.0)
    """
    if not tolerance or not value:
        return value
    return 0.0 if abs(value) <= tolerance else rounded(value, tolerance, -floor(log10(abs(value))))
