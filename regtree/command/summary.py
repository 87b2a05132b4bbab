"""What `fit` says about the tree that it made."""

from collections import Counter
from collections.abc import Iterator

from ..api.estimator import RegressionTree
from ..api.parameters import checked, training_data_for
from ..arithmetic.stats import deviations, weighted
from ..model.nodes import walk
from ..model.paths import Place
from ..model.schema import Feature
from ..model.tree import Tree
from ..outputs.text.facts import aims, held_out_remarks, shape, training_error
from ..outputs.text.notation import counted, significant, visible
from ..tables.table import Table

LISTED_FEATURES = 40
"""More names of one kind than this would push the rest of the summary off the screen."""

FEWEST_ROWS = 15
"""Among fewer rows, one can well hold most of the variance by chance."""

HEADINGS = {"number": "Numbers", "date": "Dates", "category": "Categories"}


def summary(tree: RegressionTree, table: Table, pruned_on: str | None) -> str:
    """Return the summary of a tree that was fitted to this table."""
    model, settings = tree.model_, checked(tree.parameters_)
    remarks = [*held_out_remarks(model), *wild_row(table)]
    if pruned_on:
        sizing = f"pruned on {pruned_on}"
    elif settings.max_error is not None:
        sizing = "sized by --max-error"
    elif model.sizes:
        sizing = "sized by cross-validation"
    elif settings.ccp_alpha:
        sizing = "pruned by --ccp-alpha"
    else:
        sizing = "not pruned"
        if settings.pruning == "auto" and not settings.cross_validates:
            remarks.append("A limit turns pruning off. Add --pruning cv to turn it on again.")
    if sizing == "not pruned":
        remarks += limit_not_reached(tree, table)
    facts = [
        ("Target", f"{model.schema.target}, from {counted(model.root.fit.rows, 'row')}"),
        *aims(model, tree.parameters_),
        *feature_lists(model),
        ("Tree", f"{shape(model)}, {sizing}"),
        accuracy(model),
    ]
    lines = [f"{heading}: {text}" for heading, text in facts]
    return "\n".join(map(visible, lines + remarks))


def limit_not_reached(tree: RegressionTree, table: Table) -> Iterator[str]:
    """Yield why the leaves were not split, if there was room for more."""
    settings = checked(tree.parameters_)
    if settings.max_leaf_nodes:
        limit, is_short = "--max-leaf-nodes", tree.n_leaves_ < settings.max_leaf_nodes
    else:
        limit, is_short = "--max-depth", tree.depth_ < (settings.max_depth or 0)
    if is_short and settings.is_spline:
        yield f"{limit} was not reached. The lines fit exactly, or there is no room for a knot."
    elif is_short:
        data = training_data_for(tree.parameters_, table.X, table.y, **table.roles)
        limits = settings.limits(data)
        reasons = Counter(
            limits.before_search(place.node.fit, place.depth) or "no split of it is allowed"
            for place in walk(Place(tree.root_))
            if not place.node.children
        )
        each = (f"{why} ({counted(n, 'leaf', 'leaves')})" for why, n in reasons.most_common())
        yield f"{limit} was not reached. A leaf stays whole if {', or if '.join(each)}."


def feature_lists(tree: Tree) -> Iterator[tuple[str, str]]:
    """Yield a heading and the features under it, for each kind that there is."""
    for kind, heading in HEADINGS.items():
        names = [described(feature) for feature in tree.features if feature.kind == kind]
        listed = ", ".join(names[:LISTED_FEATURES])
        if len(names) > LISTED_FEATURES:
            listed += f" and {len(names) - LISTED_FEATURES} more"
        if names:
            yield heading, listed


def described(feature: Feature) -> str:
    """Name a feature, with the number of its levels."""
    if not feature.levels:
        return feature.name
    noun = "ordered level" if feature.ordered else "level"
    return f"{feature.name} ({counted(len(feature.levels), noun)})"


def accuracy(tree: Tree) -> tuple[str, str]:
    """Give the held-out error if there is one, and else the training error by that name."""
    loss, held_out = tree.loss, tree.held_out
    if held_out:
        rows, error, baseline = "Held-out", held_out.scores.error, held_out.baseline
    else:
        constant = tree.training_error(tree.root.fit) if tree.constants else None
        rows, error, baseline = "Training", training_error(tree), constant
    text = significant(error)
    if baseline:
        text += f", against {significant(baseline)} for guessing {loss.aim}"
    return f"{rows} {loss.measure}", text if held_out else f"{text}; on new rows, expect more"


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
