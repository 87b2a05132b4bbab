"""Regressors: the columns that equations are fitted to, and the way back to the user's units."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil, dist, floor, fsum, isfinite, log10, sqrt
from typing import NamedTuple

from ...arithmetic.stats import (
    Floats,
    magnitude,
    mean,
    median,
    picker,
    rounded,
    squared_error,
    weighted,
)
from ...errors import RegtreeError
from ...inputs.dataset import Dataset
from ...model.predictions import Equation, Offset, Slope, Term
from ...model.splits import Levels
from ..sample import Sample

FAR = 100
"""A term measures from a centre if its column is this many standard deviations from zero."""


class Regressor(NamedTuple):
    """A value for each row of the dataset: a number, or 1 where a `condition` holds and else 0.

    A number is divided by `scale`, a power of two, so that its square fits in a float.
    """

    feature: int
    values: Floats
    scale: float = 1.0
    fill: float = 0.0
    condition: Levels | None = None


def number_regressors(data: Dataset) -> Iterator[Regressor]:
    """Yield each number column that varies, with its median in place of missing values."""
    for feature, column in enumerate(data.columns):
        if data.features[feature].kind != "number":
            continue
        present = picker(order := data.present(feature, data.orderings[feature]))(column)
        if present and present[0] < present[-1]:
            scale = magnitude(present)
            fill = median(present, data.weights and picker(order)(data.weights))
            fill = float(f"{fill:.15g}") + 0.0  # 39.35 rather than 39.349999999999994
            values = [(value if value == value else fill) / scale for value in column]
            yield Regressor(feature, values, scale, fill)


def equation(
    sample: Sample,
    average: float,
    slopes: Sequence[tuple[Regressor, float]],
    explained: float,
    tolerance: float = 0.0,
) -> Equation:
    """Return the equation with these slopes whose mean over the sample is `average`.

    The terms share the credit for the `explained` error by the variance that each contributes.
    Each coefficient is rounded as far as moves a typical prediction by `tolerance`.
    """
    pick, terms, sizes = picker(sample.rows), list[Term](), []
    for regressor, slope in slopes:
        column, scale = pick(regressor.values), regressor.scale
        middle = fsum(weighted(column, sample.weights)) / sample.weight
        spread = spread_of(column, middle, sample)
        sizes.append((slope * spread) ** 2)
        coefficient, centre = slope / scale, 0.0
        if not isfinite(coefficient):
            name = sample.data.features[regressor.feature].name
            raise RegtreeError(
                f"The slope of {name!r} is too large for a float. Rescale that column or the target."
            )
        if tolerance and spread:
            coefficient = rounded(coefficient, tolerance / spread / scale)
        if regressor.condition is not None:
            terms.append(Offset(regressor.condition, coefficient))
        else:
            if (
                abs(middle) > FAR * spread > FAR * 1e-15 * abs(middle)
            ):  # years, timestamps: a huge intercept would hide all
                centre = round(middle * scale, -floor(log10(spread) + log10(scale)))
                middle = mean([value - centre / scale for value in column], sample.weights)
            ends = min(column) * scale, max(column) * scale, regressor.fill
            distance = min(max(abs(end - centre) for end in ends), 1e308)
            reach = float(f"1e{ceil(log10(distance))}") if distance else 1.0
            terms.append(Slope(regressor.feature, coefficient, centre, regressor.fill, reach))
        average -= coefficient * scale * middle
    share = max(explained, 0.0) / (sum(sizes) or 1.0)
    credited = tuple(replace(term, credit=size * share) for term, size in zip(terms, sizes))
    return Equation(rounded(average, tolerance) if tolerance and terms else average, credited)


def spread_of(column: Floats, middle: float, sample: Sample) -> float:
    """Return the standard deviation of a column with this mean."""
    if sample.weights is None:
        return dist(column, (middle,) * len(column)) / sqrt(len(column))
    return sqrt(squared_error(column, sample.weights) / sample.weight)
