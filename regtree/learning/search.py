"""The search for one node's best split."""

from collections.abc import Iterable, Iterator
from math import inf
from typing import NamedTuple

from ..arithmetic.stats import ROUNDING, Floats
from .leaf_model import Cuts, Gains, Sweep
from .lineups import Lineup, by_level, by_rank, by_value, level_rows
from .sample import Rows, changes

Scored = tuple[Rows, Cuts, Floats]
"""A line of rows, some cuts of it, and their scores."""


class Search(NamedTuple):
    """How to search: the least rows in a child, whether to give each level its own branch, and
    whether to be wary of categories with many levels."""

    least: int = 1
    multiway: bool = False
    wary: bool = False


class Candidate(NamedTuple):
    """A way to split: a line of rows, and where to cut it. The highest score wins.

    The score is the gain, less what `chance` and `variance_gains` take off it.
    """

    score: float
    feature: int
    rows: Rows
    cuts: Cuts

    def groups(self) -> list[Rows]:
        """Return the rows of each child."""
        if len(self.cuts) == 1:
            return [self.rows[: self.cuts[0]], self.rows[self.cuts[0] :]]
        return [self.rows[a:b] for a, b in zip((0, *self.cuts), (*self.cuts, len(self.rows)))]


def best_split(
    sweep: Sweep, search: Search, seen: list[Candidate] | None = None
) -> Candidate | None:
    """Return the best candidate, if there is any. Every candidate is added to `seen`, if given.

    Of scores that are equal up to rounding, the first feature wins, and then the lowest threshold.
    """
    sample, error, (least, multiway, _) = sweep.sample, sweep.fit.error, search
    best, floor, slack = None, -inf, ROUNDING * error
    columns, distinct = sample.data.columns, sample.data.distinct
    for feature, is_plain in enumerate(sample.data.plain):
        if is_plain and not multiway:
            rows, column = sample.order(feature), columns[feature]
            if column[rows[least - 1]] == column[rows[-least]]:
                continue  # every cut that is allowed would part equal values
            cuts, scores = sweep.along(
                column, rows, least, floor + slack if seen is None else None, distinct[feature]
            )
            if not cuts:
                continue
            lines: Iterable[Scored] = [(rows, cuts, scores)]
        elif sample.data.features[feature].kind == "category":
            lines = category_scores(sweep, search, feature, floor, skipping=seen is None)
        else:
            lines = number_scores(sweep, search, feature, floor + slack if seen is None else None)
        for rows, cuts, scores in lines:
            width = len(cuts) - len(scores) + 1  # a multiway candidate has many cuts and one score
            if seen is not None:
                seen += [
                    Candidate(score, feature, rows, cuts[i : i + width])
                    for i, score in enumerate(scores)
                ]
            if not scores or (top := max(scores)) < floor - slack:
                continue
            i = scores.index(top)
            if i and max(scores[:i]) >= top - slack:
                i = [score >= top - slack for score in scores].index(True)
            found = Candidate(top, feature, rows, cuts[i : i + width])
            if best is None or top > floor + slack or is_lower(found, best, sweep):
                best, floor = found, top
        if floor >= error - slack and seen is None and not multiway:
            break  # nothing is left to gain, and a later feature would lose the tie
    return best


def number_scores(
    sweep: Sweep, search: Search, feature: int, floor: float | None
) -> Iterator[Scored]:
    """Yield the scores of a number or date that has missing values, or of any if multiway."""
    distinct = sweep.sample.data.distinct[feature]
    for rows, column in by_value(sweep.sample, feature):
        if not search.multiway:
            cuts, gains = sweep.along(column, rows, search.least, floor, distinct)
        elif cuts := changes(column, rows, search.least, distinct):
            cuts, gains = variance_gains(sweep, rows, cuts, whole=False)
        if cuts:
            repeated = (
                column[rows[cuts[0] - 1]] == -inf
            )  # missing against present was in the first line
            yield rows, cuts[repeated:], gains[repeated:]


def category_scores(
    sweep: Sweep, search: Search, feature: int, rival: float, skipping: bool
) -> Iterator[Scored]:
    """Yield the scores of a category."""
    levels = level_rows(sweep.sample, feature)
    if len(levels) < 2 or (search.multiway and min(map(len, levels)) < search.least):
        return
    discount = chance(len(levels), len(sweep.sample), sweep.fit.error) if search.wary else 0.0
    lineups: Iterable[Lineup] = (
        [by_rank(levels, 1)]
        if search.multiway
        else by_level(sweep, levels, search.least, None if search.wary else rival)
    )
    for rows, cuts in lineups:
        if not cuts:
            continue
        if search.multiway:
            cuts, gains = variance_gains(sweep, rows, cuts, whole=True)
        else:
            cuts, gains = sweep.gains(rows, cuts, rival + discount if skipping else None)
        if not discount or max(gains, default=0.0) > discount:
            yield rows, cuts, [gain - discount for gain in gains]


def is_lower(found: Candidate, best: Candidate, sweep: Sweep) -> bool:
    """Tell whether two cuts are of the same number, and the first has the lower threshold."""
    data, feature = sweep.sample.data, found.feature
    if feature != best.feature or data.features[feature].kind == "category":
        return False
    column = data.columns[feature]
    return column[found.rows[found.cuts[0] - 1]] < column[best.rows[best.cuts[0] - 1]]


def chance(levels: int, rows: int, error: float) -> float:
    """Return how much more than a two-level category one with many levels can gain by luck.

    If the targets are dealt out at random, the means of L levels explain (L - 1) / (n - 1) of the
    error on average. A different level in every row explains it all, and is discounted in full.

    >>> chance(levels=30, rows=101, error=100.0)
    28.0
    """
    return max(levels - 2, 0) * error / (rows - 1)


def sample_variance_part(error: float, rows: int) -> float:
    """Return a group's sample variance times its size: error * n / (n - 1), or 0 for one row."""
    return error * rows / (rows - 1) if rows > 1 else 0.0


def variance_gains(sweep: Sweep, rows: Rows, cuts: Cuts, whole: bool) -> Gains:
    """Score as ID3 does: by the drop in sample variance, weighted by the size of each group.

    If `whole`, the cuts together are one candidate; if not, each is its own.
    """
    part = sample_variance_part
    before = part(sweep.fit.error, len(rows))
    if whole:
        groups = Candidate(0.0, 0, rows, cuts).groups()
        return cuts, [before - sum(part(sweep.errors(g, [len(g)])[0], len(g)) for g in groups)]
    cuts, left, right = sweep.sides(rows, cuts)
    return cuts, [
        before - part(a, k) - part(b, len(rows) - k) for k, a, b in zip(cuts, left, right)
    ]
