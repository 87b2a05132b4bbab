"""The checks at the door: from the user's X, y and weights to a dataset, or to rows to predict."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import isfinite
from operator import index
from typing import Any

from ..arithmetic.stats import Floats, Weights
from ..errors import RegtreeError, suggestion
from ..model.schema import Row
from ..model.tree import Tree
from .cells import Cells, encoded, encoded_column, finite_column, learnt_column
from .dataset import Dataset
from .frame import Frame, as_frame, as_list, check_unique


class Targets(list[float]):
    """A list of targets that knows its column's name."""

    name = "y"


def position(name: str, names: Sequence[str]) -> int | None:
    """Return where a column is, by its exact name or else by the one that differs only in case."""
    found = [place for place, other in enumerate(names) if other == name]
    key = name.strip().casefold()
    found = found or [place for place, other in enumerate(names) if other.strip().casefold() == key]
    if len(found) > 1:
        raise RegtreeError(f"{len(found)} columns could be {name!r}. Give each its own name.")
    return found[0] if found else None


def column_named(key: str | int, names: Sequence[str]) -> int:
    """Return the place of the column that the user gave by name, or by position from 0."""
    place = position(key, names) if isinstance(key, str) else None
    if place is not None:
        return place
    try:
        return range(len(names))[int(key) if isinstance(key, str) else index(key)]
    except (TypeError, ValueError, IndexError):
        raise RegtreeError(f"There is no column {key!r}. {suggestion(str(key), names)}") from None


def columns_named(keys: Iterable[str | int], names: Sequence[str]) -> list[int]:
    """Return the places of several columns. Text that is no one's name may list some, with commas."""
    places = []
    for key in keys:
        is_list = isinstance(key, str) and position(key, names) is None
        places += [
            column_named(part, names) for part in (str(key).split(",") if is_list else [key])
        ]
    return list(dict.fromkeys(places))


def numbers(values: Any, what: str, rows: int) -> Floats:
    """Return the targets or the weights: one finite number for each row, flat or as one column."""
    if values is None:
        raise RegtreeError(f"This requires {what} to be passed, but the target {what} is None.")
    cells = (
        [] if hasattr(values, "columns") or isinstance(values, Mapping) else as_list(values, what)
    )
    if not cells or isinstance(cells[0], (list, tuple)):
        columns = as_frame(cells or values).cells or [[]]
        if len(columns) > 1:
            raise RegtreeError(
                f"{what} has {len(columns)} columns. Give it one number for each row."
            )
        cells = columns[0]
    if len(cells) != rows:
        raise RegtreeError(
            f"X has {rows} rows, but {what} has {len(cells)}. Make them equally long."
        )
    return finite_column(what, cells)


def checked_weights(sample_weight: Any, rows: int) -> Weights:
    """Return the weights: none negative, and not all zero."""
    if sample_weight is None:
        return None
    weights = numbers(sample_weight, "sample_weight", rows)
    if (least := min(weights)) < 0:
        raise RegtreeError(f"Row {weights.index(least)}: sample_weight is {least}. Use 0 or more.")
    if max(weights) == 0:
        raise RegtreeError("Every sample_weight is zero. Give at least one row a positive weight.")
    return weights


def training_frame(X: Any, feature_names: Iterable[str] | None = None) -> Frame:
    """Return X as a frame that has rows, columns and distinct names."""
    frame = as_frame(X)
    if not frame.cells and (rows := len(X) if hasattr(X, "__len__") else 0):
        raise RegtreeError(
            f"X has 0 feature(s) (shape=({rows}, 0)) while a minimum of 1 is required. Add a column."
        )
    if not len(frame):
        raise RegtreeError("X has no rows. A tree needs at least one.")
    if feature_names is not None:
        names = list(map(str, as_list(feature_names, "feature_names")))
        if len(names) != len(frame.names):
            raise RegtreeError(
                f"X has {len(frame.names)} columns, but feature_names has {len(names)}."
            )
        new = dict(zip(frame.names, names))
        if frame.named and set(names) == set(
            frame.names
        ):  # the same columns, in the order asked for
            return replace(
                frame, names=names, cells=[frame.cells[frame.names.index(n)] for n in names]
            )
        spellings = {new[name]: spelling for name, spelling in frame.spellings.items()}
        frame = Frame(
            names, frame.cells, True, frozenset(new[n] for n in frame.categories), spellings
        )
    check_unique(frame.names)
    return frame


def training_data(
    frame: Frame, y: Any, sample_weight: Any, categorical: Iterable[str | int]
) -> Dataset:
    """Return the dataset to learn from. Rows of weight 0 are dropped before anything is learnt."""
    targets, weights = numbers(y, "y", len(frame)), checked_weights(sample_weight, len(frame))
    categories = {
        frame.names[column_named(key, frame.names)] for key in categorical
    } | frame.categories
    if weights is not None and min(weights) == 0:
        kept = [row for row, weight in enumerate(weights) if weight]
        frame, targets, weights = (
            frame.subset(kept),
            [targets[r] for r in kept],
            [weights[r] for r in kept],
        )
    if weights is not None and min(weights) == max(weights) == 1:
        weights = None
    learnt = [
        learnt_column(name, cells, name in categories, frame.spellings.get(name, ""))
        for name, cells in zip(frame.names, frame.cells)
    ]
    return Dataset(tuple(f for f, _ in learnt), [column for _, column in learnt], targets, weights)


def matched(tree: Tree, names: Sequence[str], named: bool) -> list[int]:
    """Return where each of the tree's features is among these columns."""
    features, width = tree.features, len(names)
    if named:
        places = (
            {name: place for place, name in enumerate(names)} if len(set(names)) == width else {}
        )
        found = [places[f.name] if f.name in places else position(f.name, names) for f in features]
        if None not in found:
            return [place for place in found if place is not None]
        if tree.named:
            name = features[found.index(None)].name
            others = [other for place, other in enumerate(names) if place not in found]
            hint = suggestion(name, others) if others else ""
            hint = hint if hint.startswith("Did") else "Add it, with empty cells if it is unknown."
            raise RegtreeError(f"The tree needs the column {name!r}, which is absent. {hint}")
    if width != len(features):
        raise RegtreeError(
            f"X has {width} features, but RegressionTree is expecting {len(features)} features as "
            f"input. Give these, in order: {', '.join(f.name for f in features):.200}."
        )
    return list(range(width))


def is_ready(rows: Sequence[Any], width: int) -> bool:
    """Tell whether rows are already lists of so many finite Python numbers, in three quick passes."""
    try:
        if set(map(type, rows)) <= {list, tuple} and set(map(len, rows)) == {width}:
            total = sum(map(sum, rows), 0.0)
            return type(total) is float and isfinite(total)
    except (TypeError, OverflowError):
        pass
    return False


def prediction_rows(tree: Tree, X: Any) -> Sequence[Row]:
    """Return the rows of X as floats, in the order of the tree's features."""
    if getattr(X, "ndim", 0) == 2 and not hasattr(X, "columns") and len(X) and hasattr(X, "tolist"):
        X = as_list(X, "X")
    if type(X) is list and tree.plain_width and is_ready(X, tree.plain_width):
        return X
    frame = as_frame(X)
    if not len(frame) and not frame.cells and not (hasattr(X, "__len__") and len(X)):
        return []
    places = matched(tree, frame.names, frame.named)
    return list(
        zip(*(encoded_column(f, frame.cells[place]) for f, place in zip(tree.features, places)))
    )


def prediction_row(tree: Tree, row: Any) -> Row:
    """Return one row as floats: a list, a tuple, a dict, or a row of an array or a frame."""
    cells: Cells
    if hasattr(row, "keys") and any(isinstance(key, str) for key in row.keys()):  # noqa: SIM118
        try:
            cells = [row[feature.name] for feature in tree.features]
        except KeyError:
            keys = list(row.keys())
            cells = [row[keys[place]] for place in matched(tree, list(map(str, keys)), True)]
    elif isinstance(row, Mapping):
        return prediction_rows(tree, [row])[0]
    else:
        cells = as_list(row, "The row")
        matched(tree, [""] * len(cells), False)
    return [encoded(feature, cell, 0) for feature, cell in zip(tree.features, cells)]


def held_out_data(tree: Tree, X: Any, y: Any) -> Dataset:
    """Return rows with known targets, read as the tree reads them."""
    rows = prediction_rows(tree, X)
    if not rows:
        raise RegtreeError("X has no rows. Give at least one.")
    return Dataset(tree.features, list(zip(*rows)), numbers(y, "y", len(rows)))
