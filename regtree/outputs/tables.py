"""Tables as aligned text."""

from collections.abc import Iterable, Sequence

from regtree.model.tree import Tree
from regtree.outputs.notation import figure


def aligned(rows: Iterable[Sequence[str]], left: int = 1, indent: str = "") -> str:
    """Return rows in columns: the first `left` of them flush left, and the rest flush right.

    >>> print(aligned([("model", "RMSE"), ("mean", "1.5")]))
    model  RMSE
    mean    1.5
    """
    table = list(rows)
    widths = [max(map(len, column)) for column in zip(*table)]
    lines = []
    for row in table:
        cells = [cell.ljust(width) if place < left else cell.rjust(width) for place, (cell, width) in enumerate(zip(row, widths))]
        lines.append(indent + "  ".join(cells).rstrip())
    return "\n".join(lines)


def sizes_text(tree: Tree) -> str:
    """Return the cross-validation table, with a mark at the size that was chosen."""
    rows = [("penalty", "leaves", "training error", "cross-validated error", "standard error", "")]
    for penalty, leaves, *errors in tree.sizes:
        training, held_out, standard = map(figure, errors)
        mark = "<- chosen" if leaves == len(tree.leaves) else ""
        rows.append((figure(penalty), str(leaves), training, held_out, standard, mark))
    return aligned(rows, left=0)
