"""The shape of an exported program, whatever its language: choices within choices."""

from dataclasses import replace
from typing import NamedTuple

from ...model.nodes import fold
from ...model.paths import Place, ways
from ...model.predictions import Constant, Equation
from ...model.splits import Condition, Groups, Levels
from ...model.tree import Tree
from ...storage.writing import representable

SHALLOW = 8
"""Up to this depth, code is arranged for reading. Beyond it, for the least nesting."""

type Outcome = Constant | Equation | int
"""What the program gives where a row ends: a prediction, or the number of the node."""


class Plan(NamedTuple):
    """Follow the first case whose condition holds. If there is none, give `otherwise`."""

    cases: list[tuple[Condition, Plan]]
    otherwise: Outcome
    nesting: int = 0

    def features(self) -> set[int]:
        """Return the features that the outcome can depend on. Plans nest too little to overflow."""
        terms = self.otherwise.terms if isinstance(self.otherwise, Equation) else ()
        used = {term.feature for term in terms}
        for condition, case in self.cases:
            used |= {condition.feature} | case.features()
        return used


def plan_of(tree: Tree, gives_node: bool) -> Plan:
    """Return the tree as nested choices, which end in predictions or in the nodes' numbers.

    One way out of each branch needs no test, and its cases continue the branch's own. In a shallow
    tree that is the way of missing values and unseen levels, which keeps the tests plain. Compilers
    limit nesting, so in a deep tree it is the way that nests deepest. Nesting then grows only where
    two ways tie, and never passes log2 of the leaves: a chain of any length is one flat choice.
    """

    def planned(place: Place, below: list[Plan]) -> Plan:
        prediction = place.node.fit.prediction
        own = Plan([], place.number if gives_node else representable(prediction, "Exported code"))
        if not below:
            return own
        # A multiway branch has one more way than children, and gives its own outcome there.
        cases = list(zip(conditions_at(place), [*below, own]))
        cases.sort(key=lambda case: is_open(case[0]))
        if tree.depth > SHALLOW:
            cases.sort(key=lambda case: case[1].nesting)
        _, untested = cases.pop()
        nesting = max(untested.nesting, *(tested.nesting + 1 for _, tested in cases))
        return Plan(cases + untested.cases, untested.otherwise, nesting)

    return fold(Place(tree.root), planned)


def conditions_at(place: Place) -> list[Condition]:
    """Return the condition of each way out. Both sides of a pair know all the branch's levels."""
    split = place.node.split
    conditions = [condition for condition, _ in ways(place)]
    if isinstance(split, Groups) and not split.is_multiway:
        seen = split.rest().codes
        return [replace(each, seen=seen) for each in conditions if isinstance(each, Levels)]
    return conditions


def is_open(condition: Condition) -> bool:
    """Tell whether the condition takes whatever its siblings do not name."""
    return condition.negated if isinstance(condition, Levels) else condition.missing
