"""The tree's paths as text: as rules, or as an indented tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ...inputs.checks import prediction_row
from ...model.nodes import Fit, walk
from ...model.paths import Path
from ...model.predictions import Equation, Slope
from ...model.splits import Condition
from ...model.tree import Tree
from .notation import Notation


@dataclass(frozen=True, repr=False)
class Rule:
    """One path to a leaf: its `conditions`, one for each feature on it, and the leaf's `fit`.

    `node` is the leaf's number, as `apply` gives it.
    """

    conditions: tuple[Condition, ...]
    fit: Fit
    node: int
    tree: Tree = field(compare=False)
    notation: Notation = field(compare=False)

    def __str__(self) -> str:
        tests = self.notation.conditions(self.conditions) or "always"
        return f"{tests} => {self.notation.prediction(self.fit.prediction)}"

    def __repr__(self) -> str:
        return f"<Rule {self}>"

    def matches(self, row: object) -> bool:
        """Tell whether this is the rule for a row. Every row matches exactly one rule."""
        values = prediction_row(self.tree.schema, row)
        return all(condition.holds(values) for condition in self.conditions)

    @property
    def intercept(self) -> float:
        """The prediction where every feature is 0 and no level has a term, before any clamp."""
        prediction = self.fit.prediction
        if not isinstance(prediction, Equation):
            return self.fit.value
        slopes = [term for term in prediction.terms if isinstance(term, Slope)]
        return prediction.intercept - sum(term.coefficient * term.centre for term in slopes)

    @property
    def coefficients(self) -> dict[str, float]:
        """Each term's coefficient, by its feature's name or, for levels, by its condition."""
        prediction = self.fit.prediction
        if not isinstance(prediction, Equation):
            return {}
        found = {}
        for term in prediction.terms:
            if isinstance(term, Slope):
                found[self.tree.features[term.feature].name] = term.coefficient
            else:
                found[self.notation.condition(term.condition)] = term.coefficient
        return found


def rules(tree: Tree) -> list[Rule]:
    """Return the rules, left to right."""
    notation = Notation(tree)
    return [
        Rule(tuple(path.conditions.values()), path.node.fit, path.number, tree, notation)
        for path in walk(Path(tree.root))
        if not path.node.children
    ]


def footnote(notation: Notation) -> Iterator[str]:
    """Yield the line on missing values in equations, if there are equations."""
    if fills := notation.fills():
        yield f"In an equation, a missing value counts as: {', '.join(map(' = '.join, fills))}"


def rules_text(tree: Tree) -> str:
    """Return a line for each rule that a level seen in training can reach."""
    notation = Notation(tree)
    lines = [str(rule) for rule in rules(tree) if notation.is_reachable(rule.conditions)]
    return "\n".join([*lines, *footnote(notation)]) + "\n"


def tree_text(tree: Tree) -> str:
    """Return a line for each node, indented under its parent."""
    notation = Notation(tree)
    paths = [p for p in walk(Path(tree.root)) if notation.is_reachable(p.conditions.values())]
    last_child = {path.parent.number: path for path in paths if path.parent}
    indents, lines = {0: ""}, []  # by the number of a branch: what goes before its children
    for path in paths:
        heading, fit = "all rows", path.node.fit
        if path.parent:
            indent = indents[path.parent.number]
            is_last = last_child[path.parent.number] is path
            heading = indent + ("`-- " if is_last else "|-- ") + notation.condition(path.step)
            indents.setdefault(path.number, indent + ("    " if is_last else "|   "))
        if path.node.children:
            line = f"{heading}: {notation.value(fit.value)}"
        else:
            line = f"{heading} => {notation.prediction(fit.prediction)}"
        if fit.rows:
            size = notation.size(fit)
            line += f" (node {path.number}, {size}, {notation.error(path.number)})"
        lines.append(line)
    return "\n".join([*lines, *footnote(notation)])
