"""Linear leaves stay accurate on real tables, and would not without any one of their heuristics."""

import pytest

from tests.benchmarks.ablation import WITHOUT, rmse
from tests.benchmarks.accuracy import peers_in
from tests.support import outside

BOUNDS = {
    "suite/real_estate": 0.985,
    "suite/yacht": 0.8,
    "suite/bike_daily": 0.833,
    "more/servo": 0.92,
    "more/cpus": 0.96,
    "more/quakes": 0.903,
    "more/flights": 1.03,
}
"""The most RMSE that each table may have, over Cubist's."""

WITNESSES = {
    "the parent's equation": "suite/real_estate",
    "the choice of strength": "more/servo",
    "freedom by effect": "suite/yacht",
    "the overall variance": "more/quakes",
    "slopes in a cut's score": "more/cpus",
    "the best steps": "more/cpus",
    "closing in on a cut": "suite/yacht",
    "the clamp": "suite/bike_daily",
}


def against_cubist(table):
    path = outside(f"{table}.csv")
    theirs, _ = peers_in(path.parent)["cubist"][path.stem]
    return rmse(path) / theirs


@pytest.mark.parametrize("table", BOUNDS)
def test_the_error_is_within_its_bound(table):
    assert against_cubist(table) <= BOUNDS[table]


@pytest.mark.parametrize("heuristic", WITHOUT)
def test_a_bound_is_broken_without_each_heuristic(heuristic):
    table = WITNESSES[heuristic]
    with WITHOUT[heuristic]:
        assert against_cubist(table) > BOUNDS[table]
