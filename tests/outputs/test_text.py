import json
import re

import pytest

from regtree import RegressionTree
from tests.support import KINDS, TEN_X, TEN_Y, grown, probing_rows, random_tree, rule_lines


@pytest.mark.parametrize("seed", range(2 * len(KINDS)))
def test_rules_and_explanations_agree_with_predict(seed):
    tree, X, _ = random_tree(seed)
    rows, rules = probing_rows(tree, X)[::3], tree.rules()
    for row, end, prediction in zip(rows, tree.apply(rows), tree.predict(rows)):
        (rule,) = (rule for rule in rules if rule.matches(row))
        assert rule.fit is tree.model_.nodes[end].fit
        why = tree.explain(row)
        assert why.prediction == prediction
        assert why.start + sum(step.change for step in why.steps) == pytest.approx(prediction)
        assert not why.terms or sum(term.change for term in why.terms) == pytest.approx(prediction)
        assert f"from {rule.fit.rows} row" in str(why)


def test_awkward_labels_and_names_are_unambiguous():
    labels = ["a,b", "a", "b", "O'Neil", "Köln"]
    tree = RegressionTree(pruning=None).fit({'order "no"': labels}, [0, 1, 1, 9, 9])
    assert rule_lines(tree) == [
        '"order \\"no\\"" in {"a,b"} => 0.0000',
        '"order \\"no\\"" in {a, b} => 1.0000',
        '"order \\"no\\"" in {Köln, O\'Neil} => 9.0000',
    ]
    assert sorted(json.loads(tree.to_json())["features"][0]["levels"]) == sorted(labels)
    assert "\x1b" not in grown(["\x1b[2J", "b"], [0, 1]).to_text()


def test_a_rule_covers_levels_that_never_reached_it_but_does_not_list_them(capsys):
    X, y = [[0, "a"], [0, "a"], [0, "b"], [1, "a"], [1, "c"], [1, "b"]], [0, 0, 3, 100, 100, 100]
    assert (
        rule_lines(RegressionTree(pruning=None).fit(X, y))[0]
        == "Feature0 < 0.5000 and Feature1 not in {b} => 0.0000"
    )
    RegressionTree(pruning=None, multiway=True).fit(X, y).print_rules()
    assert "Feature0 < 0.5000 and Feature1 not in {a, b} => 1.0000\n" in capsys.readouterr().out


def test_print_leaves_out_the_rule_that_only_unseen_levels_reach(capsys):
    tree = grown("ab", [0, 4], multiway=True)
    tree.print_rules()
    assert capsys.readouterr().out.splitlines() == rule_lines(tree)[:2]
    assert rule_lines(tree)[2] == "Feature0 is unseen => 2.0000"


def test_a_long_list_of_levels_is_written_by_its_exceptions():
    tree = grown([f"n{i}" for i in range(500)], [9] + [0] * 499)
    assert rule_lines(tree) == ["Feature0 not in {n0} => 0.0000", "Feature0 in {n0} => 9.0000"]


def test_an_explanation_reads_as_a_table():
    text = re.sub(" +", " ", str(RegressionTree(max_depth=2).fit(TEN_X, TEN_Y).explain([5])))
    assert (
        "Feature0 < 6.5000 5.0000 -1.0703 6.2367\nFeature0 >= 3.5000 5.0000 +0.5133 6.7500" in text
    )
    assert text.endswith("6.7500, at node 3, from 3 rows; training RMSE 0.2677.")


def test_a_rule_on_an_ordered_category_lists_the_levels_that_pass():
    sizes, y = [*"AABBBBBBCCDD"], [0, 0, 50, 50, 50, 50, 50, 50, 50, 50, 60, 60]
    tree = grown(sizes, y, ordered={0: "A B C D".split()})
    assert str(tree.rules()[1]) == "Feature0 in {B, C} => 50.0000"
