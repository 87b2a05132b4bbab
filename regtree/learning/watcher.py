"""A way to follow learning as it happens. Narration and progress are both built on it."""

from typing import TYPE_CHECKING, Literal

from ..model.nodes import Node

if TYPE_CHECKING:
    from .growth import Bud, Limits
    from .leaf_model import LeafModel

Method = Literal["penalty", "reduced_error", "merge"]


class Watcher:
    """Is told of each step, and does nothing. A `curious` one is also shown every candidate."""

    curious = False

    def growing(self, root: "Bud", leaf: "LeafModel", limits: "Limits") -> None:
        """A tree is about to grow."""

    def settled(self, bud: "Bud") -> None:
        """A node has been split, or has stopped."""

    def pruning(self, root: Node, method: Method, penalty: float = 0.0) -> None:
        """A tree is about to be pruned."""

    def decided(self, branch: Node, as_leaf: float, as_subtree: float, stays: bool) -> None:
        """A branch's cost as a leaf has been compared with its cost as a subtree."""


NOBODY = Watcher()
