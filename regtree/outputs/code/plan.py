"""The shape of an exported program, which is the same in every language."""

from typing import NamedTuple

from regtree.model.conditions import Condition, Levels
from regtree.model.nodes import Branch, bottom_up
from regtree.model.predictions import Constant, Equation
from regtree.model.tree import Tree
from regtree.outputs.saving import representable

SHALLOW = 8
"""Up to this depth, code is arranged for reading. Beyond it, for the least nesting."""


class Choice(NamedTuple):
    """The body of the first case whose condition holds, or else `otherwise`."""

    cases: list[tuple[Condition, "Body"]]
    otherwise: Constant | Equation


Body = Choice | Constant | Equation


def plan(tree: Tree) -> Body:
    """Return the tree as nested choices.

    One way out of each branch needs no test, and its cases continue the branch's own. In a shallow
    tree that is the way of missing values and unseen levels, which keeps the tests plain. Compilers
    limit nesting, so in a deep tree it is the way that nests deepest. Nesting then grows only where
    two ways tie, and never passes log2 of the leaves: a chain of any length is one flat choice.
    """
    done: dict[int, tuple[Body, int]] = {}  # each subtree's body, and how deeply it nests
    choices = []
    for node in bottom_up(tree.root):
        if not isinstance(node, Branch):
            done[id(node)] = representable(node.fit.prediction, "Exported code"), 0
            continue
        ways = [
            (condition, *(done.pop(id(child), None) or (representable(child.fit.prediction, "Exported code"), 0)))
            for condition, child in node.ways()
        ]
        ways.sort(key=lambda way: (way[2] if tree.depth > SHALLOW else 0, is_open(way[0])))
        *tested, (_, rest, nesting) = ways
        if not isinstance(rest, Choice):
            rest = Choice([], rest)
            choices.append(rest)
        rest.cases.extend((condition, body) for condition, body, _ in reversed(tested))
        done[id(node)] = rest, max(nesting, *(depth + 1 for _, _, depth in tested))
    for choice in choices:  # cases were gathered from the bottom up
        choice.cases.reverse()
    return done[id(tree.root)][0]


def is_open(condition: Condition) -> bool:
    """Tell whether the condition takes whatever its siblings do not name."""
    return condition.negated if isinstance(condition, Levels) else condition.missing


def features_used(tree: Tree) -> list[int]:
    """Return the features that a prediction can depend on."""
    used = {node.split.feature for node in tree.nodes if isinstance(node, Branch)}
    for node in tree.ends:
        if isinstance(node.fit.prediction, Equation):
            used.update(term.feature for term in node.fit.prediction.terms)
    return sorted(used)
