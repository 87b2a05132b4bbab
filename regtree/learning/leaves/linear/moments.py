"""Weighted sums of products over one node's rows, on which every fit here rests."""

from math import hypot, sqrt

from ....arithmetic.solver import Triangle, quick_gram, without_first
from ....arithmetic.stats import Floats, deviations, weighted
from ....arithmetic.weights import rows_worth
from ...sample import Sample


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
