"""`predict`: a stream of rows in, and a stream of CSV out."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from typing import TextIO

from regtree.data.columns import Column
from regtree.data.frame import Frame
from regtree.data.inputs import prediction_rows
from regtree.front.command.terminal import Progress, note
from regtree.model.schema import UNSEEN
from regtree.model.tree import Tree
from regtree.outputs.notation import counted, visible


def harmless(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    >>> harmless("=1+1"), harmless("-2.5")
    ("'=1+1", '-2.5')
    """
    if cell.lstrip()[:1] in ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20") or cell[:1] in ("\t", "\r"):
        return cell if re.fullmatch(r"[-+][\d.,]*([eE][-+]?\d+)?", cell) else "'" + cell
    return cell


def write_predictions(tree: Tree, stream: Iterable[tuple[Frame, list[Column]]], file: TextIO) -> None:
    """Write the kept columns and a prediction for each row, and report rows with unseen levels."""
    categories = [place for place, feature in enumerate(tree.features) if feature.kind == "category"]
    count, strange, unseen, header = 0, 0, Counter[str](), True
    with Progress() as progress:
        for frame, kept in stream:
            rows = prediction_rows(tree, frame)
            lines = list(zip(*(map(harmless, column.cells) for column in kept), tree.predictions(rows)))
            if header:
                lines.insert(0, (*(harmless(column.name) for column in kept), "prediction"))
            # A spreadsheet may take these for the end of a cell, so cells that have one are quoted.
            risky = any(re.search("[;\t\r]", "".join((column.name, *column.cells))) for column in kept)
            csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC if risky else csv.QUOTE_MINIMAL).writerows(lines)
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
