"""`from_sklearn`: a fitted scikit-learn tree as one of ours. scikit-learn is never imported.

It keeps its nodes in an array of records, in which children come after their parent.
"""

import sys
from array import array
from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import inf, isfinite, isnan, nextafter
from typing import Any

from ..errors import RegtreeError
from ..inputs.cells import distinct_cells, learnt_category
from ..inputs.frame import as_list, check_unique
from ..model.losses import AbsoluteError, Loss, PoissonDeviance, SquaredError
from ..model.nodes import Fit, Node, node_of
from ..model.predictions import Constant
from ..model.schema import Feature, Reading, Schema
from ..model.splits import Cut, Groups, Split
from ..model.tree import Tree

LOSSES: dict[str, Loss] = {
    "squared_error": SquaredError(),
    "friedman_mse": SquaredError(),
    "absolute_error": AbsoluteError(),
    "poisson": PoissonDeviance(),
}
"""The loss of each criterion. Its mean is a node's "impurity", or for Poisson twice that."""

FIELDS = """left_child right_child feature threshold impurity n_node_samples
weighted_n_node_samples missing_go_to_left""".split()
CATEGORY_FIELDS = ["left_cat_bitset", "split_kind"]
"""What a record holds, and what version 1.10 added. Any other field might send rows elsewhere."""

NO_CHILD = -1
BY_THRESHOLD, BY_BITSET, BY_HASH = range(3)

BLUR = 4 * sys.float_info.epsilon
"""The most that the few roundings of one row can move a sum, as a share of it."""

DOUBT = 0.01
"""An error is shown only if rounding cannot have moved it by more than this share."""

NOTHING = 1e-8
"""A squared error is as good as 0 at this share of a square: its root is a ten-thousandth."""

WIDEST_STEP, LEAST_STEP = 2.0**-23, 2.0**-149
"""From one 32-bit float to the next is at most this share of it or, near 0, this much."""

type Codes = dict[int, dict[int, float]]
"""For each categorical input: the code of each level, by scikit-learn's number for it."""


def imported(
    tree: Any,
    feature_names: Iterable[str] | None,
    target: str,
    columns: Iterable[int] | None,
    categories: Mapping[str, object],
) -> Tree:
    """Return the tree that predicts exactly as this `DecisionTreeRegressor` does."""
    check_regressor(tree)
    if feature_names is None:
        feature_names = getattr(tree, "feature_names_in_", None)
    names = [f"Feature{place}" for place in range(tree.n_features_in_)]
    if feature_names is not None:
        names = list(map(str, as_list(feature_names, "feature_names")))
        check_unique(names)
    places = list(range(len(names)) if columns is None else as_list(columns, "columns"))
    if len(places) != tree.n_features_in_ or not all(at in range(len(names)) for at in places):
        raise RegtreeError(
            f"The tree has {tree.n_features_in_} features, but feature_names has {len(names)}. "
            "Name each; or name all of the data's, and give the place of each feature in columns."
        )
    features, codes = list(map(Feature, names)), {}
    for column, labels in labels_of(tree, [names[at] for at in places], categories).items():
        place = places[column]
        features[place], floats = learnt_category(names[place], labels, Reading())
        if any(map(isnan, floats)):
            raise RegtreeError(
                f"scikit-learn took None or blank text in {names[place]!r} for a category, where "
                "regtree takes it for a missing value. Replace it with NaN, and fit again."
            )
        codes[column] = dict(enumerate(floats))
    records = tree.tree_.__getstate__()["nodes"]
    loss, fits = fits_of(tree, records)
    splits = splits_of(records, places, codes)
    nodes: dict[int, Node] = {}
    for index in reversed(range(len(records))):
        children = [nodes.pop(child) for child in children_of(records[index])]
        nodes[index] = node_of(fits[index], splits.get(index), children)
    return Tree(nodes[0], Schema(tuple(features), str(target), feature_names is not None), loss)


def check_regressor(tree: Any) -> None:
    """Refuse all but one fitted tree with one numeric target, and a structure that is known."""
    kind = type(tree).__name__
    if hasattr(tree, "predict_proba"):
        raise RegtreeError(f"{kind} is a classifier. Give a tree that predicts a number.")
    if not hasattr(tree, "splitter"):
        raise RegtreeError(
            f"from_sklearn takes one DecisionTreeRegressor, not {kind}. Of a forest, give "
            "model.estimators_[0]; of gradient boosting, model.estimators_[0, 0]; of a search, "
            "model.best_estimator_; of a pipeline, model[-1], which takes the transformed rows."
        )
    if not hasattr(tree, "tree_"):
        raise RegtreeError(f"This {kind} is not fitted yet. Call its fit(X, y) first.")
    if tree.n_outputs_ > 1:
        raise RegtreeError(f"This tree has {tree.n_outputs_} targets. Fit a tree for each.")
    fields = set(tree.tree_.__getstate__()["nodes"].dtype.names)
    if fields not in ({*FIELDS}, {*FIELDS, *CATEGORY_FIELDS}) or tree.tree_.value[0].size != 1:
        raise unknown("nodes")


def unknown(part: str) -> RegtreeError:
    """Return the error for a structure that might not mean what it seems to."""
    return RegtreeError(
        f"This tree has {part} of a kind that regtree does not know, so it might not predict the "
        "same. regtree knows the trees of scikit-learn 1.3 to 1.10."
    )


def children_of(record: Any) -> list[int]:
    """Return where a node's children are in the array."""
    return [] if record["left_child"] == NO_CHILD else [record["left_child"], record["right_child"]]


# Splits


def labels_of(tree: Any, names: list[str], given: Mapping[str, object]) -> dict[int, list[Any]]:
    """Return the labels of each categorical input, in the order that numbers them: sorted."""
    counts = getattr(tree.tree_, "_n_categories", [])
    columns = [column for column, count in enumerate(counts) if count >= 0]
    if encoder := getattr(tree, "_categorical_encoder", None):
        return {at: list(each[: counts[at]]) for at, each in zip(columns, encoder.categories_)}
    labels: dict[int, list[Any]] = {}
    for column in columns:  # only the ensemble has the encoder
        name = names[column]
        cells: list[Any] = distinct_cells(as_list(given.get(name, []), "categories"))
        if len(cells) != counts[column]:
            raise RegtreeError(
                f"A member of an ensemble does not keep the {counts[column]} labels of {name!r}. "
                f"Give them, or the training column, as categories={{{name!r}: labels}}."
            )
        labels[column] = sorted(cells)
    return labels


def splits_of(records: Any, places: list[int], codes: Codes) -> dict[int, Split]:
    """Return the split of each branch. Groups hold only the levels that can come that far."""
    splits: dict[int, Split] = {}
    arriving = {0: codes}
    for index, record in enumerate(records):
        levels, children = arriving.pop(index), children_of(record)
        if not children:
            continue
        arriving |= dict.fromkeys(children, levels)
        column, threshold = int(record["feature"]), float(record["threshold"])
        kind = record["split_kind"] if "split_kind" in records.dtype.names else BY_THRESHOLD
        missing = 0 if record["missing_go_to_left"] else 1
        sizes = records["n_node_samples"][children]
        # Whether training saw missing values is not recorded. If not, they take the larger child.
        learnt = bool(sizes[missing] < max(sizes))
        if kind == BY_THRESHOLD and column not in codes and threshold > -inf:
            first = first_to_go_right(threshold)
            splits[index] = Cut(places[column], first, missing, learnt or first == inf)
        elif kind in (BY_BITSET, BY_HASH) and column in codes:
            sides: list[dict[int, float]] = [{}, {}]
            for number, code in levels[column].items():
                is_left = goes_left(number, kind, record["left_cat_bitset"].tolist())
                sides[0 if is_left else 1][number] = code
            arriving |= {child: levels | {column: side} for child, side in zip(children, sides)}
            groups = tuple(frozenset(side.values()) for side in sides)
            other = missing  # scikit-learn takes a new label for a missing one
            splits[index] = Groups(places[column], groups, other, missing, learnt or not all(sides))
        else:
            raise unknown("a split")
    return splits


def goes_left(number: int, kind: int, words: list[int]) -> bool:
    """Tell whether a level goes left: by its bit or, in a random tree, by a hash of it and a seed.

    >>> [goes_left(number, BY_BITSET, [0b101]) for number in range(3)]
    [True, False, True]
    """
    if kind == BY_BITSET:
        word, bit = divmod(number, 32)
        return words[word] >> bit & 1 == 1
    mixed = words[0] ^ number
    for shift, factor in (16, 0x7FEB352D), (15, 0x846CA68B), (16, 1):
        mixed = (mixed ^ mixed >> shift) * factor % 2**32
    return mixed % 2 == 1


def first_to_go_right(threshold: float) -> float:
    """Return the least number that scikit-learn sends right of a threshold.

    It rounds a value to 32 bits, and sends it left if it is then at most the threshold. Rounding
    keeps the order, so bisection finds the one place where the side changes.

    >>> first_to_go_right(2.5)
    2.50000011920929
    """
    if threshold == inf:
        return inf
    reach = max(abs(threshold) * WIDEST_STEP, LEAST_STEP)
    left, right = threshold - reach, threshold + reach
    while nextafter(left, inf) < right:
        middle = (left + right) / 2
        if array("f", [middle])[0] <= threshold:  # the value in 32 bits
            left = middle
        else:
            right = middle
    return right


# Errors


def fits_of(tree: Any, records: Any) -> tuple[Loss, list[Fit]]:
    """Return the loss, and what each node predicts.

    If the errors are not those of the predictions, then like nodes that are made by hand they get
    no rows, and so show no error. They keep their impurities, which give the importances.
    """
    loss = LOSSES.get(tree.criterion, SquaredError())
    fits = []
    for record, value in zip(records, tree.tree_.value.ravel().tolist()):
        rows, weight = int(record["n_node_samples"]), float(record["weighted_n_node_samples"])
        fit = Fit(Constant(value), value, rows, weight, float(record["impurity"]) * weight)
        if loss.is_for_counts:
            fit = replace(fit, error=2 * fit.error, events=value * weight)
        fits.append(fit)
    if loss.is_for_counts and not all(fit.value > 0 and isfinite(fit.error) for fit in fits):
        loss, true_fits = SquaredError(), None  # under a rate of 0, an event's deviance is infinite
        fits = [replace(fit, events=None) for fit in fits]
    elif loss == AbsoluteError():  # no sum would show whether a constraint has moved a median
        is_free = getattr(tree, "monotonic_cst", None) is None or not any(tree.monotonic_cst)
        true_fits = fits if is_free else None
    else:
        true_fits = remeasured(fits, records, loss) if tree.criterion in LOSSES else None
    kept = true_fits or [replace(fit, rows=0) for fit in fits]
    return loss, [replace(fit, error=fit.error if 0 < fit.error < inf else 0.0) for fit in kept]


def remeasured(fits: list[Fit], records: Any, loss: Loss) -> list[Fit] | None:
    """Return the fits with errors that are summed from the leaves up, or None if those are wrong.

    Where nodes predict their means, a branch's error is that of its children plus that of the
    steps to them. It does not add up so if a constraint or a booster has replaced the means.

    scikit-learn takes a squared error from its parent's sum of squared targets. So large targets
    blur it, and one huge target blurs the nodes beside it, though not those below them.
    """
    power = 1 if loss.is_for_counts else 2
    parents = {child: fit for fit, record in zip(fits, records) for child in children_of(record)}
    spread = max(fit.value for fit in fits) - min(fit.value for fit in fits)
    true_fits = list(fits)
    for index, fit in reversed(list(enumerate(fits))):
        parent = parents.get(index, fit)
        total = abs(parent.error) + parent.weight * abs(parent.value) ** power
        blur = total * parent.rows * BLUR
        below = [true_fits[child] for child in children_of(records[index])]
        if below:
            values, weights = [each.value for each in below], [each.weight for each in below]
            error = sum(each.error for each in below) + loss.total(values, [fit.value] * 2, weights)
            is_true = abs(error - fit.error) <= 2 * blur
        else:
            # An error that is lost in the blur counts as 0, if it is nothing beside the leaf's
            # value and beside the differences between leaves.
            error = fit.error if fit.error > blur and fit.rows > 1 else 0.0
            size = min(abs(fit.value) or inf, spread)
            most_blur = DOUBT * error or NOTHING * fit.weight * size**power
            is_true = fit.rows == 1 or blur <= most_blur
        if not is_true:
            return None
        true_fits[index] = replace(fit, error=error)
    return true_fits
