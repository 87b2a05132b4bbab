"""`regtree steps`: narrate growth and pruning, node by node."""

from argparse import ArgumentParser, Namespace

from ...api.steps import steps
from ..tables import second_file, training
from ..tree_options import estimator, pruning_options, tree_options

EXAMPLES = ["steps points.csv --max-depth 2"]


def add_options(parser: ArgumentParser) -> None:
    """Add the options of this verb."""
    tree_options(parser)
    pruning_options(parser)


def run(options: Namespace) -> None:
    """Print the story of a fit."""
    tree = estimator(options)
    table = training(options)
    held_out = second_file(options.prune_on, options, table)
    story = steps(
        tree, table.X, table.y, **table.roles, prune_on=held_out, method=options.prune_method
    )
    print(story)
