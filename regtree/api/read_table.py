"""`read_table`: a file as features and targets."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from ..files import FilePath
from ..inputs.arguments import column_keys, one_of
from ..tables.format import Format
from ..tables.table import Key, Table, table_for, training_table
from .estimator import RegressionTree, checked_tree


def read_table(
    path: FilePath,
    target: Key | None = None,
    *,
    features: Sequence[Key] = (),
    ignore: Sequence[Key] = (),
    categorical: Sequence[Key] = (),
    weights: Key | None = None,
    groups: Key | None = None,
    exposure: Key | None = None,
    time: Key | None = None,
    like: RegressionTree | None = None,
    **options: Any,
) -> Table:
    """Read a delimited text file, or standard input for "-".

    The target defaults to the last column. With `like`, the columns are read as that fitted tree
    reads them. `options` are the fields of `Format`, such as `encoding`, `decimal` and `missing`,
    which docs/input-files.md explains.

    >>> table = read_table("examples/penguins.csv", "body_mass_g", features=["species", "year"])
    >>> table.X[0], table.y[0], table.notes
    ({'species': 'Adelie', 'year': 2007.0}, 3750.0, ('Dropped 2 rows without a target.',))
    """
    for name in options:
        one_of("option", name, [field.name for field in fields(Format)])
    form = Format(**options)
    roles = {"weights": weights, "groups": groups, "exposure": exposure, "time": time}
    if like is not None:
        return table_for(path, form, checked_tree(like).model_.schema, target, **roles)
    chosen, ignored = column_keys("features", features), column_keys("ignore", ignore)
    categories = column_keys("categorical", categorical)
    return training_table(path, form, target, chosen, ignored, categories, None, **roles)
