"""The three classic presentations, with figures that were recomputed by brute force."""

import re

import pytest

from regtree import RegressionTree, evaluate, read_table, steps
from tests.support import TEN_X, TEN_Y, column, outside, rule_lines

BIKE_COLUMNS = ["season", "holiday", "weekday", "workingday", "weathersit"]


def candidate_scores(tree, X, y):
    """The last column of each table of candidates in the narration."""
    blocks = [
        re.findall(r"^    .* ([\d.]+)(?:  <- best)?$", block, re.M)
        for block in steps(tree, X, y).split("\n\n")
    ]
    return [list(map(float, block)) for block in blocks if block]


@pytest.mark.parametrize("y", [TEN_Y, column(TEN_Y)])
def test_ten_points_give_the_books_rules(y, capsys):
    RegressionTree(max_depth=1).fit(TEN_X, y).print_rules()
    assert capsys.readouterr().out == "Feature0 < 6.5000 => 6.2367\nFeature0 >= 6.5000 => 8.9125\n"
    assert rule_lines(RegressionTree(max_depth=2).fit(TEN_X, y)) == [
        "Feature0 < 3.5000 => 5.7233",
        "3.5000 <= Feature0 < 6.5000 => 6.7500",
        "6.5000 <= Feature0 < 8.5000 => 8.8000",
        "Feature0 >= 8.5000 => 9.0250",
    ]


def test_ten_points_give_the_error_of_every_cut():
    root, left, right = candidate_scores(RegressionTree(max_depth=2), TEN_X, TEN_Y)
    assert root == pytest.approx(
        [15.7231, 12.0834, 8.3656, 5.7755, 3.9113, 1.93, 8.0098, 11.7354, 15.7386], abs=1.1e-4
    )
    assert left == pytest.approx([1.3087, 0.7540, 0.2771, 0.4367, 1.0643], abs=1.1e-4)
    assert right == pytest.approx([0.0717, 0.0213, 0.0467], abs=1.1e-4)


def test_weighted_variance_by_bedrooms():
    prices = [1000 * price for price in (100, 120, 250, 80, 220, 170, 500, 75)]
    tree, X = (
        RegressionTree(multiway=True, max_depth=1, categorical=[0]),
        column([2, 2, 4, 1, 3, 1, 4, 2]),
    )
    assert candidate_scores(tree, X, prices) == [[pytest.approx(9_015_625_000)]]
    assert tree.fit(X, prices).root_.fit.error / 7 == 19_903_125_000


def test_weekday_is_the_root_of_the_nine_days():
    X = {"season": list("abbbbbcdd"), "weekday": list("ptrsqqspt"), "weather": list("zyxxzxxyx")}
    tree, y = (
        RegressionTree(multiway=True, max_depth=1),
        [79, 352, 421, 12, 162, 112, 161, 109, 165],
    )
    assert candidate_scores(tree, X, y) == [
        pytest.approx([16_429.11, 6_730.00, 20_013.50], abs=0.01)
    ]
    assert (tree.fit(X, y).root_.split.feature, tree.n_leaves_) == (1, 5)


def test_multiway_scores_numeric_cuts_by_sample_variance_too():
    scores = candidate_scores(
        RegressionTree(multiway=True, max_depth=1), column(range(4)), [1, 3, 7, 13]
    )
    assert scores == [pytest.approx([19, 10, 7], abs=1e-4)]


def test_bike_sharing_gives_its_scores_sizes_and_errors():
    table = read_table(
        outside("textbook/day.csv"), "cnt", features=BIKE_COLUMNS, categorical=BIKE_COLUMNS
    )
    (scores,) = candidate_scores(RegressionTree(multiway=True, max_depth=1), table.X, table.y)
    assert scores == pytest.approx(
        [2_460_732.43, 3_741_290.12, 3_759_494.19, 3_744_225.83, 3_387_461.65], abs=0.01
    )
    parts = ([i for i in range(731) if (i % 10 < 7) == side] for side in (True, False))
    training, test = ((table.X.subset(rows), [table.y[i] for i in rows]) for rows in parts)
    for least, leaves, rmse in (6, 74, 1495.6), (51, 29, 1455.6):
        tree = RegressionTree(multiway=True, min_samples_split=least).fit(*training)
        assert (tree.n_leaves_, evaluate(tree, *test).rmse) == (
            leaves,
            pytest.approx(rmse, abs=0.05),
        )


def book(name):
    table = read_table(outside(f"textbook/{name}.txt"))
    return table.X, table.y


def book_tree(name, min_gain, min_samples_leaf, **others):
    return RegressionTree(min_gain=min_gain, min_samples_leaf=min_samples_leaf, **others).fit(
        *book(name)
    )


def test_chapter_9_first_tree():
    root = book_tree("ex00", 1, 4).root_
    assert root.split.threshold == 0.498
    assert [(leaf.fit.rows, round(leaf.fit.value, 7)) for leaf in root.children] == [
        (84, -0.0446503),
        (116, 1.0180968),
    ]


@pytest.mark.parametrize(
    ("name", "limits", "nodes"),
    [("ex0", (1, 4), 9), ("ex2", (1, 4), 83), ("ex2", (10000, 4), 3), ("ex2", (0, 1), 399)],
)
def test_chapter_9_sizes(name, limits, nodes):
    assert book_tree(name, *limits).n_nodes_ == nodes


def test_chapter_9_pruning():
    tree, test = book_tree("ex2", 0, 1), book("ex2test")
    assert tree.pruned(*test, "merge").n_nodes_ == 281
    assert tree.pruned(*test).n_nodes_ == 3
    assert evaluate(tree.pruned(*test), *test).rss == pytest.approx(70_698.95, abs=0.005)


@pytest.mark.parametrize(
    ("name", "least", "cut", "lines"),
    [
        ("ex00", 4, 0.498, [0.0078, -0.222104, 1.218322, -0.273893]),
        ("exp2", 10, 0.2949, [3.468779, 1.185217, 0.001699, 11.964774]),
    ],
)
def test_chapter_9_model_trees(name, least, cut, lines):
    tree = book_tree(name, 1, least, leaf="ols")
    assert tree.root_.split.threshold == cut
    assert [
        v for rule in tree.rules() for v in (rule.intercept, rule.coefficients["Feature0"])
    ] == pytest.approx(lines, abs=1e-6)


@pytest.mark.parametrize(
    ("others", "nodes", "correlation", "rmse"),
    [
        ({}, 13, 0.964085, 12.8810),
        ({"leaf": "ols"}, 13, 0.976041, 10.4078),
        ({"leaf": "ols", "max_depth": 0}, 1, 0.943468, 15.9260),
    ],
)
def test_chapter_9_comparison(others, nodes, correlation, rmse):
    tree = book_tree("bikeSpeedVsIq_train", 1, 20, **others)
    errors = evaluate(tree, *book("bikeSpeedVsIq_test"))
    assert (tree.n_nodes_, round(errors.correlation, 6), round(errors.rmse, 4)) == (
        nodes,
        correlation,
        rmse,
    )
    assert nodes > 1 or rule_lines(tree) == ["always => 37.5892 + 6.189784 * Feature0"]
