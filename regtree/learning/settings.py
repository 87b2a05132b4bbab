"""What the user asked of a tree."""

from dataclasses import dataclass

from regtree.learning.leaf_model import LeafModel

LIMITS = ("max_depth", "max_leaf_nodes", "min_samples_split", "min_samples_leaf", "min_gain", "ccp_alpha")


@dataclass(frozen=True)
class Settings:
    """The estimator's parameters, once they are checked."""

    leaf: LeafModel
    max_depth: int | None = None
    max_leaf_nodes: int | None = None
    min_samples_split: int | None = None
    min_samples_leaf: int | None = None
    min_gain: float | None = None
    ccp_alpha: float | None = None
    pruning: str | None = "auto"
    multiway: bool = False
    random_state: int = 0

    @property
    def tests_itself(self) -> bool:
        """Whether the leaf model's own test decides the size."""
        return self.pruning == "auto" and self.leaf.sizes_itself

    @property
    def cross_validates(self) -> bool:
        """Whether cross-validation decides the size."""
        if self.pruning == "auto":
            return not self.tests_itself and all(getattr(self, name) is None for name in LIMITS)
        return self.pruning is not None

    @property
    def is_only_grown(self) -> bool:
        """Whether each node stands as it grew, whatever became of the others."""
        return not (self.cross_validates or self.leaf.sizes_itself or self.ccp_alpha or self.max_leaf_nodes)
