"""A tree as a report words it, and all that the viewer shows of it. types.js has each field."""

from collections.abc import Mapping
from dataclasses import replace

from ...inputs.roles import given_rows
from ...model.nodes import walk
from ...model.paths import Path
from ...model.predictions import Constant, Equation, Slope
from ...model.splits import Cut, Levels
from ...model.tree import Tree
from ..code import JavaScript
from ..diagram.diagram import DiagramOptions, relabelled
from ..diagram.layout import diagram_of
from ..diagram.node_plots import NodePlots
from ..diagram.words import DIGITS, Wording
from ..lettering import abbreviated, packed
from ..plots.scales import has_rare_events
from ..text.explanation import COVERAGE
from ..text.notation import Notation, plainly, significant

NAME_WIDTH = 180
"""The room for a name or a level, in a box or a drop-down list: about 30 letters."""


class PlainNotation(Notation):
    """Writes the thresholds of rules without the zeros that line them up in a terminal."""

    def point(self, feature: int, value: float) -> str:
        is_number = self.features[feature].kind == "number"
        return plainly(value) if is_number else super().point(feature, value)


class Report:
    """A `tree` under its labels, the `parameters` that were given, and `plots` of any data."""

    def __init__(self, tree: Tree, parameters: Mapping[str, object], given: DiagramOptions) -> None:
        # The branches that start open are those of a diagram of the same shape, on one page.
        self.diagram = diagram_of(tree, {**given, "data": None, "direction": "left-right"})
        self.unlabelled, self.tree, self.parameters = tree, self.diagram.tree, parameters
        self.options, self.notation = self.diagram.options, PlainNotation(self.tree)
        target, unit = self.tree.schema.target, self.options.unit
        plotted = relabelled(self.tree, {target: f"{target} ({unit})"} if unit else {})
        data = given.get("data")
        self.plots = None if data is None else NodePlots(plotted, given_rows(tree, data, "data"))
        self.boxes = Wording(with_short_names(self.tree))
        self.examples = examples(tree)
        self.programs = programs(tree)
        self.nodes = [self.node(path) for path in walk(Path(tree.root)) if not path.is_rest]

    def columns(self) -> dict[str, str]:
        """Return the heading of each thing that is known of the nodes, by its key in `node`."""
        headings = {
            "node": "node",
            "value": "prediction" if self.tree.constants else "mean prediction",
            "interval": f"{COVERAGE:.0%} interval",
            "error": self.notation.error_name,
            **{key: key for key in ("rows", "events", "exposure", "rule", "equation")},
        }
        return {key: name for key, name in headings.items() if any(key in n for n in self.nodes)}

    def contents(self) -> dict[str, object]:
        """Return what the viewer needs. Of the rows, it has only one that is highlighted."""
        tree, row, held_out = self.tree, self.options.highlight, self.tree.held_out
        features = [
            {
                "place": place,
                "name": feature.name,
                "kind": feature.kind,
                "levels": list(zip(self.boxes.tree.features[place].levels, feature.levels)),
                "unit": feature.reading.unit,
                "spelling": feature.reading.spelling,
                "decimal": feature.reading.decimal,
                "isWhole": feature.is_whole,
                "example": str(self.examples[place]),
                "highlighted": row and str(row[place]),
            }
            for place, feature in enumerate(tree.features)
            if place in self.examples
        ]
        return {
            "columns": list(self.columns().items()),
            "nodes": self.nodes,
            "opened": sorted(self.diagram.opened),
            "features": features,
            "width": len(tree.features),
            "programs": list(self.programs),
            "legend": [*self.diagram.legend(), self.options.palette.stops],
            "weightName": self.diagram.weight_name,
            "dotsName": "The rates of pools of rows" if has_rare_events(tree) else "The rows",
            "neverNegative": held_out and held_out.never_negative,
            "hasBranches": held_out and held_out.has_branches,
            "common": held_out and held_out.common,
            "digits": self.options.digits or DIGITS,
            "scale": None if self.options.digits else self.notation.scale,
            "unit": self.diagram.with_unit("\0").split("\0"),
        }

    def node(self, path: Path) -> dict[str, object]:
        """Return what is known of one node. A node that was made by hand has no figures."""
        tree, fit, number, held_out = self.tree, path.node.fit, path.number, self.tree.held_out
        value, error = self.diagram.value, self.diagram.error
        found: dict[str, object] = {
            "node": str(number),
            "parent": path.parent and path.parent.number,
            "lines": ["all rows"],
            "rule": self.notation.conditions(path.conditions.values()) or "all rows",
            "value": value(fit.value),
            "colour": self.diagram.colour(fit.value),
            "share": round(self.diagram.share(fit), 2),
        }
        if path.last:
            name = self.boxes.tree.features[path.last.feature].name
            name += ": " if isinstance(path.last, Levels) else " "
            tests = [text + " " for text, _ in self.boxes.edge_words(path).lines]
            found["lines"] = packed([name, *tests], NAME_WIDTH)
            found["step"] = [path.last.feature, self.notation.condition(path.step)]
        if fit.rows:
            found["rows"] = f"{fit.rows:,}"
        if held_out or fit.rows:
            found["error"] = error(self.notation.typical_error(number))
        if fit.events is not None:
            found["events"] = significant(fit.events)
        if tree.schema.exposure:
            found["exposure"] = significant(fit.weight)
        if not isinstance(fit.prediction, Constant):
            found["equation"] = self.notation.prediction(fit.prediction)
        if not held_out or held_out.most_coverage < COVERAGE:
            return found
        if "equation" in found:  # then the interval moves with its value
            reach = held_out.reach(number, COVERAGE)
            low, high = (("+" if step >= 0 else "") + error(step) for step in reach)
            found["interval"] = f"{low} to {high} from the prediction"
            found["margins"] = [*reach, held_out.margins.scales[number]]
        else:
            found["interval"] = " to ".join(map(value, tree.interval(number, fit.value, COVERAGE)))
        return found


def with_short_names(tree: Tree) -> Tree:
    """Return the tree with names and levels that fit into a box, and still differ."""
    features = tuple(
        replace(feature, name=name, levels=tuple(abbreviated(feature.levels, NAME_WIDTH)))
        for feature, name in zip(tree.features, abbreviated(tree.schema.names, NAME_WIDTH))
    )
    return replace(tree, schema=replace(tree.schema, features=features))


def examples(tree: Tree) -> dict[int, float]:
    """Return a likely value of each feature that the tree reads. It comes from no row of data."""
    found = {
        split.feature: split.threshold if isinstance(split, Cut) else 0.0
        for node in reversed(tree.nodes)  # so that the first split has the last word
        if (split := node.split)
    }
    for end in tree.ends:
        if isinstance(end.fit.prediction, Equation):
            for term in end.fit.prediction.terms:
                found[term.feature] = term.fill if isinstance(term, Slope) else 0.0
    return found


def programs(tree: Tree) -> dict[str, str]:
    """Return the exports that route a row and evaluate its equation. A user's own leaf has none."""
    found = {"node.js": JavaScript(tree, node=True).program()}
    kinds = {type(node.fit.prediction) for node in tree.nodes}
    if Equation in kinds and kinds <= {Constant, Equation}:
        found["predict.js"] = JavaScript(tree).program()
    return found
