"""The shape of an exported program, whatever its language: choices within choices."""

from collections.abc import Callable
from typing import NamedTuple

from ...model.nodes import fold
from ...model.paths import Place, ways
from ...model.predictions import Constant, Equation
from ...model.splits import Condition, Levels
from ...model.tree import Tree
from ...storage.writing import representable

SHALLOW = 8
"""Up to this depth, code is arranged for reading. Beyond it, for the least nesting."""

Answer = Constant | Equation | int
"""What the program gives where a row ends: a prediction, or the number of the node."""


class Choice(NamedTuple):
    """The body of the first case whose condition holds, or else `otherwise`."""

    cases: list[tuple[Condition, "Body"]]
    otherwise: Answer


Body = Choice | Answer


class Nested(NamedTuple):
    """The body of a subtree, and how deeply its choices nest."""

    body: Body
    depth: int


def prediction_at(place: Place) -> Answer:
    """Return the answer of a program that predicts."""
    return representable(place.node.fit.prediction, "Exported code")


def number_at(place: Place) -> Answer:
    """Return the answer of a program that tells where a row ends, as `apply` does."""
    return place.number


def plan(tree: Tree, answer_at: Callable[[Place], Answer]) -> Body:
    """Return the tree as nested choices.

    One way out of each branch needs no test, and its cases continue the branch's own. In a shallow
    tree that is the way of missing values and unseen levels, which keeps the tests plain. Compilers
    limit nesting, so in a deep tree it is the way that nests deepest. Nesting then grows only where
    two ways tie, and never passes log2 of the leaves: a chain of any length is one flat choice.
    """

    def nested(place: Place, below: list[Nested]) -> Nested:
        own = Nested(answer_at(place), 0)
        if not below:
            return own
        # A multiway branch has one more way than children, and gives its own answer there.
        conditions = [condition for condition, _ in ways(place)]
        cases = list(zip(conditions, [*below, own]))
        cases.sort(key=lambda case: is_open(case[0]))
        if tree.depth > SHALLOW:
            cases.sort(key=lambda case: case[1].depth)
        _, untested = cases.pop()
        choice = untested.body if isinstance(untested.body, Choice) else Choice([], untested.body)
        choice.cases[:0] = [(condition, tested.body) for condition, tested in cases]
        deepest_tested = max(tested.depth for _, tested in cases)
        return Nested(choice, max(untested.depth, deepest_tested + 1))

    return fold(Place(tree.root), nested).body


def is_open(condition: Condition) -> bool:
    """Tell whether the condition takes whatever its siblings do not name."""
    return condition.negated if isinstance(condition, Levels) else condition.missing


def features_used(body: Body) -> set[int]:
    """Return the features that the answer can depend on. The plan keeps this recursion shallow."""
    if isinstance(body, Equation):
        return {term.feature for term in body.terms}
    if not isinstance(body, Choice):
        return set()
    used = features_used(body.otherwise)
    for condition, case in body.cases:
        used |= {condition.feature} | features_used(case)
    return used
