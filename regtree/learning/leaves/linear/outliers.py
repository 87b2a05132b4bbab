"""Absurd values. One would set its column's scale, and flatten its slope for all the other rows."""

from dataclasses import replace

from ....arithmetic.stats import mean, picker
from ....inputs.dataset import Dataset
from ....model.schema import MISSING
from ...sample import Sample
from ..regressors import number_regressors
from .ridge import Design, root_draft

FAR = 4
"""A value is suspect this many widths beyond the middle 92% of its column."""


def suspects(data: Dataset) -> dict[int, list[int]]:
    """Return the rows that have far-off numbers, each with the features in which it has them."""
    found: dict[int, list[int]] = {}
    for feature, (column, order) in enumerate(zip(data.columns, data.orderings)):
        order = data.present(feature, order)
        if data.features[feature].kind == "number" and len(order) >= 10:
            tail = len(order) // 25 + 1
            low, high = column[order[tail]], column[order[-1 - tail]]
            for row in (*order[:tail], *order[-tail:]):
                if low < high and not low - FAR * (high - low) <= column[row] <= high + FAR * (
                    high - low
                ):
                    found.setdefault(row, []).append(feature)
    return found


def blanked(data: Dataset, cells: dict[int, list[int]]) -> Dataset:
    """Return the data with these features of these rows missing."""
    columns = list(map(list, data.columns))
    for row, features in cells.items():
        for feature in features:
            columns[feature][row] = MISSING
    return replace(data, columns=columns)


def without_absurd_values(data: Dataset) -> Dataset:
    """Return the data with suspect values missing, unless a fit to the other rows bears them out."""
    cells = suspects(data)
    if not 0 < len(cells) < len(data.targets) / 2:
        return data
    design = Design(data, list(number_regressors(blanked(data, cells))))
    usual = Sample(data, [row for row in data.positions if row not in cells])
    draft = root_draft(design, usual)
    slopes = [
        (design.regressors[j], slope / design.spreads[j]) for j, slope in draft.slopes.items()
    ]
    middles = [mean(picker(usual.rows)(regressor.values), usual.weights) for regressor, _ in slopes]

    def is_absurd(row: int) -> bool:
        without = (
            data.targets[row]
            - draft.value
            - sum(b * (r.values[row] - m) for (r, b), m in zip(slopes, middles))
        )
        effect = sum(
            b * (data.columns[r.feature][row] - r.fill) / r.scale
            for r, b in slopes
            if r.feature in cells[row]
        )
        return not abs(without - effect) < abs(without)

    return blanked(data, {row: features for row, features in cells.items() if is_absurd(row)})
