"""One shape for every kind of X: rows, dicts, arrays, data frames and tables, by duck typing."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Any

from ..arithmetic.stats import picker
from ..errors import MAX_COLUMNS, RegtreeError
from ..model.schema import Feature
from .cells import ABSENT, Cells, from_numpy, label, plain

CATEGORY_TYPES = ("categ", "enum", "dictionary")
"""How pandas, Polars and Arrow start the name of a column type that holds labels."""


@dataclass(frozen=True, repr=False)
class Frame(Sequence[dict[str, Any]]):
    """Columns of cells with their names. Indexing gives a row as a dict; slicing gives a frame.

    If the names were made up, `named` is false. `known` has what a file or a column's own type has
    told: that it is a category whatever it holds, the order of its levels, or how it was read.

    >>> Frame(["a", "b"], [[1, 2], ["x", "y"]])[1]
    {'a': 2, 'b': 'y'}
    """

    names: list[str]
    cells: list[Cells]
    named: bool = True
    known: Mapping[str, Feature] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.cells[0]) if self.cells else 0

    def __getitem__(self, index: int | slice) -> Any:
        rows = range(len(self))[index]
        if isinstance(rows, range):
            return self.subset(rows)
        return {name: column[rows] for name, column in zip(self.names, self.cells)}

    def __repr__(self) -> str:
        return f"<{len(self)} rows of {', '.join(self.names)}>"

    def subset(self, rows: Sequence[int]) -> Frame:
        """Return these rows."""
        pick = picker(rows)
        return replace(self, cells=[pick(column) for column in self.cells])


def has(value: Any, attribute: str) -> bool:
    """Tell whether a value's type has an attribute. A pandas object has one for each label too."""
    return hasattr(type(value), attribute)


def as_list(values: Any, what: str) -> Cells:
    """Return any one-dimensional collection as a sequence of Python's own values."""
    if type(values) in (list, tuple):
        return values  # type: ignore[no-any-return]
    for method in ("to_list", "to_pylist"):  # pandas and Polars; Arrow
        if has(values, method):
            return list(getattr(values, method)())
    if hasattr(values, "__array__"):
        array = values if hasattr(values, "astype") else values.__array__()
        if array.dtype.kind == "c":
            raise RegtreeError(f"Complex data not supported: give {what} as real numbers.")
        if array.ndim:
            return list(from_numpy(array))
    elif isinstance(values, Iterable) and not isinstance(values, (str, bytes, Mapping, Set)):
        return list(values)
    raise RegtreeError(f"{what} must be a list or an array, but is {values!r:.60}.")


def field_names(value: Any) -> list[Any] | None:
    """Return the names of a row's cells or a table's columns, or None if they have none."""
    if has(value, "keys"):  # a dict, a sqlite3.Row, a pandas row or frame
        return list(value.keys())
    for attribute in ("_fields", "column_names", "columns"):  # a named tuple; Arrow; Polars
        if has(value, attribute):
            return list(getattr(value, attribute))
    names = getattr(getattr(value, "dtype", None), "names", None)  # NumPy records
    return list(names) if names else None


def named_cells(row: Any) -> Mapping[Any, Any] | None:
    """Return a row's cells by name, or None if they have no names."""
    if isinstance(row, Mapping):
        return row
    names = field_names(row)
    if names is None:
        return None
    check_unique(names)
    return dict(zip(names, row))


def as_frame(X: Any) -> Frame:
    """Return X as columns. Only its shape is checked here."""
    if isinstance(X, Frame):
        return X
    if has(X, "to_py"):  # JavaScript data in Pyodide
        X = X.to_py()
    for kind, method in (("sparse", "toarray"), ("lazy", "collect"), ("a query", "fetchdf")):
        if has(X, method):
            raise RegtreeError(f"X is {kind}, which is not supported. Pass X.{method}().")
    if has(X, "iloc") and X.ndim == 2:  # by position, since pandas lets columns share a name
        return from_columns(list(X), [column for _, column in X.items()])
    if getattr(X, "ndim", None) == 2:
        return from_columns(range(X.shape[1]), as_list(X.T, "X"))
    if not has(X, "iloc") and (names := field_names(X)) is not None:
        check_unique(names)
        return from_columns(names, list(X) if isinstance(X, tuple) else [X[n] for n in names])
    frame = from_rows(as_list(X, "X"))
    if has(X, "fetchall") and frame.cells and (columns := getattr(X, "description", None)):
        return from_columns([column[0] for column in columns], frame.cells)  # a database cursor
    return frame


def from_rows(rows: Cells) -> Frame:
    """Return a frame of these rows. If they have names, their cells are matched by name."""
    if not set(map(type, rows)) <= {list, tuple}:
        records = [record for record in map(named_cells, rows) if record is not None]
        if len(records) == len(rows):
            names = list(dict.fromkeys(name for record in records for name in record))
            check_width(len(names))
            return from_columns(names, [[r.get(name, ABSENT) for r in records] for name in names])
        if records:
            raise RegtreeError("Only some rows of X have names. Give every row the same form.")
        rows = [listed_row(row, number) for number, row in enumerate(rows)]
    check_lengths(rows, "row")
    width = len(rows[0]) if rows else 0
    check_width(width)
    return from_columns(range(width), [[row[j] for row in rows] for j in range(width)])


def listed_row(row: Any, number: int) -> Cells:
    """Return one row of X as a sequence."""
    try:
        return as_list(row, "X")
    except RegtreeError:
        raise RegtreeError(
            f"Row {number} of X is {row!r:.60}, not a list of values. Reshape your data so that X "
            "is a list of rows; for one feature, that is [[x] for x in X]."
        ) from None


def check_lengths(lists: Sequence[Cells], what: str) -> None:
    """Refuse rows, or columns, of different lengths."""
    if len(set(map(len, lists))) > 1:
        place = next(place for place, each in enumerate(lists) if len(each) != len(lists[0]))
        raise RegtreeError(
            f"{what.title()} {place} of X has {len(lists[place])} values, but {what} 0 has "
            f"{len(lists[0])}. Make them equally long."
        )


def check_width(count: int) -> None:
    """Refuse more columns than the limit."""
    if count > MAX_COLUMNS:
        raise RegtreeError(f"There are {count:,} columns, and the limit is {MAX_COLUMNS:,}.")


def from_columns(keys: Sequence[Any], columns: Sequence[Any]) -> Frame:
    """Return a frame of these columns. Keys that only count 0, 1, 2... are not names."""
    check_width(len(keys))
    cells = [as_list(column, f"Column {key!r}") for key, column in zip(keys, columns)]
    check_lengths(cells, "column")
    named = list(keys) != list(range(len(keys)))
    names = list(map(str, keys)) if named else [f"Feature{place}" for place in keys]
    known = {name: each for name, column in zip(names, columns) if (each := category(name, column))}
    return Frame(names, cells, named, known)


def category(name: str, column: Any) -> Feature | None:
    """Return the category that a column's own type makes it, with any order of its levels."""
    own_type: Any = getattr(column, "dtype", getattr(column, "type", ""))
    type_name = str(own_type).lower()
    if not type_name.startswith(CATEGORY_TYPES):
        return None
    if not getattr(own_type, "ordered", type_name.startswith("enum")):
        return Feature(name, "category")
    if has(column, "combine_chunks"):  # a column of an Arrow table is in pieces
        column = column.combine_chunks()
    levels = column.dictionary if has(column, "dictionary") else own_type.categories
    return Feature(name, "category", tuple(label(plain(level)) for level in levels))


def check_unique(names: Sequence[str]) -> None:
    """Refuse a name that stands for two columns."""
    for name, count in Counter(names).items():
        if count > 1:
            raise RegtreeError(f"{count} columns are named {name!r}. Give each its own name.")
