"""`read_table`: a file as features and targets."""

from collections.abc import Collection, Sequence

from ..files import Path
from ..tables.table import Key, Table, table_for, training_table
from ..tables.text import Format
from .estimator import RegressionTree
from .parameters import column_keys


def read_table(
    path: Path,
    target: Key | None = None,
    *,
    features: Sequence[Key] = (),
    ignore: Sequence[Key] = (),
    categorical: Sequence[Key] = (),
    weights: Key | None = None,
    like: RegressionTree | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    skip_lines: Collection[int] = (),
    missing: Collection[str] = (),
) -> Table:
    """Read a delimited text file, or standard input for "-". The target defaults to the last column.

    With `like`, the columns are read as that fitted tree reads them. docs/input-files.md has the
    rest. Each option of the command that a message names is the parameter of the same name here.

    >>> table = read_table("examples/penguins.csv", "body_mass_g", features=["species", "year"])
    >>> table.X[0], table.y[0], table.notes
    ({'species': 'Adelie', 'year': 2007.0}, 3750.0, ('Dropped 2 rows without a target.',))
    """
    form = Format(encoding, separator, header, decimal, date_format, skip_lines, missing)
    if like is not None:
        return table_for(path, form, like.model_, target)
    chosen, ignored, categories = map(column_keys, (features, ignore, categorical))
    return training_table(path, form, target, chosen, ignored, categories, weights)
