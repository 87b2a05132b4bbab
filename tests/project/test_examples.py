import sys

import pytest

from tests.support import PENGUINS, ROOT, outside, run


def example(name, *arguments):
    return run(sys.executable, "-S", "-m", f"examples.{name}", *arguments, cwd=ROOT)


@pytest.mark.parametrize(("name", "expected"), [
    ("ten_points", "3.5000 <= Feature0 < 6.5000 => 6.7500"), ("bike_sharing", "6730.0000  <- best"),
    ("chapter_9", "Generated data"), ("quadratic_leaves", "x < 1.9500 => 20.0000"),
])  # fmt: skip
def test_each_example_runs_with_nothing_installed(name, expected):
    assert expected in example(name)


def test_the_examples_take_the_original_files():
    assert "74 leaves, test RMSE 1495.6" in example("bike_sharing", outside("textbook/day.csv"))
    assert "merge: 281 nodes" in example("chapter_9", outside("textbook"))
    assert "344 rows" in example("ten_points", PENGUINS)
