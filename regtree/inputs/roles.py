"""From X, y and the columns with other roles to a checked dataset, to learn from or to score on."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress, filterfalse
from math import inf, isnan
from typing import Any, TypedDict

from ..arithmetic.stats import Floats, weighted
from ..errors import RegtreeError
from ..model.losses import Loss
from ..model.schema import Feature, Reading, Schema
from ..model.tree import Tree
from .arguments import in_order
from .cells import Cells, label, learnt_category, learnt_column, plain
from .checks import amounts, column_named, numbers, one_each, prediction_rows
from .dataset import Dataset
from .frame import Frame

FEWEST_DATES = 10
"""Going forward takes a date for each of five folds, and as many before them to learn from."""


class Roles(TypedDict, total=False):
    """What a tool takes beside X and y: a value for each row, or for `time` a column's name."""

    groups: object
    exposure: object
    time: object


def name_of(column: object, otherwise: str | None = None) -> str | None:
    """Return the name of a column, such as a pandas series, if there is a column."""
    name = getattr(column, "name", None)
    return None if column is None else name if isinstance(name, str) and name else otherwise


def training_data(
    frame: Frame,
    y: object,
    sample_weight: object,
    loss: Loss,
    categorical: Iterable[str | int],
    ordered: Mapping[str, Sequence[str]] | None,
    *,
    groups: object = None,
    exposure: object = None,
    time: object = None,
) -> Dataset:
    """Return the data to learn from, with its schema. Nothing is learnt from a row of weight 0."""
    names = name_of(y) or "y", frame.named, name_of(sample_weight), name_of(exposure, "exposure")
    data = targets_of(Schema((), *names), loss, len(frame), y, sample_weight, exposure)
    is_kept = data.weights if data.weights and 0 in data.weights else None
    orders = {frame.names[column_named(key, frame.names)]: o for key, o in (ordered or {}).items()}
    categories = {frame.names[column_named(key, frame.names)] for key in categorical}
    features, columns = [], []
    for name, cells in zip(frame.names, frame.cells):
        if is_kept:  # blanked now and dropped later, so that errors count rows right
            cells = [cell if kept else None for cell, kept in zip(cells, is_kept)]
        known = frame.known.get(name, Feature(name))
        order = orders.get(name, known.levels)
        is_category = order or name in categories or known.kind == "category"
        learnt = learnt_category if is_category else learnt_column
        feature, column = learnt(name, cells, known.reading)
        if order:
            feature, column = in_order(feature, order, cells)
        features.append(surveyed(feature, column, cells))
        columns.append(column)
    schema = replace(data.schema, features=tuple(features))
    numbered = group_numbers(groups, len(frame))
    data = with_time(replace(data, schema=schema, columns=columns, groups=numbered), time)
    check_sizes(data)
    return counted_rows(data).in_order()


def scoring_data(
    tree: Tree, X: object, y: object, sample_weight: object = None, exposure: object = None
) -> Dataset:
    """Return rows to score a tree on."""
    return given_data(tree.schema, tree.loss, X, y, sample_weight, exposure)


def given_data(
    schema: Schema,
    loss: Loss,
    X: object,
    y: object,
    weights: object = None,
    exposure: object = None,
) -> Dataset:
    """Return more rows with known targets, read as the schema says."""
    if schema.exposure and exposure is None:
        raise RegtreeError("This tree was fitted with an exposure. Give that of these rows too.")
    rows = prediction_rows(schema, X)
    if not rows:
        raise RegtreeError("X has no rows. Give at least one.")
    data = targets_of(schema, loss, len(rows), y, weights, exposure)
    return counted_rows(replace(data, columns=list(zip(*rows))))


def given_rows(tree: Tree, rows: Any, name: str) -> Dataset:
    """Return the `scoring_data` of the argument with this name."""
    return scoring_data(tree, *parts_of(rows, name))


def parts_of(rows: Any, name: str) -> Sequence[object]:
    """Return the X, y, weights and exposure of the argument with this name: a table, or a tuple."""
    if hasattr(rows, "X"):
        return rows.X, rows.y, rows.weights, rows.exposure
    if not isinstance(rows, (tuple, list)) or not 2 <= len(rows) <= 4:
        raise RegtreeError(
            f"{name} must be the pair (X, y), to which sample_weight and then exposure may be "
            "added, or a table from read_table."
        )
    return rows


def targets_of(
    schema: Schema, loss: Loss, rows: int, y: object, sample_weight: object, exposure: object
) -> Dataset:
    """Return a dataset with no columns yet. A count becomes a rate, which its exposure weighs."""
    targets = amounts(y, "y", rows, "a count") if loss.is_for_counts else numbers(y, "y", rows)
    weights = exposures = None
    if sample_weight is not None:
        weights = amounts(sample_weight, "sample_weight", rows, "a weight")
    if exposure is not None:
        exposures = checked_exposures(loss, exposure, rows)
        if unexposed := [row for row, each in enumerate(exposures) if targets[row] and not each]:
            raise RegtreeError(
                f"Rows with a count but no exposure: {len(unexposed):,}, of which the first is "
                f"row {unexposed[0]}. Give each an exposure over 0, or drop it."
            )
        targets = [count and count / each for count, each in zip(targets, exposures)]
        weights = weighted(exposures, weights)
    if weights and not any(weights):
        raise RegtreeError(
            "Every weight is zero, or its exposure is. Give at least one row a positive weight."
        )
    return Dataset(schema, [], targets, weights, exposures=exposures)


def checked_exposures(loss: Loss, exposure: object, rows: int) -> Floats:
    """Return what each row's count was counted over."""
    if not loss.is_for_counts:
        raise RegtreeError('An exposure is only for counts. Add leaf="poisson" (--leaf poisson).')
    return amounts(exposure, "exposure", rows, "an exposure")


def counted_rows(data: Dataset) -> Dataset:
    """Return the data without its rows of weight 0, and without weights that are all 1."""
    if data.weights and 0 in data.weights:
        data = data.subset(list(compress(data.positions, data.weights)))
    return data if set(data.weights or [1]) != {1} else replace(data, weights=None)


def with_time(data: Dataset, time: object) -> Dataset:
    """Return the data with the times that are asked for: "auto", None, a column, or the values."""
    if time is None:
        return data
    if isinstance(time, str) and time == "auto":
        dates = [place for place, each in enumerate(data.features) if each.kind == "date"]
        if not dates or len(data.features) == 1:  # a date alone describes the past
            return data
        if len(set(filterfalse(isnan, data.columns[dates[0]]))) < FEWEST_DATES:
            return data
        time = dates[0]
    if isinstance(time, (str, int)):
        place = column_named(time, data.schema.names)
        feature, times = data.features[place], data.columns[place]
    else:
        cells = one_each(time, "time", len(data.targets))
        feature, times = learnt_column(name_of(time) or "time", cells, Reading())
    if feature.kind == "category" and not (feature.ordered or feature.coded):
        raise RegtreeError(f"The time must be dates or numbers, but {feature.name!r} has labels.")
    known = [-inf if isnan(moment) else moment for moment in times]  # so never held out
    return replace(data, schema=replace(data.schema, time=feature.name), times=known)


SMALLEST, LARGEST = 1e-70, 1e70
"""The sizes of target and weight for which a gain, the square of their product, fits in a float."""


def check_sizes(data: Dataset) -> None:
    """Refuse targets or weights so large or so small that their errors would not fit in a float."""
    for name, values in ("target", data.targets), ("weight", data.weights or [1.0]):
        largest = max(max(values), -min(values))
        if largest and not SMALLEST <= largest <= LARGEST:
            raise RegtreeError(
                f"The largest {name} has the size {largest:.3g}, and it must be from {SMALLEST:g} "
                f"to {LARGEST:g}. Multiply or divide every {name} by one power of ten."
            )


def group_numbers(groups: object, rows: int) -> list[float] | None:
    """Return a number for each row's group. It goes by the label, not by the rows' order."""
    if groups is None:
        return None
    labels = []
    for row, group in enumerate(one_each(groups, "groups", rows)):
        try:
            value = plain(group)
        except TypeError:  # a tuple, say, of a school and a class
            value = repr(group)
        if value is None:
            raise RegtreeError(f"Row {row} has no group. Give it one, if need be of its own.")
        labels.append(label(value))
    codes = {text: float(number) for number, text in enumerate(sorted(set(labels)))}
    return [codes[text] for text in labels]


def surveyed(feature: Feature, column: Floats, cells: Cells) -> Feature:
    """Return a feature with what diagrams need to know of its training values."""
    if feature.levels:
        rows_of = Counter(column)
        return replace(feature, counts=tuple(rows_of[code] for code in feature.codes.values()))
    is_whole = all(map(float.is_integer, filterfalse(isnan, column)))
    is_boolean = all(isinstance(plain(cell), bool | None) for cell in cells)
    return replace(feature, is_whole=is_whole and feature.kind == "number", is_boolean=is_boolean)


def loosely_read(frame: Frame, y: object, groups: object, time: object) -> Dataset:
    """Return the rows in their own order, only to be shared out. Any column will do as labels."""
    features, columns = [], []
    for name, cells in zip(frame.names, frame.cells):
        try:
            feature, column = learnt_column(name, cells, Reading())
        except RegtreeError:
            feature, column = learnt_category(name, list(map(repr, cells)), Reading())
        features.append(feature)
        columns.append(column)
    schema = Schema(tuple(features), name_of(y) or "y")
    numbered = group_numbers(groups, len(frame))
    return with_time(Dataset(schema, columns, numbers(y, "y", len(frame)), groups=numbered), time)
