"""Validation: each row is predicted by a tree that saw neither it nor any row that gives it away.

Choosing a size, intervals, `cross_validate`, `tune` and `compare` all come through `Validation`.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import ceil
from random import Random
from typing import NamedTuple, TypeVar

from ...arithmetic.stats import mean, picker
from ...errors import RegtreeError
from ...inputs.dataset import Dataset, Rows
from ...model.held_out import Scores, scores
from ...model.losses import Loss
from ...model.tree import Tree

T = TypeVar("T")

FOLDS = 5

MOST_COPIES = 10
"""A row that occurs more often than this is taken for a common case, and not for a slip."""


def by_key(keys: Iterable[Hashable]) -> list[list[int]]:
    """Return the positions of each distinct key.

    >>> by_key("abca")
    [[0, 3], [1], [2]]
    """
    positions: dict[Hashable, list[int]] = {}
    for position, key in enumerate(keys):
        positions.setdefault(key, []).append(position)
    return list(positions.values())


def copies_together(rows: Sequence[Hashable]) -> list[list[int]]:
    """Return the rows in bunches, with the copies of a row in one.

    A tree that has seen a row's copy only has to remember it, which says nothing of new rows. But a
    common case will come again, and must be learnt, so its rows are left apart. In a tiny table, a
    case is common if it has as many copies as there is room for such cases.
    """
    bunches = []
    for copies in by_key(rows):
        if len(copies) > MOST_COPIES or len(copies) ** 2 >= len(rows):
            bunches += [[row] for row in copies]
        else:
            bunches.append(copies)
    return bunches


class Fold(NamedTuple):
    """The rows to learn from, and those that are held out."""

    training: Rows
    held_out: Rows


class Validation:
    """The rows of a dataset in `bunches` that must share a fold: groups, or else copies."""

    def __init__(self, data: Dataset, seed: int, count: int = FOLDS) -> None:
        self.data = data
        self.seed = seed
        if data.groups:
            self.bunches = by_key(data.groups)
            self.bunches.sort(key=lambda rows: mean(picker(rows)(data.targets)))
        else:  # the data is in order of its targets already
            self.bunches = copies_together(list(zip(data.targets, *data.sortable)))
        if len(self.bunches) < 2:
            what = "groups" if data.groups else "rows"
            raise RegtreeError(f"Cross-validation needs at least two {what}.")
        self.count = min(count, len(self.bunches))
        self.folds = self.deal(0)

    def deal(self, number: int) -> list[Fold]:
        """Return the folds of the first deal, or of a later one.

        Each run of `count` neighbours by target is dealt out at random, one to a fold, so every
        fold spans the whole range of the target.
        """
        random = Random(f"{self.seed} {number}" if number else self.seed)
        fold_of = [0] * len(self.data.targets)
        for start in range(0, len(self.bunches), self.count):
            folds = sorted(range(self.count), key=lambda _: random.random())
            for rows, fold in zip(self.bunches[start : start + self.count], folds):
                for row in rows:
                    fold_of[row] = fold
        rows = self.data.positions
        return [
            Fold(
                training=[row for row in rows if fold_of[row] != fold],
                held_out=[row for row in rows if fold_of[row] == fold],
            )
            for fold in range(self.count)
        ]

    def dealt(self, deals: float) -> list[Fold]:
        """Return the folds of so many deals. Less than one deal gives only its first folds."""
        folds = self.folds + [
            fold for number in range(1, ceil(deals)) for fold in self.deal(number)
        ]
        return folds[: ceil(deals * self.count)]

    def learnt(self, learn: Callable[[Dataset], T], folds: Sequence[Fold] = ()) -> Iterator[T]:
        """Yield what is learnt from the training rows of each fold."""
        for fold in folds or self.folds:
            yield learn(self.data.subset(fold.training))

    def predictions(self, trees: Iterable[Tree]) -> list[float]:
        """Return each row's prediction by the tree of the fold that held it out."""
        predicted = [0.0] * len(self.data.targets)
        for tree, fold in zip(trees, self.folds):
            rows = picker(fold.held_out)(self.data.rows)
            for row, prediction in zip(fold.held_out, tree.predictions(rows)):
                predicted[row] = prediction
        return predicted

    def scores(self, trees: Iterable[Tree], loss: Loss) -> Scores:
        """Return the errors of those predictions."""
        return scores(loss, self.data.targets, self.predictions(trees), self.data.weights)
