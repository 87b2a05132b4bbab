"""Training and held-out error against size, with the present tree among those of each depth."""

from dataclasses import replace
from math import log10
from typing import NamedTuple

from ...inputs.dataset import Dataset
from ...learning.cart.growth import Watcher
from ...learning.settings import Settings
from ...learning.training import Trainer
from ...model.tree import Tree
from ...outputs.canvas.colours import INK
from ...outputs.plots.figure import Figure
from ...outputs.plots.scales import axis_over
from ...outputs.text.facts import training_error
from ...outputs.text.notation import counted

DEEPEST = 15
"""By this depth nearly any tree has overfitted, and deeper ones only take more time."""

DEEPEST_EQUATIONS = 6
"""Equations overfit much sooner, and take much longer to fit."""

HIGHEST = 2
"""The scale ends at this many times one leaf's error, since equations can miss by any amount."""

DOT_SIZE = 8


class Errors(NamedTuple):
    """One tree's size, and its typical errors."""

    leaves: int
    training: float
    held_out: float


def errors_by_depth(data: Dataset, settings: Settings, watcher: Watcher) -> list[Errors]:
    """Return the errors at each depth."""
    deepest = DEEPEST_EQUATIONS if settings.leaf.has_equations else DEEPEST
    choices = [replace(settings, max_depth=depth) for depth in range(deepest + 1)]
    found = []
    for depth, validated in enumerate(
        map(Trainer(data, watcher, choices=choices).validated, choices)
    ):
        tree = validated.tree
        if tree.depth < depth:
            break
        found.append(Errors(len(tree.leaves), training_error(tree), validated.scores().error))
    return found


def sizes_plot(curve: list[Errors], tree: Tree) -> str:
    """Return both errors against the number of leaves, with a mark at those of this tree."""
    assert tree.held_out is not None
    present = Errors(len(tree.leaves), training_error(tree), tree.held_out.scores.error)
    x = axis_over([log10(each.leaves) for each in (*curve, present)], is_log=True)
    heights = [min(each.held_out, HIGHEST * curve[0].held_out) for each in curve]
    lowest = min(each.training for each in curve)
    y = axis_over([lowest, *heights, present.training, present.held_out])
    figure = Figure(x, y, ("leaves", tree.loss.measure), "Error against size")
    held_out = [(log10(each.leaves), each.held_out) for each in curve]
    training = [(log10(each.leaves), each.training) for each in curve]
    figure.curves({"held-out": held_out, "training": training})
    marks = [(log10(present.leaves), error) for error in (present.held_out, present.training)]
    figure.dashes(*marks)
    figure.dots(marks, INK, DOT_SIZE)
    figure.mark(marks[0], f"this tree: {counted(present.leaves, 'leaf', 'leaves')}")
    return figure.svg()
