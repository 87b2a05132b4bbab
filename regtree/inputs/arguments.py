"""Checks of single arguments: a count, a share, or what is said of particular columns."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from math import isfinite
from operator import index
from typing import Any

from ..arithmetic.stats import Floats
from ..errors import MAX_COLUMNS, RegtreeError, suggestion
from ..model.schema import UNSEEN, Feature
from .cells import Cells, encoded_column, label, level_code, plain
from .checks import columns_named
from .frame import as_list, named_cells
from .kinds import is_plain_number


def whole(name: str, value: Any, least: int) -> int:
    """Return a whole number of at least `least`."""
    with suppress(TypeError):
        if not isinstance(value, bool) and index(value) >= least:
            return index(value)
    raise RegtreeError(f"{name} must be a whole number of {least} or more, not {value!r:.60}.")


def amount(name: str, value: Any) -> float:
    """Return a finite number that is not negative."""
    with suppress(TypeError, OverflowError):
        if not isinstance(value, (bool, str)) and isfinite(value) and value >= 0:
            return float(value)
    raise RegtreeError(f"{name} must be a finite number of 0 or more, not {value!r:.60}.")


def one_of(name: str, value: str, choices: Collection[str]) -> str:
    """Return the value, which must be one of the choices."""
    if value not in list(choices):
        raise RegtreeError(f"There is no {name} {value!r}. {suggestion(str(value), choices)}")
    return value


def column_keys(name: str, columns: Any) -> list[str | int]:
    """Return the names and positions of one column or several."""
    if isinstance(columns, (set, frozenset)):
        columns = sorted(columns, key=str)
    elif isinstance(columns, (str, int)):
        columns = [columns]
    keys = [] if columns is None else as_list(columns, name)
    return [
        key if isinstance(key, str) else whole(f"A position in {name}", key, -MAX_COLUMNS)
        for key in keys
    ]


def checked_orders(ordered: Any) -> dict[str, list[str]]:
    """Return the labels of each ordered column, lowest first."""
    if ordered is None:
        return {}
    if not isinstance(ordered, Mapping):
        raise RegtreeError('ordered must be a dict such as {"size": ["S", "M", "L"]}.')
    return {str(key): labels_of(key, levels) for key, levels in ordered.items()}


def labels_of(key: object, levels: Any) -> list[str]:
    """Return the labels of one order."""
    try:
        values = [plain(level) for level in as_list(levels, f"The order of {key!r}")]
    except TypeError:
        values = [None]
    labels = list(map(label, values))
    if None in values or len(set(labels)) < len(labels):
        raise RegtreeError(f"In ordered, the levels of {key!r} must be labels, each given once.")
    return labels


def in_order(category: Feature, order: Sequence[str], values: Cells) -> tuple[Feature, Floats]:
    """Return a category with its levels in this order, and the floats of its training column."""
    coded = category.coded and all(map(is_plain_number, order))
    if category.coded:  # then 1.0 names the level 1, as it does in a cell
        order = labels_of(category.name, [float(n) if is_plain_number(n) else n for n in order])
    feature = replace(category, levels=tuple(order), coded=coded, ordered=True)
    for level in category.levels:
        if level_code(feature, level) == UNSEEN:
            raise RegtreeError(
                f"Column {feature.name!r} has the level {level!r:.60}, which is not in its order. "
                "Add it to `ordered` (--ordered), or correct it."
            )
    return feature, encoded_column(feature, values)


def checked_directions(monotonic_cst: Any) -> dict[str, int] | list[int] | None:
    """Return the directions, by column or in a list, as plain whole numbers."""

    def direction(value: Any) -> int:
        if isinstance(value, (str, list, dict)) or value not in (-1, 0, 1):
            raise RegtreeError(f"monotonic_cst takes 1, -1 or 0 for a column, not {value!r:.60}.")
        return int(value)

    if monotonic_cst is None:
        return None
    if (named := named_cells(monotonic_cst)) is not None:
        return {str(key): direction(value) for key, value in named.items()}
    return list(map(direction, as_list(monotonic_cst, "monotonic_cst")))


type Constraints = tuple[tuple[str | int, int], ...]
"""Pairs of a column and its direction. If the columns are positions, every column must have one."""


def constraints(monotonic_cst: object) -> Constraints:
    """Return the monotone constraints as pairs."""
    directions = checked_directions(monotonic_cst) or []
    return tuple(directions.items() if isinstance(directions, dict) else enumerate(directions))


def directions_of(constraints: Constraints, names: Sequence[str]) -> list[int]:
    """Return the direction of each feature."""
    directions = [0] * len(names)
    for key, direction in constraints:
        if isinstance(key, int) and len(constraints) != len(names):
            raise RegtreeError(
                f"monotonic_cst has {len(constraints)} values for {len(names)} features."
            )
        for feature in [key] if isinstance(key, int) else columns_named([key], names):
            if directions[feature] == -direction != 0:
                raise RegtreeError(f"{names[feature]!r} cannot both raise and lower a prediction.")
            directions[feature] = direction
    return directions
