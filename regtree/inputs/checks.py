"""The checks at the door: from the user's X, y and weights to a dataset, or to rows to predict.

A few messages have scikit-learn's own words, because its checks of an estimator look for them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import isfinite
from operator import length_hint
from typing import Any

from ..arithmetic.stats import Floats
from ..errors import RegtreeError, suggestion
from ..model.schema import Row, Schema
from .cells import Cells, encoded, encoded_column, finite_column
from .frame import Frame, as_frame, as_list, check_unique, has, named_cells


class NamedList(list[Any]):
    """A column's values, with its name and, if they come from a file, the line of each."""

    def __init__(self, values: Iterable[Any] = (), name: str = "y", lines: Sequence[int] = ()):
        super().__init__(values)
        self.name = name
        self.lines = lines


def places_of(name: object, names: Sequence[str]) -> list[int]:
    """Return the columns that have this name, or else those whose name differs only in case."""
    exact = [place for place, other in enumerate(names) if other == name]
    if exact or not isinstance(name, str):
        return exact
    key = name.strip().casefold()
    return [place for place, other in enumerate(names) if other.strip().casefold() == key]


def position(name: object, names: Sequence[str]) -> int | None:
    """Return where the one column of this name is, if there is one."""
    found = places_of(name, names)
    if len(found) > 1:
        raise RegtreeError(f"{len(found)} columns could be {name!r}. Give each its own name.")
    return found[0] if found else None


def column_named(key: str | int, names: Sequence[str]) -> int:
    """Return the place of the column that the user gave by name, or by position from 0."""
    if (place := position(key, names)) is not None:
        return place
    try:
        return range(len(names))[int(str(key))]
    except ValueError, IndexError:
        raise RegtreeError(f"There is no column {key!r}. {suggestion(str(key), names)}") from None


def columns_named(keys: Iterable[str | int], names: Sequence[str]) -> list[int]:
    """Return the places of several columns. Text that is no name may list some, with commas."""
    places = []
    for key in keys:
        for part in key.split(",") if isinstance(key, str) and not places_of(key, names) else [key]:
            places += places_of(part, names) or [column_named(part, names)]
    return list(dict.fromkeys(places))


def one_each(values: Any, what: str, rows: int) -> Cells:
    """Return a column that goes with X. It must have a value for each row."""
    cells = as_list(values, what)
    if len(cells) != rows:
        raise RegtreeError(
            f"X has {rows} rows, but {what} has {len(cells)}. Make them equally long."
        )
    return cells


def numbers(values: Any, what: str, rows: int) -> Floats:
    """Return the targets or the weights: one finite number for each row, flat or as one column."""
    if values is None:
        raise RegtreeError(f"This requires {what} to be passed, but the target {what} is None.")
    is_table = has(values, "columns") or isinstance(values, Mapping)
    cells = [] if is_table else as_list(values, what)
    if not cells or isinstance(cells[0], (list, tuple)):
        cells, *others = as_frame(cells or values).cells or [[]]
        if others:
            raise RegtreeError(
                f"{what} has {1 + len(others)} columns. Give it one number for each row."
            )
    return finite_column(what, one_each(cells, what, rows))


def amounts(values: Any, what: str, rows: int, noun: str) -> Floats:
    """Return `numbers` that cannot be negative. The `noun` is "a weight", say."""
    checked = numbers(values, what, rows)
    if (least := min(checked, default=0)) < 0:
        row = checked.index(least)
        lines = isinstance(values, NamedList) and values.lines
        where = f"Line {lines[row]}" if lines else f"Row {row}"
        raise RegtreeError(f"{where}: {what} is {least:g}, but {noun} is 0 or more.")
    return checked


def training_frame(X: Any, feature_names: Iterable[str] | None = None) -> Frame:
    """Return X as a frame that has rows, columns and distinct names."""
    frame = as_frame(X)
    if not frame.cells and (rows := length_hint(X)):
        raise RegtreeError(
            f"X has 0 feature(s) (shape=({rows}, 0)) while a minimum of 1 is required. Add one."
        )
    if not len(frame):
        raise RegtreeError("X has no rows. A tree needs at least one.")
    if feature_names is not None:
        frame = renamed(frame, list(map(str, as_list(feature_names, "feature_names"))))
    check_unique(frame.names)
    return frame


def renamed(frame: Frame, names: list[str]) -> Frame:
    """Return a frame with these names. If it has them already, they give the columns' order."""
    if len(names) != len(frame.names):
        raise RegtreeError(f"X has {len(frame.names)} columns, but feature_names has {len(names)}.")
    if frame.named and set(names) == set(frame.names):
        columns = dict(zip(frame.names, frame.cells))
        return replace(frame, names=names, cells=[columns[name] for name in names])
    known = {new: frame.known[old] for old, new in zip(frame.names, names) if old in frame.known}
    return Frame(names, frame.cells, True, known)


def matched(schema: Schema, names: Sequence[str], named: bool) -> list[int]:
    """Return where each of the tree's features is among these columns, by name or else in order."""
    if named:
        # A look-up spares most names the search, unless `position` has twins to refuse.
        exact = {name: place for place, name in enumerate(names)}
        is_unique = len(exact) == len(names)
        found = [exact[n] if is_unique and n in exact else position(n, names) for n in schema.names]
        if None not in found:
            return [place for place in found if place is not None]
        if schema.named:
            name = schema.names[found.index(None)]
            hint = suggestion(name, [other for at, other in enumerate(names) if at not in found])
            if not hint.startswith("Did you mean"):
                hint = "Add it, with empty cells if it is unknown."
            raise RegtreeError(f"The tree needs the column {name!r}, which is absent. {hint}")
    check_count(schema, len(names))
    return list(range(len(names)))


def check_count(schema: Schema, count: int) -> None:
    """Refuse columns that go by position, unless there is one for each feature."""
    if count != len(schema.features):
        raise RegtreeError(
            f"X has {count} features, but RegressionTree is expecting {len(schema.features)} "
            f"features as input. Give these, in order: {', '.join(schema.names):.200}."
        )


def is_ready(rows: Sequence[Any], width: int) -> bool:
    """Tell, in three quick passes, whether rows are lists of so many finite Python numbers."""
    try:
        if set(map(type, rows)) <= {list, tuple} and set(map(len, rows)) == {width}:
            total = sum(map(sum, rows), 0.0)
            return type(total) is float and isfinite(total)
    except TypeError, OverflowError:
        pass
    return False


def prediction_rows(schema: Schema, X: Any) -> Sequence[Row]:
    """Return the rows of X as floats, in the order of the tree's features."""
    if has(X, "tolist") and getattr(X, "ndim", 0) == 2 and len(X):
        X = as_list(X, "X")
    if type(X) is list and schema.plain_width and is_ready(X, schema.plain_width):
        return X
    frame = as_frame(X)
    if not frame.cells and not length_hint(X):
        return []
    places = matched(schema, frame.names, frame.named)
    columns = [encoded_column(f, frame.cells[place]) for f, place in zip(schema.features, places)]
    return list(zip(*columns))


def prediction_row(schema: Schema, row: Any) -> Row:
    """Return one row as floats. If its cells have names, they are matched by name."""
    record = named_cells(row.to_py() if has(row, "to_py") else row)
    if record is None:
        cells = as_list(row, "The row")
        check_count(schema, len(cells))
    elif all(name in record for name in schema.names):
        cells = [record[name] for name in schema.names]
    else:
        return prediction_rows(schema, [record])[0]
    return [encoded(feature, cell, 0) for feature, cell in zip(schema.features, cells)]
