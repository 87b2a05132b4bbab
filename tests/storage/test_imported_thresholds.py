"""The thresholds of a tree from scikit-learn are printed short, and on the right side."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from regtree import from_sklearn
from tests.support import column, rule_lines


def imported(x, y):
    return from_sklearn(DecisionTreeRegressor().fit(column(x), y), ["x"])


def test_an_equal_value_goes_left_and_the_rules_and_diagrams_say_so():
    tree = imported([2, 3, 4], [0, 5, 9])
    assert rule_lines(tree) == [
        "x <= 2.5000 => 0.0000",
        "2.5000 < x <= 3.5000 => 5.0000",
        "x > 3.5000 => 9.0000",
    ]
    assert ">≤ 2.5<" in tree.to_svg()
    assert "x <= 2.5000" in str(tree.explain([1]))
    assert rule_lines(imported([-1, 1], [0, 5]))[0] == "x <= 0.0000 => 0.0000"


@pytest.mark.parametrize("unit", [1000, 100, 10, 1])
def test_the_printed_number_goes_where_the_rule_says(unit):
    for low in np.random.default_rng(0).integers(-99_999, 99_999, 60):
        tree = imported([low / unit, (low + 1) / unit], [0, 5])
        _, sign, number, *_ = rule_lines(tree)[0].split()
        assert float(number) == (2 * low + 1) / (2 * unit)
        assert tree.predict_one([float(number)]) == {"<=": 0, "<": 5}[sign]
