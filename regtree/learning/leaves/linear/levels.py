"""Regressors for categories: an indicator for each level or, if they are many, for groups of them."""

from math import sqrt
from operator import sub
from typing import NamedTuple

from ....arithmetic.stats import Floats, dot, mean, picker, squared_error
from ....inputs.dataset import Dataset, Rows
from ....model.splits import Levels
from ...sample import Sample
from ...splitters.categories import level_rows
from ..regressors import Regressor, number_regressors
from .outliers import without_absurd_values
from .ridge import Design, root_draft

FEW_LEVELS, MOST_GROUPS, ROUNDS = 7, 16, 3


class Effects(NamedTuple):
    """What each level adds to the target, and the standard error of a typical one."""

    sizes: list[float]
    error: float = 0.0


def with_levels(data: Dataset) -> Design:
    """Return the design of a tree: its numbers, and indicators for its categories."""
    everything, regressors = (
        Sample.whole(data),
        list(number_regressors(without_absurd_values(data))),
    )
    many: dict[int, list[Rows]] = {}
    for feature, column in enumerate(data.features):
        if column.kind == "category":
            levels = sorted(
                level_rows(data.sortable[feature], everything.orderings[feature]), key=len
            )
            if len(levels) > FEW_LEVELS:
                many[feature] = levels
            else:  # of two levels, one indicator says it all
                regressors += (
                    indicator(data, feature, [rows])
                    for rows in (levels if len(levels) > 2 else levels[:-1])
                )
    design = Design(data, regressors)
    if not many:
        return design
    for feature, effects in backfitted(design, many).items():
        # Levels whose effects cannot be told apart share a term, and those near zero have none.
        step = max(effects.error, (max(effects.sizes) - min(effects.sizes)) / MOST_GROUPS) or 1.0
        groups: dict[int, list[Rows]] = {}
        for rows, size in zip(many[feature], effects.sizes):
            groups.setdefault(round(size / step), []).append(rows)
        regressors += (indicator(data, feature, groups[key]) for key in sorted(groups) if key)
    return Design(data, regressors)


def indicator(data: Dataset, feature: int, levels: list[Rows]) -> Regressor:
    """Return the regressor that is 1 for the rows of these levels."""
    codes, values = [data.columns[feature][rows[0]] for rows in levels], [0.0] * len(data.targets)
    for rows in levels:
        for row in rows:
            values[row] = 1.0
    present = frozenset(code for code in codes if code == code)
    missing = len(present) < len(codes)
    return Regressor(
        feature, values, condition=Levels(feature, present, missing=missing, learnt=missing)
    )


def backfitted(design: Design, many: dict[int, list[Rows]]) -> dict[int, Effects]:
    """Estimate each category's effects from what the design and the other categories leave over."""
    data, everything = design.data, Sample.whole(design.data)
    effects = {feature: Effects([0.0] * len(levels)) for feature, levels in many.items()}
    explained = [0.0] * len(data.targets)
    for _ in range(ROUNDS):
        draft = root_draft(design, everything, list(map(sub, data.targets, explained)))
        residuals = [r * draft.size / one for r, one in zip(draft.residuals, design.ones)]
        for feature, levels in many.items():
            old = effects[feature].sizes
            partial = [[residuals[row] + size for row in rows] for rows, size in zip(levels, old)]
            effects[feature] = shrunken_means(
                partial, [data.weights and picker(rows)(data.weights) for rows in levels]
            )
            for rows, before, after in zip(levels, old, effects[feature].sizes):
                for row in rows:
                    residuals[row] -= after - before
                    explained[row] += after - before
    return effects


def shrunken_means(levels: list[list[float]], weights: list[Floats | None]) -> Effects:
    """Return each level's mean, shrunk towards 0 by the share of it that is noise.

    All are 0 unless the means differ by three standard deviations more than chance would have it.
    """
    means, counts = (
        list(map(mean, levels, weights)),
        [len(each) if w is None else sum(w) for each, w in zip(levels, weights)],
    )
    rows, free = sum(map(len, levels)), len(levels) - 1
    if rows == len(levels):
        return Effects([0.0] * len(levels))
    noise = sum(map(squared_error, levels, weights)) / (rows - len(levels))
    between = dot(counts, [m * m for m in means])
    if between <= noise * (free + 3 * sqrt(2 * free * rows / (rows - len(levels)))):
        return Effects([0.0] * len(levels))
    signal = (between - free * noise) / sum(counts)
    sizes = [m * signal / (signal + noise / count) for m, count in zip(means, counts)]
    return Effects(sizes, sqrt(noise * len(levels) / sum(counts)))
