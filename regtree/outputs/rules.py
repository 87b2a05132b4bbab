"""The tree's paths as text: all of them as rules or an indented tree, and one as an explanation."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..inputs.checks import prediction_row
from ..model.nodes import Branch, Fit, Node
from ..model.predictions import Constant, Equation, Slope
from ..model.schema import UNSEEN, Row
from ..model.splits import Condition, Levels, narrowed
from ..model.tree import Tree
from .notation import Notation, aligned, counted, exact, figure


@dataclass(frozen=True, repr=False)
class Rule:
    """One path to a leaf: its `conditions`, one for each feature on it, and the leaf's `fit`."""

    conditions: tuple[Condition, ...]
    fit: Fit
    tree: Tree = field(compare=False)
    notation: Notation = field(compare=False)

    def __str__(self) -> str:
        tests = " and ".join(map(self.notation.condition, self.conditions)) or "always"
        return f"{tests} => {self.notation.prediction(self.fit.prediction)}"

    def __repr__(self) -> str:
        return f"<Rule {self}>"

    def matches(self, row: object) -> bool:
        """Tell whether this is the rule for a row. Every row matches exactly one of a tree's rules."""
        values = prediction_row(self.tree, row)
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
        prediction, features = self.fit.prediction, self.tree.features
        return {
            features[term.feature].name
            if isinstance(term, Slope)
            else self.notation.condition(term.condition): term.coefficient
            for term in (prediction.terms if isinstance(prediction, Equation) else ())
        }


def rules(tree: Tree) -> list[Rule]:
    """Return the rules, left to right."""
    notation, found = Notation(tree), []
    stack: list[tuple[Node, dict[int, Condition]]] = [(tree.root, {})]
    while stack:
        node, path = stack.pop()
        if isinstance(node, Branch):
            stack += [
                (child, narrowed(path, condition)) for condition, child in reversed(node.ways())
            ]
        else:
            found.append(Rule(tuple(path.values()), node.fit, tree, notation))
    return found


def is_for_unseen(condition: Condition, notation: Notation) -> bool:
    """Tell whether only levels that training never saw can pass. Print leaves such ways out."""
    if not isinstance(condition, Levels) or (condition.missing and condition.learnt):
        return False
    levels = notation.features[condition.feature].levels
    return len(condition.codes) == (len(levels) if condition.negated else 0)


def footnote(tree: Tree, notation: Notation) -> Iterator[str]:
    """Yield the line on missing values in equations, if there are equations."""
    if fills := notation.fills(tree):
        yield f"In an equation, a missing value counts as: {', '.join(map(' = '.join, fills))}"


def rules_text(tree: Tree) -> str:
    """Return a line for each rule."""
    notation = Notation(tree)
    lines = [
        str(rule)
        for rule in rules(tree)
        if not any(is_for_unseen(condition, notation) for condition in rule.conditions)
    ]
    return "\n".join([*lines, *footnote(tree, notation)]) + "\n"


def tree_text(tree: Tree) -> str:
    """Return a line for each node, indented under its parent."""
    notation, lines = Notation(tree), []
    stack: list[tuple[Node, dict[int, Condition], str, str]] = [(tree.root, {}, "all rows", "")]
    while stack:
        node, path, heading, indent = stack.pop()
        fit = node.fit
        shown = Constant(fit.value) if node.children else fit.prediction
        size = f"{counted(fit.rows, 'row')}, spread {figure(tree.spread(fit))}"
        lines.append(
            f"{heading}{':' if node.children else ' =>'} {notation.prediction(shown)} ({size})"
        )
        last = True
        for condition, child in reversed(node.ways() if isinstance(node, Branch) else []):
            below = narrowed(path, condition)
            shown_as = below[condition.feature] if isinstance(condition, Levels) else condition
            if not is_for_unseen(shown_as, notation):
                twig, bough = ("`-- ", "    ") if last else ("|-- ", "|   ")
                stack.append(
                    (child, below, indent + twig + notation.condition(shown_as), indent + bough)
                )
                last = False
    return "\n".join([*lines, *footnote(tree, notation)]) + "\n"


class Step(NamedTuple):
    """A condition that the row met or a term of its equation, the row's value, and the effect."""

    text: str
    value: str
    change: float


@dataclass(frozen=True, repr=False)
class Explanation:
    """One row's way from the root's prediction, `start`, to its own.

    The changes of the `steps` add up to `prediction - start`. Where the leaf has an equation, the
    changes of the `terms`, from the intercept to the clamp, add up to `prediction`.
    """

    start: float
    steps: tuple[Step, ...]
    terms: tuple[Step, ...]
    prediction: float
    rows: int
    spread: float
    notation: Notation = field(compare=False)

    def __repr__(self) -> str:
        value = self.notation.value

        def signed(change: float) -> str:
            return ("-" if change < 0 else "+") + value(abs(change))

        table, running = [("condition", "this row", "change", "prediction")], self.start
        table.append(("all rows", "", "", value(running)))
        for step in self.steps:
            running += step.change
            table.append((step.text, step.value, signed(step.change), value(running)))
        parts = [aligned(table, left=2)]
        if self.terms:
            terms = [(term.text, term.value, signed(term.change)) for term in self.terms]
            parts.append(aligned([("term", "this row", "adds"), *terms], left=2))
        size = f"{counted(self.rows, 'training row')}, spread {figure(self.spread)}"
        return "\n\n".join([*parts, f"Prediction {value(self.prediction)}, from {size}."])


def explanation(tree: Tree, row: Row) -> Explanation:
    """Return the explanation for one row."""
    notation, fit = Notation(tree), tree.root.fit
    start = prediction = fit.prediction.predict(row)
    steps = []
    path: dict[int, Condition] = {}
    for condition, node in tree.path(row):
        path, value = narrowed(path, condition), row[condition.feature]
        shown, name = notation.point(condition.feature, value), notation.names[condition.feature]
        if value != value and not condition.learnt:
            text = f"{name} is missing: with most rows"
        elif isinstance(condition, Levels) and value == UNSEEN:
            text = f"{name} is unseen: {'stop here' if node.fit is fit else 'with most rows'}"
        else:
            text = notation.condition(
                path[condition.feature] if isinstance(condition, Levels) else condition
            )
        fit = node.fit
        before, prediction = prediction, fit.prediction.predict(row)
        steps.append(Step(text, shown, prediction - before))
    terms = (
        contributions(fit.prediction, row, notation) if isinstance(fit.prediction, Equation) else ()
    )
    return Explanation(start, tuple(steps), terms, prediction, fit.rows, tree.spread(fit), notation)


def contributions(equation: Equation, row: Row, notation: Notation) -> tuple[Step, ...]:
    """Return what the intercept, each term and the clamp add."""
    steps, total = [Step("intercept", "", equation.intercept)], equation.intercept
    for term, (coefficient, regressor) in zip(equation.terms, notation.terms(equation)):
        value = notation.point(term.feature, row[term.feature])
        if isinstance(term, Slope) and row[term.feature] != row[term.feature]:
            value = f"missing, so {exact(term.fill)}"
        steps.append(Step(f"{coefficient} * {regressor}", value, term.contribution(row)))
        total += steps[-1].change
    if (clamped := equation.predict(row)) != total:
        steps.append(Step(notation.clamp(equation), "", clamped - total))
    return tuple(steps)
