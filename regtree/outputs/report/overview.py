"""The parts of the page that are plain HTML, and so can be read where scripts are forbidden."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from heapq import nlargest

from ...inputs.arguments import constraints, directions_of
from ...model.losses import Loss
from ...model.paths import follow
from ...model.tree import Tree
from ..canvas import escaped
from ..plots.plots import predictions_plot, pruning_plot
from ..text.evaluation import evaluation
from ..text.explanation import COVERAGE
from ..text.facts import aims, held_out_remarks, shape, training_error
from ..text.notation import counted
from ..text.rules import footnote
from .contents import Report

MEANINGS = {
    "RMSE": "the root mean squared error: a typical miss, in which large misses count for more",
    "MAE": "the mean absolute error: the average size of a miss",
    "pinball loss": "the average miss, in which too low and too high are weighed by the quantile",
    "deviance": "the usual error for counts. Where events are rare it is mostly luck, so a few "
    "percent less can be a large gain",
}
"""What each measure is, for a reader who has not met it."""

SAME_ERROR = 1e-6
"""Errors that differ by less than this share of the targets' spread differ only by rounding."""

LISTED_DRIVERS, LEAST_NAMED = 6, 0.1
"""So many features get a bar. The summary names those that have this share, or else all of them."""

TRAINING, GIVEN = "its training rows", "the given rows"

PLAIN_LEAVES = 500
"""Plain HTML is not compressed, so thousands of rules would make the page too large to mail."""


def overview(report: Report) -> dict[str, str]:
    """Return the markup for each blank in viewer.html."""
    tree, loss, written = report.tree, report.tree.loss, report.diagram.error
    given = TRAINING if is_training(report) else GIVEN
    errors = [
        (rows, written(error), "" if guess is None else written(guess))
        for rows, error, guess in error_lines(report, given)
    ]
    headings = {"of": f"{loss.measure} on", "error": "this tree", "guess": f"guessing {loss.aim}"}
    ranked = sorted(zip(tree.schema.names, tree.importances()), key=lambda pair: -pair[1])
    drivers = {name: share for name, share in ranked[:LISTED_DRIVERS] if share}
    bar = '<tr><td>{0}<td><svg><rect width="{1:.1%}" height="100%"/></svg><td>{1:.1%}'.format
    return {
        "summary": f"{purpose(report, drivers)} {accuracy(loss, *errors[0]) if errors else ''}",
        "errors": table(headings, errors),
        "remarks": escaped(" ".join(remarks(tree))),
        "drivers": "".join(bar(escaped(name), share) for name, share in drivers.items()),
        "leaves": leaves(report),
        "footnotes": escaped(" ".join(footnotes(report))),
        "pictures": "".join(pictures(report, given)),
        "facts": "".join(
            f"<div><dt>{name}<dd>{escaped(line)}</div>" for name, line in facts(report)
        ),
    }


def table(headings: Mapping[str, str], rows: Iterable[Iterable[object]]) -> str:
    """Return the inside of a table, whose headings go by the class of their column."""
    line = "<tr>" + "".join(f'<td class="{key}">{{}}' for key in headings)
    head = line.replace("<td", "<th").format(*map(escaped, headings.values()))
    body = "".join(line.format(*(escaped(str(cell)) for cell in row)) for row in rows)
    return body and f"<thead>{head}<tbody>{body}"


def bold(text: str) -> str:
    """Return the markup of text that stands out."""
    return f"<b>{escaped(text)}</b>"


def purpose(report: Report, drivers: Mapping[str, float]) -> str:
    """Say what is predicted, and from what."""
    what = report.tree.predicted.removeprefix("predicted ")
    start = f"This tree predicts {'' if what == report.tree.schema.target else 'the '}{bold(what)}"
    if not drivers:
        return f"{start}."
    named = [name for name in drivers if drivers[name] >= LEAST_NAMED] or drivers
    *others, last = map(bold, named)
    names = f"{', '.join(others)} and {last}" if others else last
    return f"{start}{', mainly' if len(named) < len(report.examples) else ''} from {names}."


def accuracy(loss: Loss, rows: str, error: str, baseline: str) -> str:
    """Say how far off the tree is. Only some measures are the size of a typical miss."""
    verb = "it is typically off by" if loss.aims_at_the_middle else f"its {loss.measure} is"
    beside = baseline and f", against {bold(baseline)} for guessing {escaped(loss.aim)}"
    warning = {TRAINING: "; on new rows, expect more", GIVEN: "; if it saw them, expect more"}
    return f"On {rows} {escaped(verb)} {bold(error)}{beside}{warning.get(rows, '')}."


def error_lines(report: Report, given: str) -> Iterator[tuple[str, float, float | None]]:
    """Yield some rows in words, the tree's error on them, and any known error of one value.

    The most telling come first: held-out rows, then the data, called `given`, then training rows.
    """
    tree, root = report.tree, report.tree.root.fit
    if held_out := tree.held_out:
        rows = "later rows" if held_out.dealing == "time" else "new rows"
        yield rows, held_out.scores.error, held_out.baseline
    if report.plots:
        found = evaluation(tree, report.plots.data)
        yield given, found.error, found.baseline
    if root.rows and given != TRAINING:
        yield TRAINING, training_error(tree), tree.training_error(root) if tree.constants else None


def is_training(report: Report) -> bool:
    """Tell whether the data is the training rows: each leaf gets as many, with the same error.

    The error that an equation keeps need not be that of its final predictions, and is not compared.
    """
    if not report.plots:
        return False
    tree, data = report.tree, report.plots.data
    trained = {number: node.fit.rows for number, node in enumerate(tree.nodes) if not node.split}
    difference = abs(evaluation(tree, data).error - training_error(tree))
    has_same_error = not tree.constants or difference <= SAME_ERROR * report.notation.scale
    return has_same_error and trained == Counter(follow(tree.start, row) for row in data.rows)


def remarks(tree: Tree) -> Iterator[str]:
    """Yield what a reader must know to judge the errors."""
    loss = tree.loss
    yield f"The {loss.measure} is {MEANINGS.get(loss.measure, f'the mean {loss.name}')}."
    if tree.held_out:
        rows = counted(tree.held_out.scores.rows, "row")
        yield (
            f"The first line is the held-out error. It comes from {rows}, "
            "each predicted by a tree that had not seen it."
        )
        yield from held_out_remarks(tree)
    else:
        yield (
            "This tree has no held-out error, and so no intervals. On new rows, expect more than "
            'its training error. To measure it, fit with pruning="cv" or call calibrated(X, y).'
        )


def leaves(report: Report) -> str:
    """Return the table of the leaves, or of the largest. The viewer replaces it by all of them."""
    nodes, columns = report.tree.nodes, report.columns()
    numbers = [number for number, node in enumerate(nodes) if not node.children]
    largest = sorted(nlargest(PLAIN_LEAVES, numbers, key=lambda number: nodes[number].fit.rows))
    rows = ([report.nodes[number].get(key, "") for key in columns] for number in largest)
    caption = f"<caption>These are the {PLAIN_LEAVES} largest of {len(numbers):,} leaves.</caption>"
    return (caption if largest != numbers else "") + table(columns, rows)


def footnotes(report: Report) -> Iterator[str]:
    """Yield what a reader of the table of leaves must know."""
    if "interval" in report.columns():
        what = "rates" if report.tree.schema.exposure else "actual values"
        yield (
            f"An interval holds the {what} of {COVERAGE:.0%} of single rows. "
            "It is not the margin of error of the prediction. A leaf of few rows borrows its "
            "interval and its error in part from the leaves around it."
        )
    if row := report.options.highlight:
        yield f"The highlighted row ends at node {follow(report.tree.start, row)}."
    yield from footnote(report.notation)


def pictures(report: Report, given: str) -> Iterator[str]:
    """Yield each plot that can be made. It has its own heading."""
    figure = '<figure><div class="scroller">{}</div><figcaption>{}</figcaption></figure>'.format
    if plots := report.plots:
        plot = predictions_plot(plots.tree, plots.data)
        yield figure(plot, f"What the tree predicts for {given}.")
    if report.tree.sizes:
        caption = "The default sizing smooths this curve, so it can differ from the error above."
        yield figure(pruning_plot(report.tree), caption)


def facts(report: Report) -> Iterator[tuple[str, str]]:
    """Yield a heading and a line for each thing that is known of the fit."""
    tree, given = report.tree, dict(report.parameters)
    constrained = constraints(given.pop("monotonic_cst", None))
    directions = directions_of(constrained, report.unlabelled.schema.names)
    yield from aims(tree, {"monotonic_cst": directions})
    for feature in tree.features:
        if feature.ordered:
            yield "Order", f"{feature.name}: {' < '.join(feature.levels)}"
    if tree.root.fit.rows:
        weighted = f", weighted by {tree.schema.weights}" if tree.schema.weights else ""
        yield "Fitted on", report.notation.size(tree.root.fit) + weighted
    yield "Features", f"{len(tree.features):,}, of which the tree uses {len(report.examples):,}"
    yield "Tree", shape(tree) + (", sized by cross-validation" if tree.sizes else "")
    # The order is told above, and the number of processes changes nothing in a tree.
    told = [f"{name}={given[name]!r}" for name in given if name not in ("ordered", "n_jobs")]
    if told:
        yield "Parameters", ", ".join(told)
