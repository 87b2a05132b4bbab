import pytest

from regtree import (
    Branch,
    Cut,
    Feature,
    Fit,
    Groups,
    Leaf,
    RegtreeError,
    from_json,
    from_nodes,
)
from tests.support import rule_lines

LOW, HIGH = Leaf(Fit.of(1)), Leaf(Fit.of(9))
FEATURES = ["size", Feature("colour", "category", ("red", "blue"))]
BY_COLOUR = Branch(Fit.of(5), Groups(1, (frozenset({0}), frozenset({1}))), (LOW, HIGH))


def test_a_tree_made_by_hand_is_printed_drawn_and_saved_with_no_made_up_figures():
    tree = from_nodes(Branch(Fit.of(3), Cut(0, 2.5), (LOW, BY_COLOUR)), FEATURES, "price")
    assert rule_lines(tree)[2] == "size >= 2.5000 and colour in {blue} => 9.0000"
    assert tree.predict([{"size": 3, "colour": "blue"}, {"size": 1, "colour": "blue"}]) == [9, 1]
    for text in tree.to_text(), tree.to_svg(), str(tree.explain([3, "red"])).split("\n")[-1]:
        assert " row<" not in text and "0 rows" not in text and "1 row" not in text
    assert "predicted price" in tree.to_svg()
    assert from_json(tree.to_json()) == tree


def test_one_leaf_may_stand_in_two_places():
    tree = from_nodes(Branch(Fit.of(3), Cut(0, 2.5), (LOW, BY_COLOUR)), FEATURES)
    assert from_json(tree.to_json()).apply([[1, "red"], [3, "red"]]) == [1, 3]


@pytest.mark.parametrize(
    "root",
    [
        Branch(Fit.of(3), Cut(7, 2.5), (LOW, HIGH)),
        Branch(Fit.of(3), Cut(0, 2.5), (LOW, HIGH, LOW)),
        Branch(Fit.of(3), Cut(1, 0.5), (LOW, HIGH)),
        Leaf(Fit.of(float("nan"))),
        Leaf(3),
        3,
    ],
)
def test_nodes_that_make_no_tree_are_refused(root):
    with pytest.raises(RegtreeError, match="do not make a tree"):
        from_nodes(root, FEATURES)
