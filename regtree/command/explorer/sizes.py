"""Training and held-out error against size, with the present tree among those of each depth."""

from dataclasses import replace
from math import log10
from typing import NamedTuple

from ...api.evaluation import fold_trees
from ...inputs.dataset import Dataset
from ...learning.growth import Watcher
from ...learning.settings import Settings
from ...learning.training import train
from ...learning.validation import Validation
from ...model.paths import trimmed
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
    """Return the errors at each depth. Each fold grows one tree, and the others are cut from it."""
    one_leaf = train(data, replace(settings, max_depth=0), watcher).tree
    deepest = replace(settings, max_depth=DEEPEST if one_leaf.constants else DEEPEST_EQUATIONS)
    whole = train(data, deepest, watcher).tree
    validation = Validation(data, settings.random_state)
    deep_trees = list(fold_trees(validation, deepest, watcher))
    found = []
    for depth in range(whole.depth + 1):
        tree = to_depth(whole, depth)
        held_out = validation.scores((to_depth(each, depth) for each in deep_trees), tree.loss)
        found.append(Errors(len(tree.leaves), training_error(tree), held_out.error))
    return found


def to_depth(tree: Tree, depth: int) -> Tree:
    """Return the tree without what lies below this depth."""
    return tree.with_root(trimmed(tree.root, lambda place: place.depth < depth))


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
