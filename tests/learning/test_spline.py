import pickle
import random
import re
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from math import inf, nextafter, sin
from statistics import median

import numpy as np
import pytest

from regtree import (
    RegressionTree,
    RegtreeError,
    compare,
    cross_validate,
    evaluate,
    from_json,
    steps,
    tune,
)
from regtree.arithmetic.solver import Lines
from tests.learning.curves import CURVES, against_the_truth, bench, evenly, sampled


def spline(xs, ys, weights=None, **parameters):
    return RegressionTree(leaf="spline", **parameters).fit({"x": list(xs)}, ys, weights)


def at(tree, xs):
    return tree.predict({"x": list(xs)})


def cuts(tree):
    return sorted(node.split.threshold for node in tree.model_.nodes if node.split)


def largest_miss(tree, xs, ys):
    return max(abs(got - y) for got, y in zip(at(tree, xs), ys))


def largest_jump(tree):
    return max(abs(a - b) for x in cuts(tree) for a, b in [at(tree, [nextafter(x, -inf), x])])


def three_lines(x):
    return 2 * x if x < 50 else 100 - (x - 50) / 2 if x < 120 else 65 + 3 * (x - 120)


def least_error(xs, ys, knots, weights=1.0):
    """By NumPy, on hinges rather than heights."""
    xs, roots = np.array(xs), np.sqrt(weights) * np.ones(len(xs))
    design = np.column_stack([xs**0, xs, *(np.maximum(xs - knot, 0) for knot in knots)])
    return np.linalg.lstsq(design * roots[:, None], ys * roots, rcond=None)[1][0]


@pytest.mark.parametrize("name", CURVES)
def test_the_tridiagonal_solution_is_that_of_least_squares(name):
    xs, ys = zip(*sorted(zip(*sampled(name))))
    rng = random.Random(name)
    weights, knots = [rng.uniform(0.1, 9) for _ in xs], [0.2, xs[90], 0.7]
    error = Lines(xs, ys, weights).error([xs[0], *knots, xs[-1]])
    assert error == pytest.approx(least_error(xs, ys, knots, weights), rel=1e-9)


@pytest.mark.parametrize("name", CURVES)
def test_two_knots_are_as_good_as_the_best_pair_on_a_grid(name):
    xs, ys = sampled(name, rows=80)
    grid = evenly(24, 0.1, 0.9)
    best = min(least_error(xs, ys, [a, b]) for a in grid for b in grid if a < b)
    assert evaluate(spline(xs, ys, max_leaf_nodes=3), {"x": xs}, ys).rss < 1.03 * best


@pytest.mark.parametrize(
    "xs", [range(200), range(3, 200, 7), [200 * x for x in sampled("sine")[0]]]
)
@pytest.mark.parametrize("limit", [{}, {"max_leaf_nodes": 8}, {"max_error": 0}])
def test_three_exact_lines_give_three_leaves(xs, limit):
    tree = spline(xs, list(map(three_lines, xs)), **limit)
    assert list(map(str, tree.rules())) == [
        "x < 50.0000 => 0 + 2 * x",
        "50.0000 <= x < 120.0000 => 100 - 0.5 * (x - 50)",
        "x >= 120.0000 => 65 + 3 * (x - 120)",
    ]
    assert at(tree, [-1000, 1120]) == [-2000, 3065]


@pytest.mark.parametrize("rows", [30, 100, 1000])
@pytest.mark.parametrize("seed", range(4))
def test_a_noisy_line_gives_one_leaf(rows, seed):
    rng, xs = random.Random(seed), evenly(rows, 0, 10)
    assert spline(xs, [2 * x + rng.gauss(0, 1) for x in xs]).n_leaves_ == 1


@pytest.mark.parametrize(
    ("temperatures", "most"),
    [(evenly(25), 0.5), (evenly(100), 0.35), (evenly(13) * 10, 0.8)],
    ids=["25", "100", "set points"],
)
def test_a_thermistor_is_followed_with_no_jump_or_reversal(temperatures, most):
    trees = [RegressionTree(leaf="spline").fit(*bench(temperatures, seed)) for seed in range(5)]
    errors, reversals = zip(*map(against_the_truth, trees))
    assert median(errors) < most
    assert not any(reversals)


@pytest.mark.parametrize("name", CURVES)
def test_the_printed_equations_are_those_that_run_and_they_meet(name):
    tree = spline(*sampled(name), max_leaf_nodes=7)
    assert (tree.n_leaves_, tree.depth_) == (7, 3)
    lines = [str(rule).split("=> ")[1] for rule in tree.rules()]

    def exactly(line, x):
        decimals = re.sub(r"[\d.]+(e-\d+)?", lambda number: f"Decimal('{number[0]}')", line)
        return eval(decimals, {"Decimal": Decimal, "x": Decimal(repr(x))})

    for cut, (left, right) in zip(cuts(tree), pairwise(lines)):
        assert exactly(left, cut) == exactly(right, cut)
        assert eval(right, {"x": cut + 1e-6}) == at(tree, [cut + 1e-6])[0]


def test_each_node_has_the_rows_and_the_error_of_its_own_line():
    xs, ys = sampled("sine")
    xs[:20] = [None] * 20
    weights = [1 + row % 3 for row in range(len(xs))]
    tree = spline(xs, ys, weights, max_leaf_nodes=6)
    for leaves in range(1, 7):
        smaller = tree.pruned(max_leaf_nodes=leaves)
        fits = [leaf.fit for leaf in smaller.model_.nodes if not leaf.children]
        assert sum(fit.rows for fit in fits) == len(xs)
        assert sum(fit.weight for fit in fits) == sum(weights)
        rss = evaluate(smaller, {"x": xs}, ys, weights).rss
        assert sum(fit.error for fit in fits) == pytest.approx(rss)
        assert leaves == 1 or largest_jump(smaller) < 1e-12


def test_a_sine_takes_ten_pieces_to_come_within_its_error():
    xs = evenly(315, 0, 3.14)
    ys = list(map(sin, xs))
    tree = spline(xs, ys, max_error=0.005)
    assert tree.n_leaves_ <= 10
    assert largest_miss(tree, xs, ys) <= 0.005
    measured = spline(xs, ys, max_error=0.02, pruning="cv")
    assert largest_miss(measured, xs, ys) <= 0.02
    assert measured.predict_interval([[1.0]])


@pytest.mark.parametrize(
    ("xs", "ys", "limits", "least"),
    [
        ([1, 2, 2, 2, 3], [0, 4, 4, 6, 0], {}, 1),
        ([5, 5], [0, 3], {}, 1.5),
        ([1, 2, 3, 4], [0, 5, 1, 9], {"monotonic_cst": [1]}, 2),
        (evenly(41, -1, 1), [x * x for x in evenly(41, -1, 1)], {"max_leaf_nodes": 2}, 1 / 8),
    ],
)
def test_an_error_out_of_reach_is_answered_with_the_least_possible(xs, ys, limits, least):
    with pytest.raises(RegtreeError, match="The least possible") as refusal:
        spline(xs, ys, max_error=0.01, **limits)
    said = float(re.search(r"possible is about ([\d.]+),", str(refusal.value))[1])
    assert least <= said <= 1.03 * least
    assert largest_miss(spline(xs, ys, max_error=said, **limits), xs, ys) <= said


def test_a_short_table_can_have_a_knot_on_every_row():
    xs, ys = sampled("ringing", rows=12)
    assert largest_miss(spline(xs, ys, max_error=1e-6), xs, ys) <= 1e-6
    assert spline(xs, ys, max_leaf_nodes=7).n_leaves_ == 7


def test_a_weight_counts_as_so_many_rows():
    xs = list(range(0, 200, 4))
    ys = list(map(three_lines, xs))
    tree = spline([*xs, 30, 90], [*ys, 500, -500], [1] * len(xs) + [1e-12] * 2, max_leaf_nodes=3)
    assert cuts(tree) == [50, 120]
    assert at(spline([0, 0, 1], [0, 4, 5], [3, 1, 1], max_leaf_nodes=1), [0]) == pytest.approx(
        [1], abs=0.3
    )


@pytest.mark.parametrize("name", ["sine", "logistic", "ringing", "step"])
@pytest.mark.parametrize("direction", [1, -1])
def test_a_monotone_spline_never_turns_back(name, direction):
    from sklearn.isotonic import isotonic_regression

    xs, ys = zip(*sorted(zip(*sampled(name, noise=0.1))))
    tree = spline(xs, ys, max_leaf_nodes=8, monotonic_cst={"x": direction})
    assert all(direction * (b - a) >= 0 for a, b in pairwise(at(tree, evenly(999, -1, 2))))
    least = sum((ys - isotonic_regression(ys, increasing=direction > 0)) ** 2)
    assert evaluate(tree, {"x": xs}, ys).rss < 1.2 * least


def test_a_date_is_counted_in_days_from_round_dates():
    days = [date(2024, 1, 10) + timedelta(day) for day in range(200)]
    tree = spline(days, list(map(three_lines, range(200))))
    assert [str(rule).split("=> ")[1] for rule in tree.rules()] == [
        "-18 + 2 * (x in days since 2024-01-01)",
        "100 - 0.5 * (x in days since 2024-02-29)",
        "65 + 3 * (x in days since 2024-05-09)",
    ]
    noisy = spline(days, sampled("root")[1], max_leaf_nodes=5, pruning=None)
    assert from_json(noisy.to_json()) == noisy
    assert spline(days, list(map(three_lines, range(200))), time="x").n_leaves_ == 3


def test_a_missing_value_counts_as_the_one_that_the_rules_name_and_moves_no_knot():
    xs = [*range(200), *[None] * 30]
    tree = spline(xs, [*map(three_lines, range(200)), *range(0, 3000, 100)])
    assert cuts(tree) == [50, 120]
    fill = float(tree.to_text().rpartition("x = ")[2])
    assert at(tree, [None]) == at(tree, [fill])


@pytest.mark.parametrize(
    "xs",
    [
        [1.7e9 + x for x in range(200)],
        [x * 1e-200 for x in range(200)],
        [x * 1e300 for x in range(-100, 100)],
    ],
)
@pytest.mark.parametrize("scale", [1e-60, 1e60])
def test_the_units_do_not_matter(xs, scale):
    ys = [scale * three_lines(x) for x in range(200)]
    if scale < 1 < 1e299 < xs[-1]:
        ys = [y * 1e60 for y in ys]  # or the slope would be under the least float
    tree = spline(xs, ys)
    assert tree.n_leaves_ == 3
    assert at(tree, xs) == pytest.approx(ys, abs=1e-5 * max(ys))


def test_readings_over_many_decades_get_narrow_pieces_where_they_need_them():
    ys = evenly(120, -6, 6)
    xs = [10**y for y in ys]
    assert largest_miss(spline(xs, ys, max_leaf_nodes=24), xs, ys) < 0.15


@pytest.mark.parametrize("seed", range(40))
def test_any_small_table_gives_a_spline_that_can_be_saved(seed):
    rng = random.Random(seed)
    values = [None, 0, 1, nextafter(1, 2), 2, 1e-30, -1e9, *(rng.random() for _ in range(5))]
    xs = [0.5, *rng.choices(values, k=rng.randrange(1, 25))]
    ys = [rng.choice([0, 1, rng.random()]) for _ in xs]
    weights = [10 ** rng.uniform(-9, 9) for _ in xs] if seed % 2 else None
    limit = rng.choice([None, 2, 30])
    tree = spline(xs, ys, weights, max_leaf_nodes=limit, monotonic_cst=[seed % 3 - 1])
    assert from_json(tree.to_json()) == tree == pickle.loads(pickle.dumps(tree))
    assert tree.root_.fit.rows == len(xs)


def test_the_order_of_rows_and_the_number_of_processes_do_not_matter():
    xs, ys = sampled("peak")
    assert spline(xs, ys) == spline(xs[::-1], ys[::-1], n_jobs=2)


def test_intervals_hold_on_new_rows():
    xs, ys = sampled("sine", rows=2400)
    intervals = spline(xs[:400], ys[:400]).predict_interval({"x": xs[400:]})
    assert 0.86 < np.mean([low <= y <= high for (low, high), y in zip(intervals, ys[400:])]) < 0.95


def test_the_tools_measure_the_spline_that_fit_gives():
    xs, ys = sampled("sine", rows=100)
    X, tree = {"x": xs}, RegressionTree(leaf="spline")
    for name, values, leaves in [
        ("max_leaf_nodes", [1, 3, 5], [1, 3, 5]),
        ("max_depth", [0, 1, 2], [1, 2, 4]),
        ("max_error", [0.1, 2], [3, 1]),
        ("ccp_alpha", [0.005, 1], [3, 1]),
    ]:
        trials = tune(tree, X, ys, {name: values}).trials
        assert [trial.leaves for trial in trials] == leaves
        for trial in trials:
            fitted = spline(xs, ys, **trial.parameters)
            assert trial.training_rmse == evaluate(fitted, X, ys).rmse
            assert trial.held_out_rmse == cross_validate(fitted, X, ys).rmse
    compared = compare(X, ys, tree.set_params(max_error=0.1)).trees["model tree"]
    assert at(compared, xs) == at(spline(xs, ys, max_error=0.1), xs)


def test_only_the_spline_on_all_the_rows_must_be_within_its_error():
    xs, ys = sampled("sine", rows=60)
    refusals = set()
    for pruning in None, "cv":
        with pytest.raises(RegtreeError) as refusal:
            spline(xs, ys, max_error=0.001, max_leaf_nodes=4, pruning=pruning)
        refusals.add(str(refusal.value))
    assert len(refusals) == 1


@pytest.mark.parametrize(
    ("X", "parameters", "message"),
    [
        ([[1, 2], [2, 3]], {}, 'leaf="linear"'),
        ([["a"], ["b"]], {}, 'leaf="linear"'),
        ([[1], [2]], {"min_samples_leaf": 2}, "no min_samples_leaf"),
        ([[1], [2]], {"multiway": True}, "no multiway"),
        ([[1], [2]], {"leaf": "linear", "max_error": 0}, 'needs leaf="spline"'),
        ([[-1e308], [1e308]], {"max_leaf_nodes": 1}, "Rescale"),
        ([[0], [1e-320]], {"max_leaf_nodes": 1}, "Rescale"),
    ],
)
def test_what_a_spline_cannot_do_is_refused(X, parameters, message):
    with pytest.raises(RegtreeError, match=message):
        RegressionTree(**{"leaf": "spline"} | parameters).fit(X, [1, 2])


def test_a_spline_has_no_steps():
    with pytest.raises(RegtreeError, match="no steps"):
        steps(RegressionTree(leaf="spline"), [[1], [2], [3]], [1, 2, 4])
