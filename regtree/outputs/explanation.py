"""Why one row gets its prediction."""

from dataclasses import dataclass, field
from typing import NamedTuple

from regtree.model.conditions import Condition, Levels, narrowed
from regtree.model.predictions import Equation, Slope
from regtree.model.schema import UNSEEN, Row
from regtree.model.tree import Tree
from regtree.outputs.notation import Notation, counted, exact, figure
from regtree.outputs.tables import aligned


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
            text = notation.condition(path[condition.feature] if isinstance(condition, Levels) else condition)
        fit = node.fit
        before, prediction = prediction, fit.prediction.predict(row)
        steps.append(Step(text, shown, prediction - before))
    terms = contributions(fit.prediction, row, notation) if isinstance(fit.prediction, Equation) else ()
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
