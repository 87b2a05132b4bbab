"""Diagrams, as SVG and through Graphviz."""

import random
import re
import sys
from itertools import combinations
from xml.etree import ElementTree

import pytest

from regtree import Branch, Cut, Fit, Leaf, RegressionTree, RegtreeError, from_nodes, read_table
from regtree.outputs.canvas import PALETTES, ink_on
from regtree.outputs.diagram.layout import Layout, diagram_of
from tests.outputs.reading_svg import SVG, of_class, points, texts
from tests.support import (
    AWKWARD_NAMES,
    KINDS,
    PENGUINS,
    TEN_X,
    TEN_Y,
    column,
    grown,
    outside,
    program,
    random_tree,
    run,
)


def built_in(tree, **options):
    return tree.to_svg(**options)


def through_dot(tree, **options):
    return run(program("dot"), "-Tsvg", input=tree.to_dot(**options))


both_writers = pytest.mark.parametrize("draw", [built_in, through_dot])


@both_writers
@pytest.mark.parametrize("name", [*AWKWARD_NAMES, "]]>", "<b>x</b>"])
def test_names_and_titles_are_drawn_as_typed(draw, name):
    tree = RegressionTree(max_depth=1).fit({name: [1, 2]}, [0, 5])
    assert texts(draw(tree, title=name, font=name)).count(name) == 2
    assert name in texts(draw(grown([name, "z"], [0, 5])))
    line = RegressionTree(leaf="ols").fit({name: [1, 2]}, [0, 5])
    assert f"+ 5 × {name}" in texts(draw(line))


@both_writers
def test_control_characters_and_endless_names_still_draw(draw):
    assert "a\\x00\\x1bb" in texts(
        draw(RegressionTree(max_depth=1).fit({"a\0\x1bb": [1, 2]}, [0, 5]))
    )
    assert (
        "".join(texts(draw(RegressionTree(max_depth=1).fit({"q" * 20_000: [1, 2]}, [0, 5])))).count(
            "q"
        )
        == 20_000
    )


@both_writers
def test_every_edge_says_which_rows_take_it(draw):
    assert {"≤ 2", "≥ 3", "or missing", "4 rows, 67%", "2 rows, 33%"} <= set(
        texts(draw(grown([1, 2, 3, 4, None, None], [0, 0, 8, 8, 0, 0])))
    )
    assert {"not missing", "missing"} <= set(texts(draw(grown([7, None], [1, 9]))))
    assert {"n0", "and 15 more"} <= set(
        texts(draw(grown([f"n{i}" for i in range(30)], [9] + [0] * 29)))
    )


@both_writers
def test_what_is_hidden_is_said(draw):
    tree = grown(range(200), range(200))
    assert texts(draw(tree, max_depth=1)).count("100 leaves hidden") == 2
    hidden = [int(text.split()[0]) for text in texts(draw(tree)) if "leaves hidden" in text]
    assert len(hidden) >= 8 and f"{sum(hidden)} of 200 leaves are hidden." in texts(draw(tree))
    assert sum(hidden) + texts(draw(tree)).count("1 row, <1%") == 200
    assert "The highlighted row is predicted as 77." in texts(draw(tree, highlight=[77]))
    assert texts(draw(tree, highlight=[77])).count("77") == 1


@pytest.mark.parametrize("seed", range(2 * len(KINDS)))
@pytest.mark.parametrize("direction", ["top-down", "left-right"])
def test_nothing_overlaps(seed, direction):
    tree, X, y = random_tree(seed)
    root = ElementTree.fromstring(
        tree.to_svg(
            direction=direction,
            align_leaves=seed >= len(KINDS),
            max_depth=None,
            data=(X, y) if seed % 3 else None,
            highlight=X[0],
        )
    )
    groups = [
        group
        for group in root.iter(SVG + "g")
        if group.get("class", "").startswith(("node", "condition"))
    ]
    boxes = [
        [float(group[0].get(key)) for key in ("x", "y", "width", "height")] for group in groups
    ]
    assert len(boxes) == 2 * tree.n_nodes_ - 1
    for (x, y, w, h), (a, b, c, d) in combinations(boxes, 2):
        assert x + w <= a or a + c <= x or y + h <= b or b + d <= y
    assert all(
        x >= -0.1 and x + w < float(root.get("width")) and y + h < float(root.get("height"))
        for x, y, w, h in boxes
    )


def test_an_edge_is_as_wide_as_its_share_and_only_the_rows_path_is_highlighted():
    edges = ElementTree.fromstring(grown(range(10), [0] * 9 + [5]).to_svg(highlight=[9])).findall(
        ".//*[@class='edge']"
    )
    assert [(edge.get("stroke-width"), edge.get("stroke")) for edge in edges] == [
        ("14.7", "#cccccc"),
        ("2.7", "#f0a56e"),
    ]


@pytest.mark.parametrize("palette", PALETTES.values())
def test_text_keeps_its_contrast_and_the_scale_darkens_steadily(palette):
    def luminance(code):
        channels = [int(code[i : i + 2], 16) / 255 for i in (1, 3, 5)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    fills = [palette.at(step / 100) for step in range(101)]
    assert fills == sorted(fills, key=luminance, reverse=True)
    for fill in fills:
        dark, light = sorted(map(luminance, (fill, ink_on(fill))))
        assert light / dark >= 4.5


def test_rows_are_drawn_only_when_given_and_the_size_is_bounded():
    rng = random.Random(0)
    X = column(rng.random() for _ in range(30_000))
    y = [x + rng.random() for (x,) in X]
    tree = RegressionTree(max_depth=3).fit(X[:999], y[:999])
    assert "dots" not in tree.to_svg()
    picture = tree.to_svg(data=(X, y))
    counts = [len(points(dots)) for dots in of_class(picture, "dots") if dots.get("d")]
    assert len(counts) == 7 and all(300 < count <= 400 for count in counts)
    assert len(picture) < 84_000


def test_the_branches_that_remove_most_error_are_opened_and_not_those_with_most_rows():
    y = [x % 7 / 100 for x in range(500)] + [1000 * x for x in range(1, 7)]
    shown = [texts(leaf)[0] for leaf in of_class(grown(range(506), y).to_svg(), "leaf")]
    assert {"1,000", "2,000", "3,000", "4,000", "5,000", "6,000"} <= set(shown)


@pytest.mark.parametrize(
    ("name", "leaf"),
    [
        ("more/ames", "mean"),
        ("more/hitters", "mean"),
        ("more/loans", "mean"),
        ("suite/bike_daily", "linear"),
    ],
)
def test_real_tables_can_be_read_at_the_width_of_a_page(name, leaf):
    table = read_table(outside(f"{name}.csv"))
    for depth in 3, 6:
        tree = RegressionTree(leaf=leaf, max_depth=depth).fit(table.X, table.y)
        for data in None, (table.X, table.y):
            root = ElementTree.fromstring(tree.to_svg(data=data))
            layout = Layout(diagram_of(tree.model_, {"data": data}))
            ends = len(of_class(root, "leaf") + of_class(root, "hidden"))
            assert min(tree.n_leaves_, 8 if leaf == "mean" else 6) <= ends <= 32
            assert layout.width <= 1050 and layout.height <= 1470
            assert max(len(texts(edge)) for edge in of_class(root, "condition")) <= 5
            assert depth > 3 or leaf == "linear" or not of_class(root, "hidden")


@both_writers
def test_long_lists_show_a_few_and_a_count_and_have_the_rest_in_a_tooltip(draw):
    levels = [f"level {i:02}" for i in range(59)] + ['z\\N "&lt;"']
    picture = draw(grown(levels, [0] * 30 + [9] * 30))
    assert len([text for text in texts(picture) if re.fullmatch(r"and 2\d more", text)]) == 2
    root = ElementTree.fromstring(picture)
    tips = [title.text for title in root.iter(SVG + "title")]
    tips += [link.get("{http://www.w3.org/1999/xlink}title") for link in root.iter(SVG + "a")]
    assert all(level in " ".join(tips).replace("\n", " ") for level in levels)

    rng = random.Random(0)
    X = [[rng.random() for _ in range(30)] for _ in range(90)]
    picture = draw(RegressionTree(leaf="ols", max_depth=0).fit(X, list(map(sum, X))))
    assert "and 25 more terms" in texts(picture)
    assert "+ 1 × Feature29" in picture


def test_an_edge_lists_no_level_that_never_came_that_way():
    X = {"size": [1, 1, 1, 1, 9, 9], "area": ["a", "a", "a", "b", "dear", "dear"]}
    picture = RegressionTree(pruning=None).fit(X, [1, 1, 1, 2, 90, 90]).to_svg()
    edges = [texts(edge) for edge in of_class(picture, "condition")]
    assert edges == [["≤ 4"], ["≥ 5"], ["not in b"], ["b"]]


@both_writers
def test_an_error_is_called_training_or_held_out(draw):
    tree = RegressionTree(max_depth=1).fit(column([1, 2, 3, 4]), [0, 2, 10, 12])
    assert "RMSE 1" in texts(draw(tree))
    assert "RMSE is training error" in draw(tree) and "±" not in draw(tree)
    calibrated = tree.calibrated(column([1, 2, 3, 4]), [-2, 4, 8, 14])
    assert texts(draw(calibrated)).count("RMSE 3") >= 2
    assert any(text.startswith("RMSE is held-out error") for text in texts(draw(calibrated)))
    assert "MAE is training error" in draw(grown([1, 2], [0, 5], leaf="median"))


@both_writers
def test_a_tree_made_by_hand_has_no_rows_share_or_error(draw):
    tree = from_nodes(Branch(Fit.of(3), Cut(0, 2.5), (Leaf(Fit.of(1)), Leaf(Fit.of(9)))), ["x"])
    assert not re.search("row|%|RMSE", " ".join(texts(draw(tree))))


@both_writers
def test_with_weights_a_share_is_of_the_weight(draw):
    tree = RegressionTree(max_depth=1).fit([[1], [2]], [0, 5], [1.5, 0.5])
    shown = texts(draw(tree, data=([[1], [2]], [0, 5], [1.5, 0.5])))
    assert {"1 row, 75% of weight", "An edge is as wide as its share of the weight."} <= set(shown)


def test_node_numbers_are_those_of_apply():
    tree = RegressionTree(max_depth=2).fit(TEN_X, TEN_Y)
    numbers = [texts(leaf)[-1] for leaf in of_class(tree.to_svg(), "leaf")]
    assert numbers == [f"#{number}" for number in sorted(set(tree.apply(TEN_X)))]


@both_writers
def test_numbers_are_readable_and_take_digits_and_a_unit(draw):
    tree = grown([1e6, 3e6], [-181_234.5, 6.0123e9])
    assert {"-181,200", "6.012B", "≥ 2,000,000"} <= set(texts(draw(tree)))
    assert {"-$180,000", "$6B", "≥ 2,000,000"} <= set(texts(draw(tree, digits=2, unit="$")))
    assert "-181,234.5 kg" in texts(draw(tree, digits=7, unit="kg"))
    assert {"1B", "1,000,000,001"} <= set(texts(draw(grown([1, 2], [1e9, 1e9 + 1]))))


@pytest.mark.parametrize("writer", ["to_svg", "to_dot", "to_mermaid"])
def test_the_grey_palette_has_no_colour(writer):
    tree, X, y = random_tree(1)
    text = getattr(tree, writer)(palette="grey", data=(X, y), highlight=X[0])
    assert {len(set(parts)) for parts in re.findall(r"#(\w\w)(\w\w)(\w\w)\b", text)} == {1}


def test_aligned_leaves_stand_in_a_row():
    tree = grown(range(5), [0, 1, 10, 100, 1000])
    for is_aligned, rows in (False, 4), (True, 1):
        leaves = of_class(tree.to_svg(align_leaves=is_aligned), "leaf")
        assert len({leaf[0].get("y") for leaf in leaves}) == rows
        drawn = ElementTree.fromstring(through_dot(tree, align_leaves=is_aligned))
        sizes = [text for text in drawn.iter(SVG + "text") if text.text == "1 row, 20%"]
        assert len({text.get("y") for text in sizes}) == rows


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"palette": "gray"}, "Did you mean 'grey'"),
        ({"direction": "up"}, "no direction 'up'"),
        ({"digits": 0}, "digits must be"),
        ({"max_depth": -1}, "max_depth must be"),
        ({"units": "g"}, "Did you mean 'unit'"),
        ({"data": [1]}, "data must be"),
        ({"show": ["row"]}, "Did you mean 'rows'"),
        ({"show": 3}, "show must list"),
        ({"labels": {"Feature": "x"}}, "Did you mean 'Feature0'"),
        ({"labels": ["x"]}, "labels must give"),
        ({"width": 7}, "in millimetres"),
        ({"width": "85mm"}, "width must be"),
        ({"width": 85, "slide": True}, "no printed width"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(RegtreeError, match=message):
        grown([1, 2], [0, 5]).to_svg(**options)


def test_a_notebook_shows_a_fitted_tree():
    assert "≥ 2" in texts(grown([1, 2], [0, 5])._repr_svg_())
    assert RegressionTree()._repr_svg_() is None


def test_without_the_extras_svg_works_and_the_others_say_what_to_install(tmp_path, monkeypatch):
    tree = grown([1, 2], [0, 5])
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    monkeypatch.setitem(sys.modules, "graphviz", None)
    with pytest.raises(RegtreeError, match="pip install vl-convert-python"):
        tree.render(tmp_path / "tree.png")
    with pytest.raises(RegtreeError, match="pip install graphviz"):
        tree.to_graphviz()
    tree.render(tmp_path / "tree.svg")
    assert [path.name for path in tmp_path.iterdir()] == ["tree.svg"]


@both_writers
def test_a_root_with_many_levels_shows_the_commonest_and_counts_the_rest(draw):
    numbers = [number for number in range(40) for _ in range(number + 1)]
    tree = grown([f"shop {number}" for number in numbers], numbers, multiway=True)
    shown = texts(draw(tree, highlight=["shop 0"]))
    shops = {text for text in shown if text.startswith("shop")}
    assert shops == {f"shop {number}" for number in (0, *range(29, 40))}
    assert "28 rarer levels not drawn" in shown
    assert any("28 of 40 leaves are hidden." in text for text in shown)
    assert float(ElementTree.fromstring(tree.to_svg()).get("width")) <= 1050 + 12
    assert len(of_class(tree.to_svg(max_depth=1), "leaf")) == 40


@pytest.mark.parametrize("depth", [0, 3, None])
def test_a_slide_is_16_by_9_and_holds_only_what_can_be_read(depth):
    table = read_table(PENGUINS, "body_mass_g")
    tree = RegressionTree(max_depth=depth, pruning=None).fit(table.X, table.y)
    for data, widest in (None, 1260), (table, 1550):
        root = ElementTree.fromstring(tree.to_svg(slide=True, data=data, title="Penguins"))
        width, height = float(root.get("width")), float(root.get("height"))
        assert width / height == pytest.approx(16 / 9, rel=0.001)
        assert width <= widest
