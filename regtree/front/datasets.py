"""From the arguments of `fit` and of the tools to datasets, with their weights and groups."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..errors import RegtreeError
from ..inputs.cells import label, plain
from ..inputs.checks import checked_weights, held_out_data, training_data, training_frame
from ..inputs.dataset import Dataset
from ..inputs.frame import as_list
from ..model.tree import Tree
from .parameters import column_keys

SMALLEST, LARGEST = 1e-70, 1e70
"""The sizes of target and weight for which a gain, the square of their product, fits in a float."""


def training_data_for(
    parameters: Mapping[str, object],
    X: object,
    y: object,
    sample_weight: object = None,
    groups: object = None,
) -> Dataset:
    """Return the data as an estimator with these parameters learns from it."""
    frame = training_frame(X)
    data = training_data(frame, y, sample_weight, column_keys(parameters["categorical"]))
    check_sizes(data)
    if groups is not None:
        numbers, weights = (
            group_numbers(groups, len(frame)),
            checked_weights(sample_weight, len(frame)),
        )
        if weights:  # rows of weight 0 have been dropped
            numbers = [number for number, weight in zip(numbers, weights) if weight]
        data = replace(data, groups=numbers)
    return data.in_order()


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
    """Return a number for each row's group. It goes by the group's label, not by the rows' order."""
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
    numbers = {text: float(number) for number, text in enumerate(sorted(set(labels)))}
    return [numbers[text] for text in labels]


def scoring_data(tree: Tree, X: object, y: object, sample_weight: object = None) -> Dataset:
    """Return rows to score a tree on. As in training, a weight of 0 drops the row."""
    data = held_out_data(tree, X, y)
    weights = checked_weights(sample_weight, len(data.targets))
    if not weights:
        return data
    return replace(data, weights=weights).subset([row for row, w in enumerate(weights) if w])


def given_rows(tree: Tree, rows: Sequence[object], name: str) -> Dataset:
    """Return the `scoring_data` of an argument with this name that is (X, y) or (X, y, weights)."""
    if not isinstance(rows, (tuple, list)) or len(rows) not in (2, 3):
        raise RegtreeError(f"{name} must be (X, y) or (X, y, sample_weight).")
    return scoring_data(tree, *rows)
