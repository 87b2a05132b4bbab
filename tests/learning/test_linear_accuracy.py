"""Linear leaves stay accurate on real tables."""

import pytest

from tests.benchmarks.ablation import rmse
from tests.benchmarks.accuracy import peers_in
from tests.support import outside

BOUNDS = {
    "suite/real_estate": 1.01,
    "suite/yacht": 0.8,
    "suite/bike_daily": 0.833,
    "more/servo": 0.92,
    "more/cpus": 0.96,
    "more/quakes": 0.91,
    "more/flights": 1.03,
}
"""The most RMSE that each table may have, over Cubist's."""


def against_cubist(table):
    path = outside(f"{table}.csv")
    theirs, _ = peers_in(path.parent)["cubist"][path.stem]
    return rmse(path) / theirs


@pytest.mark.parametrize("table", BOUNDS)
def test_the_error_is_within_its_bound(table):
    assert against_cubist(table) <= BOUNDS[table]
