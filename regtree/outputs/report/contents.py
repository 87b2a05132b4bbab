"""All that the viewer shows of a tree, ready for JSON. types.js describes each field."""

from collections.abc import Iterator, Mapping
from math import ceil, log10

from ...inputs.dataset import Dataset
from ...model.nodes import walk
from ...model.paths import Path
from ...model.predictions import Constant, Equation
from ...model.schema import SECONDS
from ...model.splits import Levels
from ...model.tree import Tree
from ...outputs.code import JavaScript
from ..diagram.diagram import Diagram, Options, best_branches
from ..plots import plots
from ..plots.scales import has_rare_events
from ..text.explanation import COVERAGE
from ..text.notation import Notation, figure, visible
from ..text.rules import footnote
from .overview import errors, facts, is_training, remarks

FIRST_ENDS = 8
"""The tree starts with about so many boxes at its ends, which fit on a screen."""


def contents(
    tree: Tree, parameters: Mapping[str, object], data: Dataset | None
) -> dict[str, object]:
    """Return the text, the nodes and the pictures. Only pictures of `data` hold any rows."""
    diagram = Diagram(tree, Options(), set())
    used = features_read(tree)
    features = [
        {
            "name": visible(feature.name),
            "kind": feature.kind,
            "levels": feature.levels if place in used else (),
            "inSeconds": feature.reading.unit == SECONDS,
            "isUsed": place in used,
        }
        for place, feature in enumerate(tree.features)
    ]
    return {
        "facts": list(facts(tree, parameters, used)),
        "errors": list(errors(tree, data)),
        "remarks": list(remarks(tree, data)),
        "footnotes": list(footnotes(tree, diagram.notation)),
        "features": features,
        "nodes": [node(diagram, path) for path in walk(Path(tree.root)) if not path.is_rest],
        "opened": sorted(best_branches(tree, FIRST_ENDS, {0})),
        "legend": [*diagram.legend(), diagram.shading.palette.stops],
        "weightName": diagram.weight_name,
        "errorName": f"{'held-out' if tree.held_out else 'training'} {tree.loss.measure}",
        "intervalName": f"{COVERAGE:.0%} interval",
        "neverNegative": bool(tree.held_out and tree.held_out.never_negative),
        "dotsName": "The actual rates of pools of rows" if has_rare_events(tree) else "The targets",
        "decimals": ceil(-log10(2 * diagram.notation.tolerance)),
        "exportsEquations": exports_equations(tree),
        "pictures": dict(pictures(tree, data)),
    }


def footnotes(tree: Tree, notation: Notation) -> Iterator[str]:
    """Yield what a reader of the table of leaves must know."""
    if tree.held_out and tree.held_out.most_coverage >= COVERAGE:
        what = "rates" if tree.schema.exposure else "targets"
        yield (
            f"An interval holds the {what} of {COVERAGE:.0%} of single rows. "
            "It is not the margin of error of the leaf's prediction."
        )
    yield from footnote(tree, notation)


def features_read(tree: Tree) -> set[int]:
    """Return the features that a row's path or its prediction can depend on."""
    used = {node.split.feature for node in tree.nodes if node.split}
    for end in tree.ends:
        if isinstance(end.fit.prediction, Equation):
            used |= {term.feature for term in end.fit.prediction.terms}
    return used


def exports_equations(tree: Tree) -> bool:
    """Tell whether there are equations, and no leaf of a user's own kind, which has no export."""
    kinds = {type(node.fit.prediction) for node in tree.nodes}
    return Equation in kinds and kinds <= {Constant, Equation}


def programs(tree: Tree) -> dict[str, str]:
    """Return the exports that route a row in the page and, if there are equations, evaluate it."""
    found = {"node.js": JavaScript(tree, node=True).program()}
    if exports_equations(tree):
        found["predict.js"] = JavaScript(tree).program()
    return found


def pictures(tree: Tree, data: Dataset | None) -> Iterator[tuple[str, str]]:
    """Yield the name and the SVG of each plot that can be made."""
    if any(tree.importances()):
        yield "Importances", plots.importances_plot(tree)
    if tree.sizes:
        yield "Pruning curve", plots.pruning_plot(tree)
    if data is not None:
        rows = "training rows" if is_training(tree, data) else "given rows"
        yield f"Predictions for the {rows}", plots.predictions_plot(tree, data)


def node(diagram: Diagram, path: Path) -> dict[str, object]:
    """Return what is shown of one node. A node that was made by hand has no figures."""
    tree, notation, fit = diagram.tree, diagram.notation, path.node.fit
    error = figure(tree.training_error(fit)) if fit.rows else ""
    if tree.held_out:
        error = figure(tree.held_out.errors[path.number])
    is_constant = isinstance(fit.prediction, Constant)
    return {
        "parent": path.parent.number if path.parent else None,
        "feature": path.last.feature if path.last else None,
        "test": edge_text(diagram, path),
        "rule": notation.conditions(path.conditions.values()) or "always",
        "value": notation.value(fit.value),
        "brief": diagram.value(fit.value),
        "equation": "" if is_constant else notation.prediction(fit.prediction),
        "colour": diagram.shading.colour(fit.value),
        "share": round(diagram.share(fit), 2),
        "rows": fit.rows,
        "events": "" if fit.events is None else f"{fit.events:.6g}",
        "exposure": f"{fit.weight:.6g}" if tree.schema.exposure else "",
        "size": notation.size(fit) if fit.rows else "",
        "error": error,
        **interval(diagram, path.number),
    }


def edge_text(diagram: Diagram, path: Path) -> str:
    """Write which values of a feature take the last step of a path, without the feature's name."""
    if path.last is None:
        return ""
    step, notation = path.step, diagram.notation
    if isinstance(step, Levels):
        tests = [notation.levels(step).removeprefix(notation.names[step.feature]).strip()]
    else:
        tests = [text for text, _ in diagram.side(step).lines]
    if path.last.missing and path.last.learnt:
        tests.append("missing")
    return " or ".join(filter(None, tests)) or "unseen"


def interval(diagram: Diagram, number: int) -> dict[str, object]:
    """Return a node's interval as text. That of an equation moves, and so has its `reach` too."""
    tree, held_out = diagram.tree, diagram.tree.held_out
    if held_out is None or held_out.most_coverage < COVERAGE:
        return {"interval": ""}
    fit = tree.nodes[number].fit
    if isinstance(fit.prediction, Constant):
        low, high = tree.interval(number, fit.value, COVERAGE)
        return {"interval": f"{diagram.notation.value(low)} to {diagram.notation.value(high)}"}
    reach = held_out.reach(number, COVERAGE)
    steps = [("-" if step < 0 else "+") + diagram.notation.value(abs(step)) for step in reach]
    return {"interval": f"{' to '.join(steps)} from the prediction", "reach": reach}
