"""Cost-complexity pruning (Breiman, Friedman, Olshen and Stone, 1984).

    cost = mean error + penalty * leaves

Errors here are sums over rows, so a leaf's price is the penalty times the weight of all the rows.
"""

from typing import NamedTuple

from ...arithmetic.stats import ROUNDING
from ...model.nodes import Node, fold, node_of


class Pruned(NamedTuple):
    """A `node` after pruning, with the two costs that decided it and how its children fared."""

    node: Node
    as_leaf: float
    as_subtree: float
    children: list[Pruned]

    @property
    def cost(self) -> float:
        """The cost of the node as it now stands."""
        return self.as_subtree if self.node.children else self.as_leaf


def with_penalty(root: Node, penalty: float) -> Pruned:
    """Return the smallest subtree of least cost.

    It works from the bottom up, since a branch can be judged only once its children are at their
    best. The branch stays if they cost less than it would as a leaf.
    """
    price = penalty * root.fit.weight

    def prune(node: Node, below: list[Pruned]) -> Pruned:
        as_leaf = node.fit.error + price
        if not below:
            return Pruned(node, as_leaf, as_leaf, below)
        as_subtree = sum([child.cost for child in below])
        stays = as_subtree < as_leaf - ROUNDING * price
        children = [child.node for child in below] if stays else []
        return Pruned(node_of(node.fit, node.split, children), as_leaf, as_subtree, below)

    return fold(root, prune)
