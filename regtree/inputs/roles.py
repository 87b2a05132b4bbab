"""From the arguments of `fit` and of the tools to datasets, with their weights and groups."""

from collections import Counter
from dataclasses import replace
from itertools import filterfalse
from math import isnan
from typing import Any

from ..arithmetic.stats import Floats, weighted
from ..errors import RegtreeError
from ..inputs.cells import label, plain
from ..inputs.checks import (
    Targets,
    checked_weights,
    held_out_data,
    numbers,
)
from ..inputs.dataset import Dataset
from ..inputs.frame import as_list
from ..model.losses import Loss
from ..model.schema import Feature
from ..model.tree import Tree

SMALLEST, LARGEST = 1e-70, 1e70
"""The sizes of target and weight for which a gain, the square of their product, fits in a float."""


def as_rates(
    loss: Loss, rows: int, y: object, sample_weight: object, exposure: object
) -> tuple[object, object]:
    """Return the targets and the weights. A count becomes a rate, which its exposure weighs."""
    if not loss.is_for_counts:
        if exposure is not None:
            raise RegtreeError(
                'An exposure is only for counts. Add leaf="poisson" (--leaf poisson).'
            )
        return y, sample_weight
    counts = numbers(y, "y", rows)
    if (least := min(counts)) < 0:
        row = counts.index(least)
        where = f"Line {y.lines[row]}" if isinstance(y, Targets) and y.lines else f"Row {row}"
        raise RegtreeError(f"{where}: y is {least:g}, but a count is 0 or more.")
    if exposure is None:
        return counts, sample_weight
    exposures = numbers(exposure, "exposure", rows)
    if (least := min(exposures)) <= 0:
        raise RegtreeError(
            f"Row {exposures.index(least)}: exposure is {least:g}. Make it over 0, or drop the row."
        )
    rates = [count / each for count, each in zip(counts, exposures)]
    return rates, weighted(exposures, checked_weights(sample_weight, rows))


def check_sizes(data: Dataset) -> None:
    """Refuse targets or weights so large or so small that their errors would not fit in a float."""
    for name, values in ("target", data.targets), ("weight", data.weights or [1.0]):
        largest = max(max(values), -min(values))
        if largest and not SMALLEST <= largest <= LARGEST:
            raise RegtreeError(
                f"The largest {name} has the size {largest:.3g}, and it must be from {SMALLEST:g} "
                f"to {LARGEST:g}. Multiply or divide every {name} by one power of ten."
            )


def group_numbers(groups: object, rows: int) -> list[float]:
    """Return a number for each row's group. It goes by the label, not by the rows' order."""
    labels = []
    for row, group in enumerate(as_list(groups, "groups")):
        try:
            value = plain(group)
        except TypeError:  # a tuple, say, of a school and a class
            value = repr(group)
        if value is None:
            raise RegtreeError(f"Row {row} has no group. Give it one, if need be of its own.")
        labels.append(label(value))
    if len(labels) != rows:
        raise RegtreeError(
            f"X has {rows} rows, but groups has {len(labels)}. Make them equally long."
        )
    codes = {text: float(number) for number, text in enumerate(sorted(set(labels)))}
    return [codes[text] for text in labels]


def scoring_data(
    tree: Tree, X: object, y: object, sample_weight: object = None, exposure: object = None
) -> Dataset:
    """Return rows to score a tree on. As in training, a weight of 0 drops the row."""
    if tree.schema.exposure and exposure is None:
        raise RegtreeError("This tree was fitted with an exposure. Give that of these rows too.")
    data = held_out_data(tree.schema, X, y)
    rows = len(data.targets)
    y, sample_weight = as_rates(tree.loss, rows, y, sample_weight, exposure)
    data = replace(
        data, targets=numbers(y, "y", rows), weights=checked_weights(sample_weight, rows)
    )
    if data.weights:
        return data.subset([row for row, weight in enumerate(data.weights) if weight])
    return data


def given_rows(tree: Tree, rows: Any, name: str) -> Dataset:
    """Return the `scoring_data` of the argument with this name: a table, or a tuple of parts."""
    if hasattr(rows, "X"):
        return scoring_data(tree, rows.X, rows.y, rows.weights, rows.exposure)
    if not isinstance(rows, (tuple, list)) or not 2 <= len(rows) <= 4:
        raise RegtreeError(
            f"{name} must be the pair (X, y), to which sample_weight and then exposure may be "
            "added, or a table from read_table."
        )
    return scoring_data(tree, *rows)


def surveyed(feature: Feature, column: Floats) -> Feature:
    """Return a feature with what diagrams need to know of its training values."""
    if feature.levels:
        rows_of = Counter(column)
        return replace(feature, counts=tuple(rows_of[code] for code in feature.codes.values()))
    is_whole = all(map(float.is_integer, filterfalse(isnan, column)))
    is_binary = set(filterfalse(isnan, column)) <= {0, 1}
    return replace(feature, is_whole=is_whole and feature.kind == "number", is_binary=is_binary)
