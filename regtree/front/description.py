"""What the command's summary and the report both say about a fitted tree."""

from collections.abc import Iterator, Mapping

from ..learning.monotone import directions_of
from ..model.losses import AbsoluteError, PinballLoss, PoissonDeviance
from ..model.tree import Tree
from ..outputs.notation import counted
from .parameters import constraints


def aims(tree: Tree, parameters: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """Yield a heading and a line for what is predicted, unless it is a mean, and any constraint."""
    if isinstance(tree.loss, PinballLoss):
        yield "Predicts", f"the {tree.loss.quantile:g} quantile"
    elif isinstance(tree.loss, AbsoluteError):
        yield "Predicts", "the median"
    elif isinstance(tree.loss, PoissonDeviance):
        unit = f"unit of {tree.exposure}" if tree.exposure else "row"
        yield "Predicts", f"the count for one {unit}"
    names = [feature.name for feature in tree.features]
    directions = directions_of(constraints(parameters.get("monotonic_cst")), names)
    for heading, wanted in ("Never falls with", 1), ("Never rises with", -1):
        constrained = [name for name, direction in zip(names, directions) if direction == wanted]
        if constrained:
            yield heading, ", ".join(constrained)


def shape(tree: Tree) -> str:
    """Say how large a tree is."""
    return f"{counted(len(tree.leaves), 'leaf', 'leaves')}, depth {tree.depth}"


def training_error(tree: Tree) -> float:
    """Return the whole tree's typical error on its training rows."""
    return tree.loss.typical(sum(leaf.fit.error for leaf in tree.leaves) / tree.root.fit.weight)
