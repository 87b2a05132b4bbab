"""The `predict` verb: a prediction for each row of a file, as CSV."""

import csv
import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable
from typing import TextIO

from ...files import replacing
from ...inputs.checks import prediction_rows
from ...inputs.frame import Frame
from ...model.schema import UNSEEN
from ...model.tree import Tree
from ...outputs.notation import counted, visible
from ...tables.columns import Column
from ...tables.table import streamed
from ..loading import load
from .file_options import file_format
from .job import Progress, check_outputs, note


def predict(options: Namespace) -> None:
    """Write a prediction for each row."""
    check_outputs(options, [options.output] if options.output else [])
    tree = load(options.model).model_
    stream = streamed(options.data, file_format(options), tree, options.keep)
    if not options.output:
        write_predictions(tree, stream, sys.stdout)
        return
    with replacing(options.output) as file:
        write_predictions(tree, stream, file)


def harmless(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    >>> harmless("=1+1"), harmless("-2.5")
    ("'=1+1", '-2.5')
    """
    if cell.lstrip()[:1] in ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20") or cell[
        :1
    ] in ("\t", "\r"):
        return cell if re.fullmatch(r"[-+][\d.,]*([eE][-+]?\d+)?", cell) else "'" + cell
    return cell


def write_predictions(
    tree: Tree, stream: Iterable[tuple[Frame, list[Column]]], file: TextIO
) -> None:
    """Write the kept columns and a prediction for each row, and report rows with unseen levels."""
    categories = [
        place for place, feature in enumerate(tree.features) if feature.kind == "category"
    ]
    count, strange, unseen, header = 0, 0, Counter[str](), True
    with Progress() as progress:
        for frame, kept in stream:
            rows = prediction_rows(tree, frame)
            lines = list(
                zip(*(map(harmless, column.cells) for column in kept), tree.predictions(rows))
            )
            if header:
                lines.insert(0, (*(harmless(column.name) for column in kept), "prediction"))
            # A spreadsheet may take these for the end of a cell, so cells that have one are quoted.
            risky = any(
                re.search("[;\t\r]", "".join((column.name, *column.cells))) for column in kept
            )
            csv.writer(
                file,
                lineterminator="\n",
                quoting=csv.QUOTE_NONNUMERIC if risky else csv.QUOTE_MINIMAL,
            ).writerows(lines)
            for row in (row for row in rows if categories and UNSEEN in row):
                names = [tree.features[place].name for place in categories if row[place] == UNSEEN]
                unseen.update(names)
                strange += bool(names)
            count, header = count + len(rows), False
            if not file.isatty():
                progress.read(count)
    if strange:
        columns = ", ".join(f"{name} ({rows:,})" for name, rows in unseen.items())
        note(visible(f"{counted(strange, 'row')} of {count:,} had unseen levels, in {columns}."))
