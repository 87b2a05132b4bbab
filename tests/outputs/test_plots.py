"""Whole plots, the plots in a diagram's boxes, and the files that they are saved in."""

import random
import struct
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import regtree
from regtree import RegressionTree, RegtreeError, plot_fit, plot_partition, plot_residuals
from regtree.inputs.roles import scoring_data
from regtree.model.paths import Place
from regtree.outputs.canvas import Svg
from regtree.outputs.diagram.node_plots import NodePlots, Plot
from regtree.outputs.lettering import abbreviated
from regtree.outputs.plots.figure import LABEL_WIDTH
from regtree.outputs.plots.plots import shares_plot
from regtree.outputs.plots.scales import axis_over
from tests.outputs.reading_svg import SVG, of_class, points, texts
from tests.support import (
    AWKWARD_NAMES,
    KINDS,
    PENGUINS,
    TEN_X,
    TEN_Y,
    column,
    grown,
    program,
    random_tree,
    run,
)
from tests.support import regtree as command


@pytest.mark.parametrize("seed", range(len(KINDS)))
def test_every_plot_is_well_formed(seed):
    tree, X, y = random_tree(seed, names=AWKWARD_NAMES[2:])
    for name in tree.feature_names_in_:
        both = plot_fit([tree, tree.pruned(max_leaf_nodes=2)], X, y, name)
        assert f"y against {name}" in texts(both)
        assert name in texts(plot_partition(tree, X, y, [name]))
        assert f"Residuals against {name}" in texts(plot_residuals(tree, X, y, name))
    assert set(tree.feature_names_in_) <= set(texts(regtree.plot_importances(tree)))
    assert "actual y" in texts(regtree.plot_predictions(tree, X, y))


@pytest.mark.parametrize("seed", range(len(KINDS)))
def test_each_node_has_a_plot_of_its_own_even_if_no_row_reaches_it(seed):
    tree, X, y = random_tree(seed)
    plots = NodePlots(tree.model_, scoring_data(tree.model_, X[:9], y[:9]))
    for number in range(tree.n_nodes_):
        assert len(texts(plots.svg(number))) > 2
    assert "nan" not in tree.to_svg(data=(X[:1], y[:1]), max_depth=None)


def test_the_fit_plot_steps_at_the_thresholds_and_the_pruning_plot_marks_the_choice():
    tree = RegressionTree(max_depth=2).fit(TEN_X, TEN_Y)
    xs, ys = zip(*points(*of_class(plot_fit(tree, TEN_X, TEN_Y), "fit")))
    assert (len(set(xs)), len(set(ys))) == (5, 4)
    tree = RegressionTree().fit(TEN_X, TEN_Y)
    assert f"chosen: {tree.n_leaves_}" in texts(regtree.plot_pruning(tree))


def test_with_several_features_the_line_follows_the_rows_that_are_there():
    # Within a kind y falls with x, and across the kinds it rises.
    X = [[x, x // 50] for x in range(100)]
    y = [500 * kind - x for x, kind in X]
    picture = plot_fit(RegressionTree(leaf="ols", max_depth=0).fit(X, y), X, y, 0)
    line = points(*of_class(picture, "fit"))
    assert line[-1][1] < line[0][1] - 200
    assert len(of_class(picture, "dots")) == 2


def test_a_boolean_gets_a_level_dash_for_no_and_for_yes():
    X, y = {"is_new": [False, True] * 4}, [0, 5] * 4
    tree = RegressionTree(max_depth=1).fit(X, y)
    for picture in plot_fit(tree, X, y), plot_residuals(tree, X, range(8)):
        heights = [height for _, height in points(*of_class(picture, "fit"))]
        assert len(heights) == 4 and heights[0] == heights[1] != heights[2] == heights[3]


def test_the_size_of_a_plot_is_bounded():
    rng = random.Random(0)
    X = [[rng.random(), rng.random()] for _ in range(30_000)]
    y = list(map(sum, X))
    tree = RegressionTree(max_depth=3).fit(X[:999], y[:999])
    assert len(plot_fit(tree, X, y)) < 50_000
    assert len(plot_partition(tree, X, y)) < 105_000
    for plot in plot_fit, plot_partition, plot_residuals, regtree.plot_predictions:
        assert "of the 30,000 rows" in plot(tree, X, y)
        assert "sample" not in plot(tree, X[:999], y[:999])
    assert "a sample of at most 400 rows" in tree.to_svg(data=(X, y))
    plots = NodePlots(tree.model_, scoring_data(tree.model_, X, y))
    assert {"a sample of 400 rows", "y"} <= set(texts(plots.svg(0)))


@pytest.mark.parametrize("wild", ["x", "y"])
def test_an_outlier_is_marked_and_squeezes_nothing(wild):
    x, y = list(range(1000)), list(range(1000))
    tree = grown(x, y, max_depth=1)
    {"x": x, "y": y}[wild][501] = 1e9
    for picture in tree.to_svg(data=(column(x), y)), plot_fit(tree, column(x), y):
        xs, ys = zip(*points(of_class(picture, "dots")[0]))
        assert min(len(set(xs)), len(set(ys))) > 50
        assert len(points(of_class(picture, "beyond")[0])) == 1
        assert "A triangle marks rows beyond the scale." in texts(picture)
    assert "triangle" not in plot_fit(tree, column(range(9)), range(9))


def test_an_outliers_leaf_has_its_own_scale():
    y = [1, 2, 3, 4, 5, 6, 7e6]
    picture = grown(range(7), y).to_svg(data=(column(range(7)), y))
    leaves = of_class(picture, "leaf")
    assert "7M" in texts(leaves[-1])[4:] and "7M" not in texts(leaves[0])
    assert all(points(*of_class(leaf, "fit")) for leaf in leaves)


def test_a_linear_leaf_is_plotted_against_its_one_regressor_or_says_what_else():
    X = {"age": list(range(20)), "size": [i * i % 7 for i in range(20)]}
    y = [100 - 3 * age for age in X["age"]]
    one = {"age": X["age"]}
    picture = RegressionTree(leaf="ols", max_depth=0).fit(one, y).to_svg(data=(one, y))
    line = points(*of_class(picture, "fit"))
    assert line[-1][1] > line[0][1] and "age" in texts(picture)
    y = [value + size for value, size in zip(y, X["size"])]
    picture = RegressionTree(leaf="ols", max_depth=0).fit(X, y).to_svg(data=(X, y))
    assert "predicted" in texts(picture)


@pytest.mark.parametrize(
    "levels",
    [
        [f"Store number {i} of the northern retail division" for i in range(10)],
        [f"{first}京市朝阳区建国门外大街第{first}号楼" for first in "一二三四五六七八九十东西"],
        [f"district {i}" for i in range(50)],
    ],
)
def test_every_level_has_a_label_of_its_own(levels):
    X, y = {"place": levels, "other": levels}, range(len(levels))
    tree = RegressionTree(max_depth=1).fit(X, y)
    short = abbreviated(sorted(levels), LABEL_WIDTH)
    assert len(set(short)) == len(levels) and min(map(len, short)) > 6
    assert set(short) <= set(texts(plot_fit(tree, X, y)))
    assert all(texts(plot_partition(tree, X, y)).count(label) == 2 for label in short)


@given(st.lists(st.text("ab1 _…区", max_size=30), unique=True), st.integers(10, 150))
def test_shortened_names_always_differ(names, width):
    assert len(set(abbreviated(names, width))) == len(names)


def test_a_long_name_keeps_both_its_ends():
    name = "x_" + "coordinate" * 9 + "_end"
    shown = texts(regtree.plot_importances(RegressionTree().fit({name: [1, 2]}, [0, 5])))
    assert any(text.startswith("x_coordinate") and text.endswith("ordinate_end") for text in shown)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=2))
def test_any_axis_has_ticks(values):
    assert axis_over(values).ticks(3)


def test_ticks_are_readable():
    assert [text for _, text in axis_over([0, 6e9]).ticks(4)] == ["0", "2B", "4B", "6B"]
    assert [text for _, text in axis_over([1950, 2000]).ticks(2)] == ["1950", "2000"]


def test_regions_have_the_labels_and_the_colours_of_the_leaves():
    table = regtree.read_table(PENGUINS, "body_mass_g", features=["species", "flipper_length_mm"])
    tree = RegressionTree(max_leaf_nodes=5).fit(table.X, table.y)
    leaves = {
        (texts(leaf)[0], texts(leaf)[-1], leaf[0].get("fill"))
        for leaf in of_class(tree.to_svg(), "leaf")
    }
    picture = plot_partition(tree, table.X, table.y)
    regions = {
        (*region.find(SVG + "title").text.split("\n"), region.get("fill"))
        for region in of_class(picture, "region")
    }
    assert regions == leaves
    assert {text for leaf in leaves for text in leaf[:2]} <= set(texts(picture))


def test_where_other_features_count_a_region_has_the_mean_prediction_of_its_rows():
    X = {"a": [0, 0, 0, 1], "b": [0, 0, 0, 0], "c": [0, 0, 1, 0]}
    tree = RegressionTree(pruning=None).fit(X, [0, 0, 9, 100])
    assert {"3", "#2, #3", "100", "#4"} <= set(texts(plot_partition(tree, X, [0] * 4, ["a", "b"])))
    weighted = plot_partition(tree, X, [0] * 4, ["a", "b"], sample_weight=[1, 1, 2, 1])
    assert "4.5" in texts(weighted)


def test_png_and_pdf_are_the_svg_with_its_plots_and_its_chinese(tmp_path):
    X = {"面積": [1, 2, 3, 4]}
    data = X, [0, 0, 5, 5]
    tree = RegressionTree(max_depth=1).fit(*data)
    tree.render(tmp_path / "tree.png", data=data)
    tree.render(tmp_path / "tree.PDF", data=data)
    size = struct.unpack(">II", (tmp_path / "tree.png").read_bytes()[16:24])
    root = ElementTree.fromstring(tree.to_svg(data=data))
    assert size == pytest.approx([2 * float(root.get(key)) for key in ("width", "height")], abs=1)
    text = run(program("pdftotext"), tmp_path / "tree.PDF", "-")
    assert "面積" in text and "Each plot has y going up" in text


def test_a_plot_is_saved_in_the_format_of_its_name(tmp_path):
    picture = plot_fit(grown([1, 2], [0, 5]), [[1], [2]], [0, 5])
    for name, start in ("p.png", b"\x89PNG"), ("p.pdf", b"%PDF"), ("p.SVG", b"<svg"):
        picture.save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    with pytest.raises(RegtreeError, match=r"\.svg, \.png or \.pdf"):
        picture.save(tmp_path / "p.jpg")
    with pytest.raises(RegtreeError, match="too large for PNG"):
        Svg('<svg width="90000" height="90000"/>').save(tmp_path / "huge.png")


def test_the_command_takes_every_format_and_control(tmp_path):
    words = "--target body_mass_g --max-depth 2 --plot fit f.png --plot partition p.pdf -o t.mmd"
    words += " -o t.svg --digits 2 --unit g --palette grey --align-leaves --plot residuals r.svg"
    words += " --width 85 --show prediction,rows --label sex=Sex"
    assert command("fit", PENGUINS, *words.split(), cwd=tmp_path).returncode == 0
    assert (tmp_path / "f.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "p.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "t.mmd").read_text().startswith("flowchart TB")
    picture = (tmp_path / "t.svg").read_text()
    assert {"4,200 g", "Sex"} <= set(texts(picture))
    assert 'width="85mm"' in picture and "RMSE" not in picture
    assert "mean residual" in texts((tmp_path / "r.svg").read_text())


def test_rare_events_are_drawn_as_the_rates_of_pools_of_rows():
    X = {"age": [row // 20 for row in range(400)], "kind": ["a", "b"] * 200}
    claims = [int(row % 20 < (2 if row < 200 else 8)) for row in range(400)]
    years = [2.0] * 400
    tree = RegressionTree(leaf="poisson", max_depth=1).fit(X, claims, exposure=years)
    data = X, claims, None, years
    plots = NodePlots(tree.model_, scoring_data(tree.model_, *data))
    root = Place(tree.root_)
    assert [rate for _, rate in Plot(plots, root).dots] == pytest.approx([0.05, 0.05, 0.2, 0.2])
    assert Plot(plots, root.children[1]).dots == [(0, pytest.approx(0.2))]
    assert plots.shared.high < 0.3
    assert "many similar rows" in " ".join(texts(tree.to_svg(data=data)))
    for picture in (
        regtree.plot_predictions(tree, X, claims, exposure=years),
        plot_fit(tree, X, claims, "kind", exposure=years),
    ):
        assert len(points(*of_class(picture, "dots"))) == 2


def test_the_pruning_plot_spreads_out_errors_that_differ_little():
    rng = random.Random(0)
    X = column(rng.random() for _ in range(2000))
    y = [(x > 0.5) + rng.gauss(0, 2) for (x,) in X]
    _, training = of_class(regtree.plot_pruning(RegressionTree().fit(X, y)), "fit")
    heights = [height for _, height in points(training)]
    assert max(heights) - min(heights) > 150


def ticks_up(picture):
    """The numbers along the upright axis."""
    labels = ElementTree.fromstring(picture).iter(SVG + "text")
    return [float(label.text) for label in labels if label.get("text-anchor") == "end"]


def test_the_pruning_plot_is_in_the_typical_measure():
    picture = regtree.plot_pruning(RegressionTree().fit(column(range(100)), range(100)))
    assert "RMSE" in texts(picture)
    assert 25 <= max(ticks_up(picture)) <= 35  # one leaf has an RMSE of 29, and so an MSE of 833


@pytest.mark.parametrize("rows_off", [2, 10, 100])
def test_a_degree_off_in_a_range_of_120_fills_the_residual_plot(rows_off):
    rng = random.Random(0)
    X = column(range(300))
    true = [0.4 * x - 20 for (x,) in X]
    tree = RegressionTree(leaf="ols", max_depth=0).fit(X, true)
    y = [value + rng.gauss(0, 0.01) + (row < rows_off) for row, value in enumerate(true)]
    y[200] += 500  # one wild reading
    picture = plot_residuals(tree, X, y)
    heights = [height for _, height in points(*of_class(picture, "dots"))]
    assert min(heights[rows_off:]) - max(heights[:rows_off]) > 250
    assert max(ticks_up(picture)) == 1
    assert len(points(*of_class(picture, "beyond"))) == 1
    assert "The largest residual is 500." in texts(picture)


def test_residuals_go_against_time_or_else_the_most_important_feature():
    X = {"day": [1, 2, 3, 4], "size": [1, 9, 1, 9]}
    tree = RegressionTree(max_depth=1).fit(X, [0, 5, 0, 5])
    model = tree.model_
    for time, across in (None, "size"), ("day", "day"), ("not a feature", "size"):
        tree.model_ = replace(model, schema=replace(model.schema, time=time))
        assert f"Residuals against {across}" in texts(plot_residuals(tree, X, [0, 5, 0, 5]))


def test_residuals_go_against_a_time_that_is_no_feature(command, file, tmp_path):
    rows = [f"{2000 + year}-01-01,{year % 2},{min(year, 1)},{year}" for year in range(12)]
    path = file("\n".join(["day,odd,w,y", *rows]))
    command(f"fit {path} --time day --ignore day --weights w --max-depth 0 --plot residuals r.svg")
    picture = (tmp_path / "r.svg").read_text()
    assert {"Residuals against day", "2010-01-01"} <= set(texts(picture))
    dots = sorted(points(*of_class(picture, "dots")))
    assert len(dots) == 11 and dots == sorted(dots, key=lambda dot: -dot[1])  # they rise
    with pytest.raises(regtree.RegtreeError, match="but time has 1"):
        plot_residuals(grown([1, 2], [0, 5]), [[1], [2]], [0, 5], time=[1])


def test_the_residuals_of_rare_events_are_those_of_rates():
    X, claims = column(range(400)), [int(row % 20 == 0) for row in range(400)]
    tree = RegressionTree(leaf="poisson", max_depth=0).fit(X, claims, exposure=[1.0] * 400)
    picture = plot_residuals(tree, X, claims, exposure=[2.0] * 400)
    assert -0.03 <= min(ticks_up(picture)) <= -0.02  # the rate is 0.025, and 0.05 is predicted


def test_the_dots_of_resamples_are_on_the_scale_of_their_bar():
    picture = shares_plot(["a", "b"], [0.2, 0.8], [(0.1, 0.6), (0.9, 0.4)])
    bars = list(ElementTree.fromstring(picture).iter(SVG + "rect"))[1:]
    left, unit = float(bars[0].get("x")), float(bars[0].get("width")) / 0.2
    ends = [(x - left) / unit for dots in of_class(picture, "dots") for x, _ in points(dots)]
    assert ends == pytest.approx([0.1, 0.6, 0.9, 0.4], abs=0.002)
    assert {"10% to 60%", "40% to 90%"} <= set(texts(picture))


@pytest.mark.parametrize("width", [70, 100, 130])
def test_shortened_names_keep_what_tells_them_apart(width):
    names = ["Residential_Low_Density", "Residential_Low_Rise"]
    names += ["customer_lifetime_value_2023", "customer_lifetime_value_2024"]
    endings = [name[-2:] for name in abbreviated(names, width)]
    assert endings == ["ty", "se", "23", "24"]
