"""Files of format version 3 keep their meaning. test_saving.py checks their predictions.

They were fitted to a generated daily table, and must never be written again.
"""

import json

import pytest

from regtree import load
from tests.support import ROOT

SAVED = ROOT / "tests" / "storage" / "saved"


@pytest.mark.parametrize("leaf", ["linear", "poisson", "spline"])
def test_intervals_are_kept(leaf):
    rows, pairs = zip(*json.loads((SAVED / f"intervals-3-{leaf}.json").read_text()))
    exposure = [1, 8, 3] if leaf == "poisson" else None
    found = load(SAVED / f"version-3-{leaf}.json").predict_interval(rows, exposure=exposure)
    assert found == list(map(tuple, pairs))


def test_the_time_and_a_date_in_an_equation_are_kept():
    tree = load(SAVED / "version-3-linear.json")
    assert (tree.model_.schema.time, tree.model_.held_out.dealing) == ("day", "time")
    assert "(day in days since 2021-01-01)" in tree.to_text()
