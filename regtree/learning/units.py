"""Targets and weights so large or small that their squares would not fit in a float.

Learning then works on copies divided by a power of two, which changes no digit.
"""

from dataclasses import replace
from math import isinf

from ..arithmetic.stats import Floats, all_finite, magnitude
from ..errors import RegtreeError
from ..inputs.dataset import Dataset
from ..model.nodes import Fit
from ..model.predictions import Constant, Equation

COMFORTABLE = 1e40


def unit_of(values: Floats) -> float:
    """Return what to divide the values by: 1, unless they are extreme."""
    size = magnitude(values)
    return 1.0 if 1 / COMFORTABLE < size < COMFORTABLE else size


def in_units(data: Dataset) -> tuple[Dataset, float, float]:
    """Return the data in comfortable units, with the unit of the targets and that of the weights."""
    unit, weight_unit = unit_of((data.targets[0], data.targets[-1])), unit_of(data.weights or [1.0])
    if unit != 1:
        data = replace(data, targets=[target / unit for target in data.targets])
    if data.weights is not None:
        # A weight that is lost beside the largest anyway must still not round to zero in products.
        floor = max(data.weights) / weight_unit * 1e-100
        data = replace(data, weights=[max(weight / weight_unit, floor) for weight in data.weights])
    return data, unit, weight_unit


def restored(fit: Fit, unit: float) -> Fit:
    """Return the fit with its prediction in the user's units."""
    prediction = fit.prediction
    if isinstance(prediction, Constant):
        prediction = Constant(prediction.value * unit)
    elif isinstance(prediction, Equation):
        terms = tuple(
            replace(term, coefficient=term.coefficient * unit) for term in prediction.terms
        )
        low, high = (
            v if isinf(v) else min(max(v * unit, -1.79e308), 1.79e308)
            for v in (prediction.low, prediction.high)
        )
        prediction = Equation(prediction.intercept * unit, terms, low, high)
        if not all_finite([prediction.intercept, *(term.coefficient for term in terms)]):
            raise RegtreeError("An equation's coefficients are too large for a float. Rescale y.")
    else:
        raise RegtreeError(
            "Your own leaf model needs targets between 1e-40 and 1e40 in size. Rescale y."
        )
    return replace(fit, prediction=prediction, value=fit.value * unit)
