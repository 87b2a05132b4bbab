"""From drafts to the equations that users see: few terms, short numbers, and a clamp."""

from dataclasses import replace

from regtree.arithmetic.solver import inverse, quick_gram, with_ridge, without_first
from regtree.arithmetic.stats import picker, rounded, squared_error
from regtree.errors import MAX_REGRESSORS
from regtree.learning.leaf_model import LeafModel
from regtree.learning.leaves.linear.ridge import Design, Draft, typical_square
from regtree.learning.leaves.regressors import equation
from regtree.model.nodes import Node, Part, assembled, flattened

MARGIN, BORROWED_ROWS = 0.05, 100


def final_fits(root: Node, leaf: LeafModel, design: Design, clamp: bool) -> Node:
    """Return the tree with an `Equation` at every node.

    A node's clamp is the range of its targets, widened by `MARGIN`. Few rows understate that range,
    so it is averaged with the parent's clamp, which counts as `BORROWED_ROWS` rows.
    """
    parts: list[Part] = []
    above: list[tuple[tuple[float, float] | None, frozenset[int]]] = [(None, frozenset())]
    for draft, split, children in flattened(root):
        assert isinstance(draft, Draft)
        (outer, split_on), sample = above.pop(), draft.sample
        room = MARGIN * (sample.targets[-1] - sample.targets[0])
        low, high = sample.targets[0] - room, sample.targets[-1] + room
        if outer:
            pull = BORROWED_ROWS / (BORROWED_ROWS + draft.rows)
            low, high = low + pull * (outer[0] - low), high + pull * (outer[1] - high)
        total = squared_error(sample.targets, sample.weights)
        # Rounding may move a prediction by a thousandth of its typical error.
        tolerance = (max(draft.error, 1e-14 * total) / sample.weight) ** 0.5 / 1000
        slopes = [
            (design.regressors[j], slope / design.spreads[j])
            for j, slope in earned(design, draft, split_on, total).items()
        ]
        line = equation(sample, draft.value, slopes, total - draft.error, tolerance)
        if clamp and slopes:
            line = replace(line, low=rounded(low, room / 100), high=rounded(high, room / 100))
        parts.append((leaf.measured(sample, line), split, children))
        above += [((low, high), split_on | {split.feature})] * children if split else []
    return assembled(parts)


def earned(design: Design, draft: Draft, split_on: frozenset[int], total: float) -> dict[int, float]:
    """Return the slopes that earn their place.

    The weakest term is dropped and the others make up for it as well as they can, for as long as
    that changes the fitted values by less than one row's worth of noise. A regressor that the path
    has made constant goes first. One that is constant only by luck may still vary in new rows.
    """
    pick, rows = picker(draft.sample.rows), draft.rows
    columns = {j: pick(design.columns[j]) for j, slope in sorted(draft.slopes.items()) if slope}
    for j in list(columns):
        regressor = design.regressors[j]
        if regressor.feature in split_on and j not in draft.penalties and len(set(pick(regressor.values))) == 1:
            del columns[j]
    products = quick_gram([pick(design.ones), *columns.values()])
    weight, centred = products[0][0], without_first(products)
    covariance = inverse(with_ridge(centred, [typical_square(row[-1] / weight) * weight / rows for row in centred]))
    noise = max(draft.error, 1e-14 * total) / design.mean_weight / max(rows - draft.freedom, 1)
    kept, slopes = list(columns), [draft.slopes[j] for j in columns]
    while kept:
        costs = [slope * slope / covariance[k][k] for k, slope in enumerate(slopes)]
        if min(costs) > noise and len(kept) <= MAX_REGRESSORS:
            break
        k = costs.index(min(costs))
        pivot, dropped = covariance.pop(k), slopes.pop(k)
        own = pivot.pop(k)
        del kept[k]
        slopes = [slope - dropped * shared / own for slope, shared in zip(slopes, pivot)]
        for row in covariance:
            share = row.pop(k) / own
            row[:] = [value - share * shared for value, shared in zip(row, pivot)]
    return dict(zip(kept, slopes))
