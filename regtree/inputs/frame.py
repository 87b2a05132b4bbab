"""One shape for every kind of X: lists, tuples, dicts, NumPy, pandas and Polars, by duck typing."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, overload

from ..arithmetic.stats import picker
from ..errors import MAX_COLUMNS, RegtreeError
from .cells import ABSENT, Cells


@dataclass(frozen=True, repr=False)
class Frame(Sequence[dict[str, Any]]):
    """Columns of cells with their names. Indexing gives a row as a dict; slicing gives a frame.

    If the names were made up, `named` is false. `categories` names the columns that are categories
    whatever they hold, and `spellings` says how a file wrote its numbers and dates.

    >>> Frame(["a", "b"], [[1, 2], ["x", "y"]])[1]
    {'a': 2, 'b': 'y'}
    """

    names: list[str]
    cells: list[Cells]
    named: bool = True
    categories: frozenset[str] = frozenset()
    spellings: Mapping[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.cells[0]) if self.cells else 0

    @overload
    def __getitem__(self, index: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, index: slice) -> "Frame": ...
    def __getitem__(self, index: int | slice) -> "dict[str, Any] | Frame":
        rows = range(len(self))[index]
        if isinstance(rows, range):
            return self.subset(rows)
        return {name: column[rows] for name, column in zip(self.names, self.cells)}

    def __repr__(self) -> str:
        return f"<{len(self)} rows of {', '.join(self.names)}>"

    def subset(self, rows: Sequence[int]) -> "Frame":
        """Return these rows."""
        pick = picker(rows)
        return replace(self, cells=[pick(column) for column in self.cells])


def default_names(count: int) -> list[str]:
    """Return the names of columns that came without any."""
    return [f"Feature{position}" for position in range(count)]


def as_list(values: Any, what: str) -> Cells:
    """Return any one-dimensional collection as a sequence of Python's own values."""
    if type(values) in (list, tuple):
        return values  # type: ignore[no-any-return]
    if hasattr(values, "to_list"):
        return list(values.to_list())
    if hasattr(values, "__array__"):
        array = values if hasattr(values, "tolist") else values.__array__()
        if array.dtype.kind == "c":
            raise RegtreeError(f"Complex data not supported: give {what} as real numbers.")
        if array.ndim:
            return list(
                (array.astype("datetime64[us]") if array.dtype.kind == "M" else array).tolist()
            )
    elif isinstance(values, Iterable) and not isinstance(
        values, (str, bytes, Mapping, set, frozenset)
    ):
        return list(values)
    raise RegtreeError(f"{what} must be a list or an array, but is {values!r:.60}.")


def as_frame(X: Any) -> Frame:
    """Return X as columns. Only its shape is checked here."""
    if isinstance(X, Frame):
        return X
    if hasattr(X, "toarray"):
        raise RegtreeError("X is a sparse matrix, which is not supported. Pass X.toarray().")
    if hasattr(X, "columns") and hasattr(X, "dtypes"):
        names = list(X.columns)
        series = (
            [X.iloc[:, j] for j in range(len(names))] if hasattr(X, "iloc") else X.get_columns()
        )
        kinds = [str(column.dtype).lower() for column in series]
        categories = {
            str(name) for name, kind in zip(names, kinds) if kind.startswith(("categ", "enum"))
        }
        return from_columns(names, series, frozenset(categories))
    if isinstance(X, Mapping):
        return from_columns(list(X), list(X.values()))
    if getattr(getattr(X, "dtype", None), "names", None):  # a NumPy record array
        return from_columns(X.dtype.names, [X[name] for name in X.dtype.names])
    if getattr(X, "ndim", None) == 2:
        return from_columns(range(X.shape[1]), as_list(X.T, "X"))
    rows = as_list(X, "X")
    if rows and all(isinstance(row, Mapping) for row in rows):
        names = list(dict.fromkeys(name for row in rows for name in row))
        check_width(len(names))
        return from_columns(names, [[row.get(name, ABSENT) for row in rows] for name in names])
    if not set(map(type, rows)) <= {list, tuple}:
        rows = [listed_row(row, number) for number, row in enumerate(rows)]
    check_lengths(
        rows, "Row {0} of X has {1} values, but row 0 has {2}. Give every row the same number."
    )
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


def check_lengths(lists: Sequence[Cells], message: str) -> None:
    """Refuse lists of different lengths."""
    if len(set(map(len, lists))) > 1:
        place = next(place for place, each in enumerate(lists) if len(each) != len(lists[0]))
        raise RegtreeError(message.format(place, len(lists[place]), len(lists[0])))


def check_width(count: int) -> None:
    """Refuse more columns than the limit."""
    if count > MAX_COLUMNS:
        raise RegtreeError(f"There are {count:,} columns, and the limit is {MAX_COLUMNS:,}.")


def from_columns(
    keys: Sequence[Any], columns: Sequence[Any], categories: frozenset[str] = frozenset()
) -> Frame:
    """Return a frame of these columns. Keys that only count 0, 1, 2... are not names."""
    check_width(len(keys))
    cells = [as_list(column, f"Column {key!r}") for key, column in zip(keys, columns)]
    check_lengths(
        cells, "Column {0} of X has {1} values, but column 0 has {2}. Make them equally long."
    )
    names = list(map(str, keys))
    if list(keys) != list(range(len(keys))):
        return Frame(names, cells, True, categories)
    return Frame(
        default_names(len(keys)), cells, False, frozenset(f"Feature{key}" for key in categories)
    )


def check_unique(names: Sequence[str]) -> None:
    """Refuse a name that stands for two columns."""
    for name, count in Counter(names).items():
        if count > 1:
            raise RegtreeError(f"{count} columns are named {name!r}. Give each its own name.")
