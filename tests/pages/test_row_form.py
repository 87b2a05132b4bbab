"""The form for one row: it reads what is typed rightly, and answers as the library does."""

import random
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from regtree import RegressionTree, read_table
from tests.pages.browsing import answer_for, cells, numbers, pairs
from tests.support import column, mixed_table


@pytest.mark.parametrize(
    "kind",
    [
        {"max_depth": 5},
        {"multiway": True, "max_depth": 3},
        {"leaf": "ols", "max_depth": 1},
        {"leaf": "linear", "max_depth": 2},
        {"leaf": "quantile", "quantile": 0.8, "max_depth": 3},
        {"leaf": "poisson", "max_depth": 3},
    ],
    ids=str,
)
def test_the_form_agrees_with_the_library(opened, kind):
    X, y = mixed_table(5)
    y = [max(round(value) - 10, 0) for value in y]
    tree = RegressionTree(categorical=["code"], **kind).fit(X[:110], y[:110])
    tree = tree.calibrated(X[110:], y[110:])
    page = opened(tree.to_html(digits=12))
    for row in [*X[:4], X[4] | {"kind": "new", "code": 99}, dict.fromkeys(X[0])]:
        answer, expected = answer_for(page, row), tree.explain(row)
        assert numbers(answer["prediction"]) == pytest.approx([expected.prediction])
        [interval] = tree.predict_interval([row])
        assert numbers(answer["90% interval"]) == pytest.approx(interval)
        assert cells(page, "#path")[-1][0] == str(expected.node)
        assert page.inner_text("#node-name") == f"Node {expected.node}"


def test_an_equations_interval_takes_in_common_targets_and_stops_at_zero(opened):
    rng = random.Random(0)
    xs = [rng.uniform(0, 10) for _ in range(300)]
    y = [max(round(x / 2 + rng.gauss(0, 1)), 0) for x in xs]
    tree = RegressionTree(leaf="ols", max_depth=1, pruning="cv").fit(column(xs), y)
    page, ends = opened(tree.to_html(digits=12)), set()
    for x in range(11):
        [interval] = tree.predict_interval([[x]])
        assert numbers(answer_for(page, {"Feature0": x})["90% interval"]) == pytest.approx(interval)
        ends.update(interval)
    assert {0, 2, 3} <= ends


def test_an_equation_in_a_date_is_evaluated_with_the_unit_and_four_digits(opened):
    days = [date(2024, 1, 1) + timedelta(day) for day in range(40)]
    tree = RegressionTree(leaf="ols", max_depth=0).fit(
        {"day": days}, [-d * 100.3 for d in range(40)]
    )
    assert answer_for(opened(tree.to_html(unit="$")), {"day": days[20]})["prediction"] == "-$2,006"


@pytest.mark.parametrize(
    ("written", "hint", "taken", "refused"),
    [
        (
            ["10", "20"],
            "a number, such as 15",
            {"16.5": 16.5, " −1e2": -100},
            ["16,5", "1,500", "50%"],
        ),
        (["10%", "30%"], "a percentage, such as 20%", {"50%": 0.5, "0.7 %": 0.007}, ["50", "0.5"]),
        (["1,5", "3,5"], "a number, such as 2,5", {"16,5": 16.5, "1.234,5": 1234.5}, ["1.500"]),
        (
            ["$1,000.5", "$2,000.5"],
            "a number in $, such as 1500.5",
            {"$1,200": 1200},
            ["16,5", "€5"],
        ),
        (
            ["2 days", "4 days"],
            "a number in day, such as 3",
            {"5 days": 5, "5": 5},
            ["5 h", "1e999"],
        ),
        (["1:00:00", "3:00:00"], "a number in seconds, such as 7200", {"90": 90}, ["1:30"]),
        (
            ["2024-01-01", "2024-01-03"],
            "a date, such as 2024-01-02",
            {},
            ["1/2/2024", "2024-02-30"],
        ),
    ],
    ids=["plain", "percent", "comma", "money", "unit", "duration", "date"],
)
def test_a_field_takes_a_value_as_the_file_meant_it_or_refuses_it_by_name(
    opened, file, written, hint, taken, refused
):
    table = read_table(file(f"dose\ty\n{written[0]}\t1\n{written[1]}\t2"))
    page = opened(RegressionTree(max_depth=1).fit(table.X, table.y).to_html())
    assert page.inner_text("#fields small") == hint
    assert answer_for(page, {"dose": hint.split("such as ")[1]})["prediction"] == "2"
    for typed, value in taken.items():
        answer_for(page, {"dose": typed})
        assert float(cells(page, "#path")[-1][2]) == value
    for typed in refused:
        page.fill("#fields input", typed)
        expect(page.locator("#row-problem")).to_have_text(f"dose must be {hint}, not “{typed}”.")
        assert page.is_hidden("#answer")


def test_the_wheel_changes_no_number(opened):
    page = opened(RegressionTree(max_depth=1).fit({"x": [100, 300]}, [1, 2]).to_html())
    page.fill("#fields input", "200")
    page.hover("#fields input")
    page.mouse.wheel(0, 100)
    page.press("#fields input", "ArrowUp")
    assert page.input_value("#fields input") == "200"


def test_a_highlighted_row_is_filled_in_and_followed(opened):
    X, y = mixed_table(5)
    tree = RegressionTree(categorical=["code"], max_depth=7).fit(X, y)
    for row in X[0], X[1] | {"kind": "new", "size": None}:
        page, [node] = opened(tree.to_html(highlight=row)), tree.apply([row])
        assert pairs(page, "#answer-facts")["node"] == str(node)
        assert page.get_attribute("[aria-selected]", "id") == f"node-{node}"


def test_long_names_and_levels_still_differ_in_boxes_and_lists(opened):
    names = [f"customer_lifetime_value_{year}_adjusted_for_inflation" for year in (2023, 2024)]
    levels = [f"Residential_Low_{kind}_with_a_garden_and_a_view" for kind in ("Density", "Rise")]
    X = [dict(zip([*names, "zone"], (i % 2, i // 2 % 2, levels[i // 4]))) for i in range(8)]
    page = opened(RegressionTree(pruning=None).fit(X, range(8)).to_html(max_depth=None))
    for parts in "#fields option", ".box":
        assert page.locator(parts, has_text="Dens").count() == 1
        assert page.locator(parts, has_text="Rise").count() == 1
    assert page.locator(".box", has_text="2023").count() == 8
    assert page.locator(".box", has_text="2024").count() == 4
    assert page.evaluate("""[...document.querySelectorAll(".box span")]
        .every(line => line.scrollWidth <= line.clientWidth)""")
    assert answer_for(page, X[7])["prediction"] == "7"
