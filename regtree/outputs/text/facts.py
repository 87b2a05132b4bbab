"""What the command's summary and the report both say about a fitted tree."""

from collections.abc import Iterator, Mapping

from ...inputs.arguments import constraints, directions_of
from ...model.losses import SquaredError
from ...model.tree import Tree
from .notation import counted


def aims(tree: Tree, parameters: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """Yield a heading and a line for what is predicted, unless it is a mean, and any constraint."""
    if tree.loss.is_for_counts:
        unit = f"unit of {tree.schema.exposure}" if tree.schema.exposure else "row"
        yield "Predicts", f"the count for one {unit}"
    elif tree.loss.aim != SquaredError.aim:
        yield "Predicts", tree.loss.aim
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


def held_out_remarks(tree: Tree) -> Iterator[str]:
    """Yield what a reader must know of the rows on which the held-out error was measured."""
    dealing = tree.held_out.dealing if tree.held_out else "given"
    if dealing == "time":
        yield forward_remark(tree.schema.time)
    elif dealing != "given" and any(feature.kind == "date" for feature in tree.features):
        yield "Rows were held out at random, so the error is for days within the period."
    if dealing == "copies":
        yield "Some rows are copies of others, and were held out together."


def forward_remark(time: str | None) -> str:
    """Say that errors were measured forward along this column, and how to stop that."""
    return (
        f"The time is {time}, so the error is for later rows. To hold out rows at random instead, "
        "use time=None (--time none)."
    )
