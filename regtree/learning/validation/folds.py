"""The folds: each row is predicted by a tree that saw neither it nor any row that gives it away."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, batched
from math import ceil, gcd, prod
from random import Random
from typing import NamedTuple

from ...arithmetic.stats import deviations, mean, picker, rows_worth, weighted
from ...errors import RegtreeError
from ...inputs.dataset import Dataset, Rows
from ...model.held_out import Dealing

FOLDS = 5

ENOUGH = 700
"""No more folds are grown once the held-out rows are worth so many. That takes 2,000 rows of a bell
curve, and tells the error to within a few percent. Rare events and long tails take more."""

CHANCE, MOST_COPIES = 0.1, 5
"""Equal rows are copies if chance would give under a tenth as many, unless they are common: over
five, for each time that the whole table was saved."""


def by_key(keys: Iterable[Hashable]) -> list[list[int]]:
    """Return the positions of each distinct key.

    >>> by_key("abca")
    [[0, 3], [1], [2]]
    """
    positions: dict[Hashable, list[int]] = {}
    for position, key in enumerate(keys):
        positions.setdefault(key, []).append(position)
    return list(positions.values())


def copies_together(data: Dataset) -> list[list[int]]:
    """Return the rows in bunches, with the copies of a row in one.

    A tree that has seen a row's copy only has to remember it, which says nothing of new rows. But
    rows that are equal by chance, like two sales of one product, will come again, and count.
    Chance repeats a row n times the product of its values' shares, each in its own column. The
    target is one of those columns only if the features leave it open, as they do for most rows.
    """
    n, columns = len(data.targets), data.sortable
    equal_rows = by_key(zip(data.targets, *columns))
    if len(equal_rows) == n:
        return equal_rows
    if 2 * len(set(zip(*columns))) <= len(equal_rows):
        columns = [*columns, data.targets]
    counts, most = list(map(Counter, columns)), MOST_COPIES * gcd(*map(len, equal_rows))
    bunches = []
    for rows in equal_rows:
        shares = (count[column[rows[0]]] / n for column, count in zip(columns, counts))
        if 1 < len(rows) <= most and n * prod(shares) < CHANCE:
            bunches.append(rows)
        else:
            bunches += [[row] for row in rows]
    return bunches


def bunches_of(data: Dataset) -> list[list[int]]:
    """Return the rows that must stay together: groups, or else copies."""
    return by_key(data.groups) if data.groups else copies_together(data)


class Fold(NamedTuple):
    """The rows to learn from, and those that are held out."""

    training: Rows
    held_out: Rows


class Validation:
    """The `folds` of a dataset, in which each of the `bunches` of rows stays together.

    `held_out` has the rows of all the folds, one fold after another.
    """

    def __init__(self, data: Dataset, seed: int, count: int = FOLDS) -> None:
        self.data = data
        self.bunches = bunches_of(data)
        self.dealing: Dealing = "copies" if len(self.bunches) < len(data.targets) else "rows"
        if data.groups:
            self.dealing = "groups"
        if len(self.bunches) < 2:
            what = "groups" if data.groups else "different rows"
            raise RegtreeError(f"Cross-validation needs at least two {what}.")
        count = min(count, len(self.bunches))
        fold_of = self.dealt(Random(seed), count)
        if times := data.times:
            self.dealing = "time"
            moments = sorted(by_key(times), key=lambda rows: times[rows[0]])
            folds = list(self.forward(moments, fold_of, count))
            self.folds = folds[: self.needed(moments, 2 * count)]
        else:
            self.folds = [
                Fold(
                    training=[row for row in data.positions if fold_of[row] != fold],
                    held_out=[row for row in data.positions if fold_of[row] == fold],
                )
                for fold in range(min(self.needed(self.bunches, count), count))
            ]
        if not self.folds:
            raise RegtreeError(
                f"{data.schema.time!r} leaves no later rows to measure the error on. "
                "Name another time, or use time=None (--time none)."
            )
        self.held_out = [row for fold in self.folds for row in fold.held_out]
        is_held_out = set(self.held_out)
        self.independent = sum(not is_held_out.isdisjoint(rows) for rows in self.bunches)

    def dealt(self, random: Random, count: int) -> list[int]:
        """Return a fold for each row.

        Each run of `count` neighbours by target is dealt out at random, one to a fold, so every
        fold spans the whole range of the target. Equal targets come in any order. If they came by
        their features, each fold would mirror the others, luck and all.
        """
        targets = self.data.targets
        lots = [
            (mean(picker(rows)(targets)) if len(rows) > 1 else targets[rows[0]], random.random())
            for rows in self.bunches
        ]
        fold_of = [0] * len(targets)
        in_turn = sorted(range(len(lots)), key=lots.__getitem__)
        for run in batched(in_turn, count, strict=False):
            folds = sorted(range(count), key=lambda _: random.random())
            for bunch, fold in zip(run, folds):
                for row in self.bunches[bunch]:
                    fold_of[row] = fold
        return fold_of

    def forward(self, moments: list[list[int]], fold_of: list[int], count: int) -> Iterator[Fold]:
        """Yield a fold for each stretch of the later half of the rows, the latest first.

        It learns from the rows before the stretch. The tree is for new groups, so of those that it
        has seen by then, it holds out just the ones that were dealt to it, and forgets their past.
        """
        groups = self.data.groups or self.data.positions
        before = [0, *accumulate(map(len, moments))]
        stop = len(moments)
        for fold in reversed(range(count)):
            start = min(bisect_left(before, before[-1] * (count + fold) / (2 * count)), stop - 1)
            earlier, stretch = (
                sorted(row for rows in part for row in rows)
                for part in (moments[:start], moments[start:stop])
            )
            seen = {groups[row] for row in earlier}
            held_out = [row for row in stretch if groups[row] not in seen or fold_of[row] == fold]
            forgotten = {groups[row] for row in held_out}
            training = [row for row in earlier if groups[row] not in forgotten]
            if training and held_out:
                yield Fold(training, held_out)
            stop = start
            if 2 * before[start] <= before[-1]:
                return

    def needed(self, bunches: Sequence[Rows], parts: int) -> int:
        """Return how many folds hold out enough, if each has one of so many parts of the bunches.

        A bunch counts by the squares of its targets' distances from the mean, as its errors will.
        """
        data = self.data
        distances = deviations(data.targets, data.weights)
        sizes = weighted([each * each for each in distances], data.weights)
        if len(bunches) < len(sizes):
            sizes = [sum(picker(rows)(sizes)) for rows in bunches]
        return ceil(parts * ENOUGH / rows_worth(sizes))
