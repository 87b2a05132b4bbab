"""`stability`: how much of a tree another sample would keep.

There is only one sample, so it stands in for the population, and *resamples* are drawn from it with
replacement. This is the bootstrap.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from math import nan, sqrt
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from ..arithmetic.stats import Floats, magnitude, mean, picker, squared_error
from ..errors import RegtreeError
from ..inputs.arguments import whole
from ..inputs.dataset import Dataset, Rows
from ..inputs.roles import Roles
from ..learning.cart.growth import Watcher, divide, planted
from ..learning.settings import Settings
from ..learning.training import Trainer, Training, train
from ..learning.validation.errors import tamed
from ..learning.validation.folds import bunches_of
from ..learning.workers import processes, side_by_side
from ..model.nodes import walk
from ..model.paths import Place
from ..model.tree import Tree
from ..outputs.canvas import Svg
from ..outputs.plots.plots import shares_plot
from ..outputs.text.evaluation import Evaluation, held_out_evaluation, written
from ..outputs.text.notation import Notation, counted, visible
from ..outputs.text.tabular import Grid, Section, Tabular
from .estimator import RegressionTree, checked_tree
from .parameters import checked, training_data_for

if TYPE_CHECKING:
    from typing import Unpack

MOST_TRIES = 100
"""A resample that cannot be fitted is drawn again, but not for ever."""


class FeatureUse(NamedTuple):
    """The shares of the refits in which a feature is the `root`, and is `used` at all.

    It has one `importance` in the tree of all the rows, and these `importances` in the refits.
    """

    root: float
    used: float
    importance: float
    importances: Floats


class Rival(NamedTuple):
    """A branch's best `split` on another feature, and its `share` of the branch's own gain."""

    node: int
    feature: str
    split: str = "none"
    share: float = 0.0


@dataclass(frozen=True, repr=False)
class Stability(Tabular):
    """What was found. `movement` is the standard deviation of a row's prediction over the refits.

    `leaves` has the size of each refit. Two refits have the same one of the `structures` if they
    differ only in thresholds and levels. A `remark` says if this is not about the tree in hand.
    """

    features: dict[str, FeatureUse]
    rivals: list[Rival]
    movement: float
    held_out: Evaluation
    leaves: list[int]
    structures: int
    remark: str

    def parts(self) -> Iterator[Section]:
        fewest, most = min(self.leaves), max(self.leaves)
        sizes = (f"{fewest:,} to " if fewest < most else "") + counted(most, "leaf", "leaves")
        structures = counted(self.structures, "structure")
        yield f"{self.remark}{len(self.leaves):,} resamples gave {structures}, with {sizes}."
        rows = [["feature", "is the root", "is used", "importance", "from", "to"]]
        for name, (root, used, importance, others) in self.features.items():
            shares = root, used, importance, min(others), max(others)
            rows.append([visible(name), *(f"{share:.0%}" for share in shares)])
        yield Grid(rows)
        errors = {"RMSE": self.held_out.rmse, self.held_out.measure: self.held_out.error}
        rows = [["a row's prediction moves by (standard deviation)", written(self.movement)]]
        rows += [[f"held-out {measure}", written(error)] for measure, error in errors.items()]
        yield Grid(rows, has_header=False)
        if self.rivals:
            rows = [["node", "feature", "rival's share of its gain", "rival split"]]
            for node, feature, split, share in self.rivals:
                rows.append([str(node), visible(feature), f"{share:4.0%}", split])
            yield Grid(rows, left=4)

    def to_svg(self) -> Svg:
        """Return a bar for each feature's importance, with a dot for that in each refit."""
        _, _, shares, others = zip(*self.features.values())
        return shares_plot(list(self.features), shares, others)


def stability(
    tree: RegressionTree,
    X: object,
    y: object,
    repeats: int = 30,
    *,
    sample_weight: object = None,
    watcher: Watcher | None = None,
    **roles: Unpack[Roles],
) -> Stability:
    """Fit a tree with these parameters to the rows and to resamples, and tell what changes.

    >>> X, y = {"x": range(40), "twin": range(40)}, [0] * 20 + [9] * 20
    >>> found = stability(RegressionTree(max_depth=1), X, y)
    >>> found.features["x"].root, found.rivals
    (0.5, [Rival(node=0, feature='x', split='twin < 19.5000', share=1.0)])
    """
    parameters = checked_tree(tree).get_params()
    settings, turns = checked(parameters), range(whole("repeats", repeats, 2))
    data = training_data_for(parameters, X, y, sample_weight, **roles)
    bunches = bunches_of(data)
    if len(bunches) < 3:
        what = "groups" if data.groups else "different rows"
        raise RegtreeError(f"Resampling needs at least three {what}.")
    training = Trainer(data, watcher).validated(settings).training()
    jobs = processes(settings.n_jobs, cells=len(turns) * len(data.targets) * len(data.features))
    work = partial(refit, data, bunches, replace(settings, n_jobs=None))
    refits, left_out = zip(*side_by_side(work, turns, jobs, watcher))
    is_another = hasattr(tree, "model_") and tree.root_ != training.tree.root
    return Stability(
        uses(training.tree, refits),
        list(rivals(training, settings)),
        movement(data, left_out),
        held_out_evaluation(training.tree),
        [len(each.leaves) for each in refits],
        len(set(map(structure, refits))),
        "On these rows, the tree's parameters give another tree. This is about that one.\n"
        if is_another
        else "",
    )


def refit(
    data: Dataset, bunches: Sequence[Rows], settings: Settings, turn: int, watcher: Watcher | None
) -> tuple[Tree, dict[int, float]]:
    """Return the tree of one resample, and what it predicts for each row that was left out.

    A bunch of rows is drawn as one. It becomes a group, so no fold is tested on a row's repeat.
    """
    random = Random(f"rows {settings.random_state} {turn}")
    data = replace(data, feature_order=taking_turns(len(data.features), settings, turn))
    for tries in count(1):
        drawn = random.choices(range(len(bunches)), k=len(bunches))
        rows, groups = zip(*sorted((row, bunch) for bunch in drawn for row in bunches[bunch]))
        try:
            tree = train(replace(data.subset(rows), groups=groups), settings, watcher).tree
            break
        except RegtreeError:  # a draw from a few groups may leave nothing to hold out
            if tries == MOST_TRIES:
                raise
    others = sorted(set(data.positions) - set(rows))
    predicted = tamed(tree.predictions(picker(others)(data.rows)), magnitude(data.targets))
    return tree, dict(zip(others, predicted))


def taking_turns(features: int, settings: Settings, turn: int) -> list[int]:
    """Return the features in a random order, and in the next turn the same backwards.

    A tie goes to the feature that is tried first. In the columns' own order, one of two that part
    the rows alike would win every time, which would look like a finding.
    """
    order = list(range(features))
    Random(f"features {settings.random_state} {turn // 2}").shuffle(order)
    return order[::-1] if turn % 2 else order


def structure(tree: Tree) -> tuple[int | None, ...]:
    """Return the feature of each node, or None for a leaf."""
    return tuple(node.split.feature if node.split else None for node in tree.nodes)


def uses(tree: Tree, refits: Sequence[Tree]) -> dict[str, FeatureUse]:
    """Return what the refits make of each feature, from the most important."""
    structures, found = list(map(structure, refits)), {}
    by_feature = zip(*(each.importances() for each in refits))
    for j, (importance, others) in enumerate(zip(tree.importances(), by_feature)):
        root = sum(each[0] == j for each in structures) / len(refits)
        used = sum(j in each or share > 0 for each, share in zip(structures, others)) / len(refits)
        found[tree.features[j].name] = FeatureUse(root, used, importance, others)
    return dict(sorted(found.items(), key=lambda pair: (-pair[1].importance, -pair[1].used)))


def movement(data: Dataset, left_out: Sequence[dict[int, float]]) -> float:
    """Return the standard deviation of a row's predictions, pooled over the rows.

    Only the trees that left a row out count, as the others lean towards its own target.
    """
    of_row = defaultdict(list)
    for predictions in left_out:
        for row, value in predictions.items():
            of_row[row].append(value)
    rows = [row for row, values in of_row.items() if len(values) > 1]
    variances = [squared_error(of_row[row]) / (len(of_row[row]) - 1) for row in rows]
    return sqrt(mean(variances, data.weights and picker(rows)(data.weights))) if rows else nan


def rivals(training: Training, settings: Settings) -> Iterator[Rival]:
    """Yield each branch's rival. The tree is grown again, and searched without the winner."""
    tree, limits, names = training.tree, training.limits, training.tree.schema.names
    if len(names) == 1:
        return
    search, notation = settings.search(training.data), Notation(tree)
    growing = {0: planted(search, limits)}
    for place in walk(Place(tree.root)):
        node, split = growing.pop(place.number), place.node.split
        if not split:
            continue
        divide(node, search, limits)
        growing.update(zip([child.number for child in place.children], node.children))
        winner = search.best_split(node.sample, node.fit, limits.min_samples_leaf)
        del node.sample.orderings[split.feature]
        second = search.best_split(node.sample, node.fit, limits.min_samples_leaf)
        if winner and second:
            share = min(max(second.gain / winner.gain, 0.0), 1.0) if winner.gain > 0 else 1.0
            yield Rival(place.number, names[split.feature], notation.split(second.split()), share)
        else:
            yield Rival(place.number, names[split.feature])
