"""What `fit` says about the tree that it made."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...arithmetic.stats import deviations, weighted
from ...model.schema import Feature
from ...model.tree import Tree
from ...outputs.notation import counted, figure, visible
from ...tables.table import Table
from ..estimator import RegressionTree
from ..parameters import checked

LISTED_FEATURES = 40
"""More names of one kind than this would push the rest of the summary off the screen."""

FEWEST_ROWS = 15
"""Among fewer rows, one can well hold most of the variance by chance."""

HEADINGS = {"number": "Numbers", "date": "Dates", "category": "Categories"}


@dataclass(frozen=True)
class Summary:
    """A model, how its size came about, and `remarks` on what might surprise its maker."""

    model: Tree
    sizing: str
    remarks: tuple[str, ...]

    def __str__(self) -> str:
        model = self.model
        lines = [f"Target: {model.target}, from {counted(model.root.fit.rows, 'row')}"]
        for kind, heading in HEADINGS.items():
            if names := [described(feature) for feature in model.features if feature.kind == kind]:
                lines.append(f"{heading}: {', '.join(names[:LISTED_FEATURES])}")
            if len(names) > LISTED_FEATURES:
                lines[-1] += f" and {len(names) - LISTED_FEATURES} more"
        leaves = counted(len(model.leaves), "leaf", "leaves")
        lines.append(f"Tree: {leaves}, depth {model.depth}, {self.sizing}")
        lines.append(f"Error: {self.error()}")
        return "\n".join(map(visible, [*lines, *self.remarks]))

    def error(self) -> str:
        """Give the held-out error if there is one, and else the training error by that name."""
        model = self.model
        if model.held_out:
            return f"held-out {model.loss.measure} {figure(model.held_out.scores.error)}"
        total = sum(leaf.fit.error for leaf in model.leaves)
        error = figure(model.loss.typical(total / model.root.fit.weight))
        return f"training {model.loss.measure} {error}; on new rows, expect more"


def described(feature: Feature) -> str:
    """Name a feature, with the number of its levels."""
    if feature.levels:
        return f"{feature.name} ({counted(len(feature.levels), 'level')})"
    return feature.name


def summary(tree: RegressionTree, table: Table, pruned_on: str | None) -> Summary:
    """Return the summary of a tree that was fitted to this table."""
    settings, remarks = checked(tree.get_params()), list(wild_row(table))
    if pruned_on:
        sizing = f"pruned on {pruned_on}"
    elif tree.cv_table_:
        sizing = "sized by cross-validation"
    elif settings.ccp_alpha:
        sizing = "pruned by --ccp-alpha"
    else:
        sizing = "not pruned"
        if settings.pruning == "auto" and not settings.cross_validates:
            remarks.append("A limit turns pruning off. Add --pruning cv to turn it on again.")
    return Summary(tree.model_, sizing, tuple(remarks))


def wild_row(table: Table) -> Iterator[str]:
    """Yield a remark if one row holds most of the target's variance, as a mistyped one can."""
    residuals = deviations(table.y, table.weights)
    squares = weighted([residual * residual for residual in residuals], table.weights)
    if len(squares) >= FEWEST_ROWS and max(squares) > sum(squares) / 2:
        row = squares.index(max(squares))
        yield (
            f"Line {table.lines[row]}, where {table.target} is {table.y[row]:.12g}, holds "
            f"{squares[row] / sum(squares):.0%} of the variance. Is it right?"
        )
