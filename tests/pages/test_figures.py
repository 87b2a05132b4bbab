"""What a report says: that it is true, that it is plain, and that it obeys its options."""

import random
from datetime import date, timedelta
from pathlib import Path

import pytest

from regtree import RegressionTree, RegtreeError, cross_validate, evaluate
from tests.pages.browsing import cells, held, numbers, pairs
from tests.support import PENGUINS, column, grown


def steps(rng, rows):
    """Three plateaus on a slope, each with noise of its own size."""
    X = [[rng.randrange(3), rng.uniform(0, 1)] for _ in range(rows)]
    return X, [100 + 20 * x * x + 5 * z + rng.gauss(0, 3 + x) for x, z in X]


@pytest.mark.parametrize("leaf", ["mean", "median", "ols"])
def test_each_nodes_interval_and_error_hold_for_new_rows_of_that_node(leaf):
    rng = random.Random(0)
    tree = RegressionTree(leaf=leaf, max_leaf_nodes=3, pruning="cv").fit(*steps(rng, 900))
    model, (X, y) = tree.model_, steps(rng, 3000)
    passing = [{path.number for path in model.steps(row)} for row in X]
    nodes = held(tree.to_html())["contents"]["nodes"]
    assert len(nodes) >= 3
    for number, shown in enumerate(nodes):
        rows, targets = zip(*(pair for pair, way in zip(zip(X, y), passing) if number in way))
        own = list(map(model.nodes[number].fit.prediction.predict, rows))
        error = model.loss.typical(model.loss.total(targets, own) / len(rows))
        assert numbers(shown["error"]) == pytest.approx([error], rel=0.15)
        low, high = numbers(shown["interval"])
        if leaf == "ols":  # its interval is counted from the prediction
            targets = [target - value for target, value in zip(targets, own)]
        assert 0.84 < sum(low <= target <= high for target in targets) / len(rows) < 0.96


def test_the_interval_that_the_page_opens_on_holds_nine_penguins_in_ten(opened, tree, table):
    low, high = numbers(pairs(opened(tree.to_html()), "#node-facts")["90% interval"])
    assert 0.87 < sum(low <= mass <= high for mass in table.y) / len(table.y) < 0.95


def test_without_scripts_it_has_the_summary_the_rules_and_the_plots(opened, tree, table):
    html = tree.to_html(table, unit="g", labels={"body_mass_g": "mass"})
    page, scripted = opened(html, java_script_enabled=False), opened(html)
    error = f"{tree.held_out_.rmse:.0f} g"
    guess = f"{cross_validate(RegressionTree(max_depth=0), table.X, table.y).rmse:.0f} g"
    assert page.inner_text("#summary").startswith("This tree predicts mass")
    assert page.inner_text("#summary").endswith(
        f"from species and sex. On new rows it is typically off by {error}, "
        f"against {guess} for guessing the mean."
    )
    assert page.inner_text("body").count("root mean squared error") == 1
    assert page.locator("#pictures svg:visible").count() == 2
    assert page.is_hidden("#tree")
    for part in "#errors", "#leaves":
        assert page.is_visible(part)
        assert cells(page, part) == cells(scripted, part)
    assert len(cells(page, "#leaves")) == 1 + tree.n_leaves_


def test_without_scripts_a_huge_tree_has_its_largest_leaves_and_says_so(opened):
    xs = [*range(600), 599]
    page = opened(grown(xs, xs).to_html(), java_script_enabled=False)
    assert page.inner_text("#leaves caption") == "These are the 500 largest of 600 leaves."
    assert cells(page, "#leaves")[-1][-2:] == ["2", "Feature0 >= 598.5"]


def test_the_error_on_other_rows_is_called_neither_training_nor_held_out(opened):
    page = opened(grown([1, 2], [0, 4]).to_html((column([1, 2]), [1, 5])))
    _, given, training = cells(page, "#errors")
    assert (given[:2], training) == (["the given rows", "1"], ["its training rows", "0", "2"])


@pytest.mark.parametrize("leaf", ["mean", "median", "poisson", "ols", "linear"])
def test_the_training_rows_are_recognised(opened, table, leaf):
    tree = RegressionTree(leaf=leaf, max_depth=1).fit(table.X, table.y)
    page = opened(tree.to_html(table), java_script_enabled=False)
    _, (rows, error, _) = cells(page, "#errors")
    assert rows == "its training rows"
    assert numbers(error) == pytest.approx([evaluate(tree, table.X, table.y).error], rel=0.005)
    assert page.inner_text("#summary").endswith("on new rows, expect more.")


def test_it_says_which_days_the_error_is_for():
    X = [{"day": date(2024, 1, 1) + timedelta(day), "x": day % 7} for day in range(100)]
    y = [row["x"] for row in X]
    forward, at_random = (RegressionTree(time=time).fit(X, y).to_html() for time in ("auto", None))
    assert all(words in forward for words in ("On later rows", "time is day", "--time none"))
    assert "for days within the period" in at_random


def test_the_number_of_processes_is_not_shown():
    assert grown([1, 2], [1, 2], n_jobs=1).to_html() == grown([1, 2], [1, 2]).to_html()


def test_the_command_obeys_a_diagrams_options(opened, command):
    command(
        f"fit {PENGUINS} --target body_mass_g --max-depth 3 --increasing flipper_length_mm "
        "--unit g --digits 2 --label flipper_length_mm=Flipper --show-depth 1 --with-data -o a.html"
    )
    page = opened(Path("a.html").read_text("utf-8"))
    assert page.locator(".box").count() == 3
    assert pairs(page, "#node-facts")["prediction"] == "4,200 g"
    assert pairs(page, "#facts")["Never falls with"] == "Flipper"
    assert "flipper_length_mm" not in page.inner_text("body")
    assert "body_mass_g (g)" in page.inner_text("#pictures")
    command(f"fit {PENGUINS} --target body_mass_g --highlight 2 -o a.html")
    page = opened(Path("a.html").read_text("utf-8"))
    assert [row[2] for row in cells(page, "#path")[2:]] == ["Adelie", "female"]


def test_an_option_that_only_diagrams_have_is_refused_unless_one_is_drawn(command, tree):
    line = f"fit {PENGUINS} --max-depth 1 --palette grey -o a.html"
    assert "'palette'" in command(line, status=2).err
    command(f"{line} -o a.svg")
    with pytest.raises(RegtreeError, match="'font'"):
        tree.render("a.html", font="serif")


def test_digits_lengthen_predictions_and_not_errors_as_in_a_diagram():
    tree = grown([1, 2, 3], [0, 1, 3], max_depth=0)
    for text in tree.to_html(digits=6), tree.to_svg(digits=6):
        assert "1.33333" in text and "1.25" in text and "1.24722" not in text
