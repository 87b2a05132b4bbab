import random
import sys
from itertools import combinations
from xml.etree import ElementTree

import pytest

import regtree
from regtree import RegressionTree, RegtreeError
from regtree.outputs.pictures.svg import colour, ink_on
from tests.support import AWKWARD_NAMES, TEN_X, TEN_Y, column, grown, program, random_tree, run

SVG = "{http://www.w3.org/2000/svg}"
ELEMENTS = {
    SVG + name for name in ("svg", "g", "rect", "path", "text", "circle", "polygon", "title")
}


def texts(svg):
    root = ElementTree.fromstring(svg)
    assert {element.tag for element in root.iter()} <= ELEMENTS
    return [(text.text or "").strip(" \xa0") for text in root.iter(SVG + "text")]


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
        "".join(texts(draw(RegressionTree(max_depth=1).fit({"x" * 20_000: [1, 2]}, [0, 5])))).count(
            "x"
        )
        == 20_000
    )


@both_writers
def test_every_edge_says_which_rows_take_it(draw):
    assert {"< 2.5", "≥ 2.5", "or missing", "4 rows", "2 rows"} <= set(
        texts(draw(grown([1, 2, 3, 4, None, None], [0, 0, 8, 8, 0, 0])))
    )
    assert {"not missing", "missing"} <= set(texts(draw(grown([7, None], [1, 9]))))
    assert {"n0", "any other level"} <= set(
        texts(draw(grown([f"n{i}" for i in range(30)], [9] + [0] * 29)))
    )


@both_writers
def test_what_is_hidden_is_said(draw):
    tree = grown(range(200), range(200))
    assert texts(draw(tree, max_depth=1)).count("100 leaves hidden") == 2
    assert sum("leaves hidden" in text for text in texts(draw(tree))) == 32
    assert "The highlighted row is predicted as 77." in texts(draw(tree, highlight=[77]))
    assert texts(draw(tree, highlight=[77])).count("77") == 1


@pytest.mark.parametrize("seed", range(16))
@pytest.mark.parametrize("direction", ["top-down", "left-right"])
def test_nothing_overlaps(seed, direction):
    tree, X, y = random_tree(seed)
    root = ElementTree.fromstring(
        tree.to_svg(
            direction=direction, max_depth=None, data=(X, y) if seed % 3 else None, highlight=X[0]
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
        ("14.7", "#c5ced8"),
        ("2.7", "#f0a56e"),
    ]


def test_text_keeps_its_contrast_and_the_scale_darkens_steadily():
    def luminance(code):
        channels = [int(code[i : i + 2], 16) / 255 for i in (1, 3, 5)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    fills = [colour(step / 100) for step in range(101)]
    assert fills == sorted(fills, key=luminance, reverse=True)
    for fill in fills:
        dark, light = sorted(map(luminance, (fill, ink_on(fill))))
        assert light / dark >= 4.5


def test_rows_are_drawn_only_when_given_and_the_size_is_bounded():
    rng = random.Random(0)
    X = column(rng.random() for _ in range(100_000))
    y = [x + rng.random() for (x,) in X]
    tree = RegressionTree(max_depth=3).fit(X[:999], y[:999])
    assert "dots" not in tree.to_svg()
    assert tree.to_svg(data=(X, y)).count('class="dots"') == 7
    assert len(tree.to_svg(data=(X, y))) < 84_000
    assert len(regtree.plot_fit(tree, X, y)) < 84_000


@pytest.mark.parametrize("seed", range(8))
def test_every_plot_is_well_formed(seed):
    tree, X, y = random_tree(seed, names=AWKWARD_NAMES[2:])
    for name in tree.feature_names_in_:
        assert f"y against {name}" in texts(
            regtree.plot_fit([tree, tree.pruned(max_leaf_nodes=2)], X, y, name)
        )
        assert any(
            text.startswith(name) for text in texts(regtree.plot_partition(tree, X, y, [name]))
        )
    assert set(tree.feature_names_in_) <= set(texts(regtree.plot_importances(tree)))
    assert "actual y" in texts(regtree.plot_predictions(tree, X, y))
    assert "█" in "".join(texts(through_dot(tree, data=(X, y))))


def test_the_fit_plot_steps_at_the_thresholds_and_the_pruning_plot_marks_the_choice():
    tree = RegressionTree(max_depth=2).fit(TEN_X, TEN_Y)
    curve = (
        ElementTree.fromstring(regtree.plot_fit(tree, TEN_X, TEN_Y))
        .find(".//*[@stroke-linejoin]")
        .get("d")
    )
    xs, ys = zip(*(point.split() for point in curve[1:].split("L")))
    assert (len(set(xs)), len(set(ys))) == (5, 4)
    tree = RegressionTree().fit(TEN_X, TEN_Y)
    assert f"chosen: {tree.n_leaves_}" in texts(regtree.plot_pruning(tree))


def test_a_notebook_shows_a_fitted_tree():
    assert "≥ 1.5" in texts(grown([1, 2], [0, 5])._repr_svg_())
    assert RegressionTree()._repr_svg_() is None


def test_png_and_pdf_go_through_graphviz(tmp_path):
    program("dot")
    for name, start in ("tree.png", b"\x89PNG"), ("tree.PDF", b"%PDF"):
        grown([1, 2], [0, 5]).render(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)


def test_without_graphviz_svg_works_and_png_says_what_to_install(tmp_path, monkeypatch):
    tree = grown([1, 2], [0, 5])
    monkeypatch.setenv("PATH", "")
    with pytest.raises(RegtreeError, match="apt install graphviz"):
        tree.render(tmp_path / "tree.png")
    monkeypatch.setitem(sys.modules, "graphviz", None)
    with pytest.raises(RegtreeError, match="pip install graphviz"):
        tree.to_graphviz()
    tree.render(tmp_path / "tree.svg")
    assert [path.name for path in tmp_path.iterdir()] == ["tree.svg"]
