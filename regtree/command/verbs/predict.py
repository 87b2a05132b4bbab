"""`regtree predict`: write a prediction for each row of a file, as CSV."""

import csv
import re
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import TextIO

from ...api.trees import load
from ...arithmetic.stats import Floats
from ...files import replacing
from ...inputs.checks import columns_named, prediction_rows
from ...model.paths import follow
from ...model.schema import UNSEEN, Row
from ...model.tree import Tree
from ...outputs.text.notation import counted, visible
from ...tables.table import TreeReader, coercion_notes, opened_for
from ...tables.text import BATCH_CELLS, chunks
from ..file_options import data_options, file_format, model_option
from ..outputs import check_outputs
from ..terminal import Progress, note

EXAMPLES = ["predict tree.json new.csv --keep id --interval 0.9"]

FORMULA = r"[\t\r]|\s*[-=+@\uff1d\uff0b\uff0d\uff20]"
"""How a cell starts that a spreadsheet would run. The last four are the full-width forms."""

SIGNED_NUMBER = r"[-+][\d.,]*([eE][-+]?\d+)?"


def add_options(parser: ArgumentParser) -> None:
    """Add the options of this verb."""
    model_option(parser)
    data_options(parser)
    parser.add_argument(
        "--keep", action="append", default=[], metavar="COLS", help="columns to carry along"
    )
    parser.add_argument(
        "--interval",
        type=float,
        metavar="SHARE",
        help="add bounds that hold this share of targets, such as 0.9",
    )
    parser.add_argument("--node", action="store_true", help="add the number of each row's node")
    parser.add_argument("-o", "--output", metavar="FILE", help="write the CSV here")


def run(options: Namespace) -> None:
    """Write a prediction for each row."""
    check_outputs(options, [options.output] if options.output else [])
    tree = load(options.model).model_
    form = file_format(options)
    if options.interval is not None:
        tree.intervals([], options.interval)  # refuse a coverage before anything is written
    output = replacing(options.output) if options.output else nullcontext(sys.stdout)
    with output as file, opened_for(options.data, form, tree.schema) as reader:
        notes = write_predictions(tree, reader, options, file)
    for line in notes:
        note(visible(line))


def results(
    tree: Tree, rows: Sequence[Row], exposures: Floats | None, options: Namespace
) -> dict[str, Sequence[float]]:
    """Return the columns that were asked for, by name."""
    columns: dict[str, Sequence[float]] = {"prediction": tree.predictions(rows)}
    if options.interval is not None:
        intervals = tree.intervals(rows, options.interval, exposures)
        columns["low"] = [low for low, _ in intervals]
        columns["high"] = [high for _, high in intervals]
    if options.node:
        columns["node"] = [follow(tree.start, row) for row in rows]
    return columns


def write_predictions(
    tree: Tree, reader: TreeReader, options: Namespace, file: TextIO
) -> list[str]:
    """Write the columns to keep and the results for each row. Return notes on doubtful rows."""
    keep = columns_named(options.keep, reader.names)
    header = [*(harmless(reader.names[place]) for place in keep), *results(tree, [], None, options)]
    lines: list[Sequence[object]] = [header]
    next_row = reader.layout.first_row
    count = 0
    unseen: Counter[tuple[str, ...]] = Counter()
    with Progress() as progress:
        for numbers, columns in chunks(reader.layout, BATCH_CELLS):
            rows = prediction_rows(tree.schema, reader.frame(columns.__getitem__))
            kept = [map(harmless, columns[place].cells) for place in keep]
            exposures = reader.exposures(columns.__getitem__) if options.interval else None
            found = results(tree, rows, exposures, options)
            for number, line in zip(numbers, zip(*kept, *found.values())):
                if number > next_row:  # blank rows stay, so that output and data line up
                    lines += [()] * (number - next_row)
                lines.append(line)
                next_row = number + 1
            write_lines(lines, file)
            lines = []
            unseen.update(unseen_columns(tree, rows))
            count += len(rows)
            if not file.isatty():
                progress.read(count)
    write_lines(lines, file)  # the header, if the file had no rows
    return unseen_notes(unseen, count) + coercion_notes(reader.readers)


def harmless(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    >>> harmless("=1+1"), harmless("-2.5")
    ("'=1+1", '-2.5')
    """
    if re.match(FORMULA, cell) and not re.fullmatch(SIGNED_NUMBER, cell):
        return "'" + cell
    return cell


def write_lines(lines: list[Sequence[object]], file: TextIO) -> None:
    """Write CSV. Text is quoted if a spreadsheet might take some of it for the end of a cell."""
    text = "".join(str(cell) for line in lines for cell in line[:-1])
    is_risky = re.search("[;\t\r]", text)
    writer = csv.writer(
        file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC if is_risky else csv.QUOTE_MINIMAL
    )
    writer.writerows(lines)


def unseen_columns(tree: Tree, rows: Sequence[Row]) -> Iterator[tuple[str, ...]]:
    """For each row that has unseen levels, yield the names of their columns."""
    categories = {j: f.name for j, f in enumerate(tree.features) if f.kind == "category"}
    for row in rows:
        if categories and UNSEEN in row:
            if names := tuple(name for j, name in categories.items() if row[j] == UNSEEN):
                yield names


def unseen_notes(unseen: Counter[tuple[str, ...]], count: int) -> list[str]:
    """Return a note of how many rows had unseen levels, and where, if any had."""
    if not unseen:
        return []
    by_column = Counter(name for names in unseen.elements() for name in names)
    columns = ", ".join(f"{name} ({rows:,})" for name, rows in by_column.items())
    return [f"{counted(unseen.total(), 'row')} of {count:,} had unseen levels, in {columns}."]
