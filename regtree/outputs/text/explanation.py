"""Why one row gets its prediction."""

from dataclasses import dataclass, field
from itertools import pairwise
from math import isnan
from typing import NamedTuple

from ...model.paths import Path
from ...model.predictions import Equation, Slope
from ...model.schema import UNSEEN, Row
from ...model.splits import Levels
from ...model.tree import Tree
from .notation import Notation, aligned, exact

COVERAGE = 0.9


class Step(NamedTuple):
    """A condition that the row met or a term of its equation, the row's value, and the effect."""

    text: str
    value: str
    change: float


@dataclass(frozen=True, repr=False)
class Explanation:
    """One row's way from the root's prediction, `start`, to its own, at the `node` of that number.

    The changes of the `steps` add up to `prediction - start`. Where the leaf has an equation, the
    changes of the `terms`, from the intercept to the clamp, add up to `prediction`.

    `error` is the typical error to expect and `interval` holds nine targets in ten, if the tree has
    been measured on held-out rows. `spread` is the typical error on the node's training `rows`.
    """

    start: float
    steps: tuple[Step, ...]
    terms: tuple[Step, ...]
    prediction: float
    node: int
    rows: int
    spread: float
    error: float | None
    interval: tuple[float, float] | None
    notation: Notation = field(compare=False)

    def __repr__(self) -> str:
        value = self.notation.value

        def signed(change: float) -> str:
            return ("-" if change < 0 else "+") + value(abs(change))

        running = self.start
        table = [("condition", "this row", "change", "prediction")]
        table.append(("all rows", "", "", value(running)))
        for step in self.steps:
            running += step.change
            table.append((step.text, step.value, signed(step.change), value(running)))
        parts = [aligned(table, left=2)]
        if self.terms:
            terms = [(term.text, term.value, signed(term.change)) for term in self.terms]
            parts.append(aligned([("term", "this row", "adds"), *terms], left=2))
        ending = f"Prediction {value(self.prediction)}, at node {self.node}"
        if self.rows:
            ending += f", from {self.notation.size(self.notation.tree.nodes[self.node].fit)}"
        if self.rows or self.error is not None:
            ending += f"; {self.notation.error(self.node)}"
        if self.interval:
            low, high = map(value, self.interval)
            what = "rate" if self.notation.tree.schema.exposure else "target"
            ending += f".\n{COVERAGE:.0%} of such rows have a {what} from {low} to {high}"
        return "\n\n".join([*parts, ending + "."])


def explanation(tree: Tree, row: Row) -> Explanation:
    """Return the explanation for one row."""
    notation, paths = Notation(tree), tree.steps(row)
    values = [path.node.fit.prediction.predict(row) for path in paths]
    steps = tuple(
        Step(*met(path, row, notation), after - before)
        for path, (before, after) in zip(paths[1:], pairwise(values))
    )
    end, fit = paths[-1].number, paths[-1].node.fit
    terms: tuple[Step, ...] = ()
    if isinstance(fit.prediction, Equation):
        terms = contributions(fit.prediction, row, notation)
    held_out = tree.held_out
    has_interval = held_out and held_out.most_coverage >= COVERAGE
    return Explanation(
        start=values[0],
        steps=steps,
        terms=terms,
        prediction=values[-1],
        node=end,
        rows=fit.rows,
        spread=tree.training_error(fit),
        error=held_out.errors[end] if held_out else None,
        interval=tree.intervals([row], COVERAGE)[0] if has_interval else None,
        notation=notation,
    )


def met(path: Path, row: Row, notation: Notation) -> tuple[str, str]:
    """Say why the row took the last step of a path, and what its value is."""
    condition = path.step
    name, value = notation.names[condition.feature], row[condition.feature]
    if isnan(value) and not condition.learnt:
        text = f"{name} is missing: with most rows"
    elif isinstance(condition, Levels) and value == UNSEEN:
        text = f"{name} is unseen: {'stop here' if path.is_rest else 'with most rows'}"
    else:
        text = notation.condition(condition)
    return text, notation.point(condition.feature, value)


def contributions(equation: Equation, row: Row, notation: Notation) -> tuple[Step, ...]:
    """Return what the intercept, each term and the clamp add."""
    steps, total = [Step("intercept", "", equation.intercept)], equation.intercept
    for term, (coefficient, regressor) in zip(equation.terms, notation.terms(equation)):
        value = notation.point(term.feature, row[term.feature])
        if isinstance(term, Slope) and isnan(row[term.feature]):
            value = f"missing, so {exact(term.fill)}"
        steps.append(Step(f"{coefficient} * {regressor}", value, term.contribution(row)))
        total += steps[-1].change
    clamped = equation.predict(row)
    if clamped != total:
        steps.append(Step(notation.clamp(equation), "", clamped - total))
    return tuple(steps)
