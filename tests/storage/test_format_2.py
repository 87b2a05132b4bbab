"""Files of format version 2 keep their meaning. test_saving.py checks their predictions.

They were fitted to a generated table of cars, and must never be written again.
"""

import json

import pytest

from regtree import RegtreeError, evaluate, from_json, load, read_table
from tests.support import ROOT

SAVED = ROOT / "tests" / "storage" / "saved"
MEASURES = {"mean": "RMSE", "median": "MAE", "quantile": "pinball loss", "poisson": "deviance"}
CAR = {"power": 190, "size": "L", "built": "1955-03-15", "load": 2.5}


def saved(leaf):
    return load(SAVED / f"version-2-{leaf}.json")


@pytest.mark.parametrize("leaf", MEASURES)
def test_the_leaf_and_its_loss_are_kept(leaf):
    tree = saved(leaf)
    exposure = [1] if leaf == "poisson" else None
    assert tree.leaf == leaf
    assert evaluate(tree, [CAR], [1], exposure=exposure).measure == MEASURES[leaf]
    assert from_json(tree.to_json()) == tree


def test_a_quantile_is_kept_in_its_loss():
    tree = saved("quantile")
    assert evaluate(tree, [CAR], [tree.predict_one(CAR) + 1]).error == pytest.approx(0.9)


@pytest.mark.parametrize("leaf", ["mean", "poisson"])
def test_held_out_errors_and_intervals_are_kept(leaf):
    cases = json.loads((SAVED / f"intervals-2-{leaf}.json").read_text())
    tree = saved(leaf)
    assert tree.predict_interval([row for row, _ in cases]) == [tuple(pair) for _, pair in cases]
    assert tree.held_out_.rows == 240
    assert tree.n_leaves_ in [size.leaves for size in tree.cv_table_]


def test_a_tree_that_was_not_validated_has_no_intervals():
    with pytest.raises(RegtreeError, match="calibrated"):
        saved("median").predict_interval([CAR])


def test_orders_and_constraints_are_kept():
    tree = saved("mean")
    assert (tree.ordered, tree.monotonic_cst) == ({"size": ["S", "M", "L"]}, {"power": 1})
    assert [feature.name for feature in tree.model_.features if feature.ordered] == ["size"]


def test_a_file_is_read_as_the_training_file_was(file):
    path = file(
        "power;size;built;load;weight;years;claims;price\n"
        "190 bhp;L;15-Mar-55;1.250;3;0,5;1;50\n"
        "ask;S;15-Mar-90;-999;1;2;0;20\n"
    )
    table = read_table(path, like=saved("mean"))
    assert [(row["power"], row["built"].year, row["load"]) for row in table.X] == [
        (190, 1955, 1250),
        (None, 1990, None),
    ]
    assert (table.y, table.weights) == ([50, 20], [3, 1])
    counts = read_table(path, like=saved("poisson"))
    assert (counts.y, counts.exposure) == ([1, 0], [0.5, 2])


def test_a_poisson_node_keeps_its_events_and_its_exposure():
    root = saved("poisson").root_
    assert root.fit.value == pytest.approx(root.fit.events / root.fit.weight)
    assert root.fit.events == sum(child.fit.events for child in root.children)
