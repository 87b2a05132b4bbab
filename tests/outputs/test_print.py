"""Figures for paper and slides: their size, what they show, and that their words are true."""

import random
import re
import struct
import sys
from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

import pytest

from regtree import RegressionTree, RegtreeError, from_json, read_table
from tests.outputs.reading_svg import SVG, of_class, texts
from tests.support import KINDS, NAN, PENGUINS, column, grown, outside, program, random_tree, run


@cache
def ames(**parameters):
    table = read_table(outside("more/ames.csv"))
    return RegressionTree(**parameters).fit(table.X, table.y)


def least_points(picture):
    """The printed size of the smallest text."""
    root = ElementTree.fromstring(picture)
    millimetres = float(root.get("width").removesuffix("mm"))
    scale = millimetres / 25.4 * 72 / float(root.get("viewBox").split()[2])
    return scale * min(float(text.get("font-size")) for text in root.iter(SVG + "text"))


def edges(picture):
    return [" ".join(texts(edge)) for edge in of_class(picture, "condition")]


@pytest.mark.parametrize(("leaves", "width"), [(8, 180), (4, 85)])
@pytest.mark.parametrize("unit", ["", "$"])
def test_a_small_tree_is_printed_whole_at_7_points(leaves, width, unit):
    picture = ames(max_leaf_nodes=leaves).to_svg(width=width, unit=unit)
    assert len(of_class(picture, "leaf")) == leaves
    assert f'width="{width}mm"' in picture and least_points(picture) >= 7


@pytest.mark.parametrize("seed", range(len(KINDS)))
@pytest.mark.parametrize("width", [85, 120, 180])
def test_any_tree_is_drawn_with_less_and_not_smaller(seed, width):
    tree, X, y = random_tree(seed)
    for options in {}, {"align_leaves": True}, {"data": (X, y)}:
        assert 7 <= least_points(tree.to_svg(width=width, **options)) <= 9.2


def test_pdf_and_png_have_the_printed_width_and_all_their_text_inside(tmp_path):
    tree = ames(max_leaf_nodes=4)
    tree.render(
        tmp_path / "t.pdf", width=85, title="What a house sells for in Ames, Iowa, by its garage"
    )
    page = run(program("pdftotext"), "-bbox", tmp_path / "t.pdf", "-")
    width = float(re.search(r'page width="(\S+)"', page)[1])
    assert width == pytest.approx(85 / 25.4 * 72, abs=0.01)
    assert all(0 < float(x) < width for x in re.findall(r'xM\w+="(\S+)"', page))
    tree.render(tmp_path / "t.png", width=85)
    pixels, _ = struct.unpack(">II", (tmp_path / "t.png").read_bytes()[16:24])
    assert pixels == pytest.approx(85 / 25.4 * 600, abs=1)


def test_graphviz_keeps_to_the_width():
    drawn = run(program("dot"), "-Tsvg", input=ames(max_leaf_nodes=8).to_dot(width=85))
    assert float(ElementTree.fromstring(drawn).get("width").removesuffix("pt")) <= 241


@pytest.mark.parametrize("parameters", [{"max_leaf_nodes": 8}, {"max_depth": 6}])
def test_a_slide_is_filled(parameters):
    picture = ames(**parameters).to_svg(slide=True, unit="$")
    boxes = [node[0] for node in of_class(picture, "node")]
    left = min(float(box.get("x")) for box in boxes)
    right = max(float(box.get("x")) + float(box.get("width")) for box in boxes)
    assert right - left > 0.85 * float(ElementTree.fromstring(picture).get("width"))


def test_a_shortened_list_names_the_commonest_and_the_key_has_them_all():
    shops = [f"shop_{number:02}" for number in range(40) for _ in range(number + 1)]
    tree = grown(shops, [int(shop[-1]) % 2 for shop in shops])
    assert [edge[:16] for edge in edges(tree.to_svg())] == ["shop_38, shop_36", "shop_39, shop_37"]
    assert "shop_00" not in " ".join(texts(tree.to_svg()))
    shown = texts(tree.to_svg(width=85, show=["prediction", "notes"]))
    even = ", ".join(f"shop_{number:02}" for number in range(38, -1, -2))
    assert f"To #1, Feature0: {even}" in " ".join(shown)
    assert "#1" in shown and "#0" not in shown  # the key needs that number


@pytest.mark.parametrize("seed", range(20))
def test_whole_numbers_read_as_such_and_every_row_goes_where_the_picture_says(seed):
    rng = random.Random(seed)
    x = [rng.randrange(-(10 ** (seed % 8 + 1)), 10 ** (seed % 8 + 1)) for _ in range(9)]
    tree = grown(x, [rng.random() for _ in x], max_depth=1)
    left, right = (edge.replace(",", "") for edge in edges(tree.to_svg()))
    most, least = int(left.removeprefix("≤ ")), int(right.removeprefix("≥ "))
    assert least == most + 1
    assert tree.apply(column([*x, most, least])) == [1 + (v >= least) for v in [*x, most, least]]


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        ([False, True], ["no", "yes"]),
        ([False, True, None], ["no", "yes or missing"]),
        (["FALSE", "TRUE"], ["no", "yes"]),
        (["f", "t"], ["no", "yes"]),
        (["f", "m"], ["f", "m"]),
        ([0, 1], ["≤ 0", "≥ 1"]),
        ([0.5, 1.5], ["< 1", "≥ 1"]),
        ([1e30, 3e30], ["< 2e+30", "≥ 2e+30"]),
    ],
)
def test_a_boolean_reads_as_yes_and_no(x, expected):
    tree = grown(x, [0, 5, 5][: len(x)])
    assert edges(tree.to_svg()) == edges(from_json(tree.to_json()).to_svg()) == expected


def test_a_boolean_is_yes_and_no_on_the_axis_of_a_plot_too():
    X, y = column([False, True]), [3, 5]
    root = of_class(grown([False, True], y).to_svg(data=(X, y)), "branch")[0]
    assert texts(root)[-3:-1] == ["no", "yes"]


@pytest.mark.parametrize("width", [85, 120, 180])
def test_the_key_breaks_no_label_and_no_coefficient_from_its_name(width):
    rng = random.Random(0)
    X = {f"part {j} size": [rng.random() for _ in range(40)] for j in range(20)}
    tree = RegressionTree(leaf="ols", max_depth=0).fit(X, list(map(sum, zip(*X.values()))))
    lines = texts(tree.to_svg(width=width))
    key = lines[[line.startswith("#0 =") for line in lines].index(True) :]
    assert len(re.findall(r"\+ 1 × part \d+ size", "\n".join(key))) == 20


def test_a_box_has_its_own_error_or_none_and_a_closed_one_the_range_that_it_hides():
    tree = grown([1, 2, 3, 4], [0, 2, 10, 16])
    closed = [texts(box) for box in of_class(tree.to_svg(max_depth=1), "hidden")]
    assert closed[1] == ["13", "2 rows, 50%", "RMSE 3", "2 leaves hidden", "10 to 16", "#4"]
    tree = tree.calibrated(column([1, 2, 3, 4]), [1, 3, 11, 17])
    held_out = replace(tree.model_.held_out, errors=(7, NAN, 1, 1, 4, 1, 1))
    tree.model_ = replace(tree.model_, held_out=held_out)
    boxes = of_class(tree.to_svg(max_depth=1), "node")
    errors = [[text for text in texts(box) if "RMSE" in text] for box in boxes]
    assert errors == [["RMSE 7"], [], ["RMSE 4"]]


@pytest.mark.parametrize("writer", ["to_svg", "to_dot", "to_mermaid"])
def test_each_part_can_be_shown_alone(writer):
    signs = {"node": r"(#|#35;)2\b(?!\d)", "prediction": "777", "rows": "1 row", "error": "RMSE"}
    signs["notes"] = "An edge is"
    draw = getattr(grown([1, 2], [0, 777]), writer)
    for part in signs:
        text = draw(show=[part]).replace("777<" if part == "notes" else "\0", "")  # the legend's
        assert [each for each, sign in signs.items() if re.search(sign, text)] == [part]
    assert "training error" in draw(show="error")
    assert "Feature0" in draw(show=[])


def test_labels_rename_everything_that_is_drawn_and_nothing_else():
    table = read_table(PENGUINS, "body_mass_g", features=["flipper_length_mm", "sex"])
    tree = RegressionTree(leaf="ols", max_depth=1).fit(table.X, table.y)
    labels = {"flipper_length_mm": "Flipper <mm>", "sex": "Sex", "body_mass_g": "Mass"}
    shown = " ".join(texts(tree.to_svg(labels=labels, data=table, highlight=table.X[0])))
    assert "× Flipper <mm>" in shown and "predicted Mass" in shown
    assert not any(column in shown for column in labels)
    assert "flipper_length_mm" in tree.to_svg()


@pytest.mark.parametrize("width", [None, 85, 180])
def test_an_equation_is_cut_between_terms_and_never_within_a_label(width):
    tree = ames(leaf="linear", max_depth=1)
    features = tree.model_.features
    known = {name for feature in features for name in (feature.name, *feature.levels)}
    picture = tree.to_svg(width=width)
    for leaf in of_class(picture, "leaf"):
        text = " ".join(texts(leaf))
        assert "more terms" in text and "…" not in text and text.count("[") == text.count("]")
        equation = text[text.index("=") : text.rindex(" and ")]
        assert set(re.findall(r"[A-Za-z]\w+", equation)) <= known | {"not", "in", "or", "missing"}
    if width:
        terms = sum(len(leaf.fit.prediction.terms) for leaf in tree.model_.leaves)
        assert " ".join(texts(picture)).split("#1 =")[1].count("×") == terms


@pytest.mark.parametrize(
    "font", ["Source Sans 3", "3270", "it's", "No Such, serif", "Liberation Mono"]
)
def test_any_font_keeps_the_text(tmp_path, font):
    grown([1, 2], [0, 5]).render(tmp_path / "t.pdf", font=font)
    assert "Feature0" in run(program("pdftotext"), tmp_path / "t.pdf", "-")


def test_a_font_that_a_pdf_cannot_hold_is_explained(tmp_path, monkeypatch):
    class Converter:
        """What vl-convert does with an emoji where Noto Color Emoji is installed."""

        def svg_to_pdf(self, svg):
            raise RuntimeError("Failed to convert SVG to PDF: An error occurred while subsetting")

    monkeypatch.setitem(sys.modules, "vl_convert", Converter())
    with pytest.raises(RegtreeError, match="emoji"):
        grown([1, 2], [0, 5]).render(tmp_path / "t.pdf", title="🐧")
    assert not list(tmp_path.iterdir())
