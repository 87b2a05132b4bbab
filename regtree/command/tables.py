"""The tables that a verb reads: DATA, and any second file of held-out rows."""

from argparse import Namespace

from ..api.parameters import training_data_for
from ..errors import RegtreeError
from ..outputs.text.notation import visible
from ..tables.table import ROLES, Table, table_for, training_table
from .file_options import file_format, second_format
from .terminal import Progress, note
from .tree_options import TIME_WORDS, estimator, orders


def noted(table: Table) -> Table:
    """Tell the user what was left out of a table."""
    for line in table.notes:
        note(visible(line))
    return table


def training(options: Namespace) -> Table:
    """Return DATA as a table to learn from."""
    roles = {role: getattr(options, role) for role in ROLES}
    if options.time in TIME_WORDS:
        del roles["time"]
    with Progress() as progress:
        table = training_table(
            options.data,
            file_format(options),
            options.target,
            options.features,
            options.ignore,
            [*options.categorical, *orders(options)],
            progress.read,
            **roles,
        )
    return noted(table)


def second_file(path: str | None, options: Namespace, table: Table) -> Table | None:
    """Return a file of rows to score, prune or calibrate on, read as the training file was."""
    if path is None:
        return None
    schema = training_data_for(
        estimator(options).get_params(), table.X, table.y, **table.roles
    ).schema
    try:
        return noted(table_for(path, second_format(options), schema))
    except RegtreeError as error:
        raise RegtreeError(f"In {path!r}: {error}") from None
