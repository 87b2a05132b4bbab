"""The source is the textbook: what a student reads is what runs, and an edit to it shows."""

import ast
import re
import shutil
import sys
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from regtree import RegressionTree
from regtree.learning.cart import cut
from tests.learning import brute_force
from tests.support import ROOT

PACKAGE = ROOT / "regtree"
TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text()
GAIN = "gain = left_sum * left_sum * (n / (k * (n - k)))"


def table(seed, rows):
    """Continuous, tied and few-valued columns, with weights for every other seed."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.integers(0, top, rows) for top in (3, 12, 150, 10**6)]).astype(float)
    y = X[:, 0] + np.sin(X[:, 1]) + X[:, 2] / 100 + rng.normal(size=rows)
    return X, y, rng.uniform(0.5, 3, rows) if seed % 2 else None


@pytest.mark.parametrize("limit", [{"max_depth": 4}, {"min_samples_leaf": 9}, {"ccp_alpha": 0.01}])
@pytest.mark.parametrize("seed", [0, 1])
def test_the_calls_from_fit_to_best_cut_are_those_in_the_tutorial(limit, seed, monkeypatch):
    stacks, best_cut = set(), cut.best_cut

    def watched(*arguments):
        frame, calls = sys._getframe(1), [("best_cut", Path(cut.__file__))]
        while frame.f_code.co_filename != __file__:
            calls.insert(0, (frame.f_code.co_name, Path(frame.f_code.co_filename)))
            frame = frame.f_back
        stacks.add(tuple(calls))
        return best_cut(*arguments)

    monkeypatch.setattr(cut, "best_cut", watched)
    RegressionTree(**limit).fit(*table(seed, 2000))
    rows = re.findall(r"^\| \d \| `(?:\w+\.)?(\w+)` in \[[^]]+\]\(\.\./([^)]+)\)", TUTORIAL, re.M)
    assert stacks == {tuple((name, ROOT / path) for name, path in rows)}
    assert len(rows) <= 8


def gap(left, right):
    """The square of the difference between the two sides' means."""
    return (np.average(left[0], weights=left[1]) - np.average(right[0], weights=right[1])) ** 2


def even(left, right):
    """The same, times (k (n - k))**2 / n**3, which favours cuts near the middle."""
    k, rest = left[1].sum(), right[1].sum()
    return gap(left, right) * (k * rest) ** 2 / (k + rest) ** 3


FORMULAS = {
    "gain = (left_sum / k + left_sum / (n - k)) ** 2": gap,
    "gain = left_sum * left_sum / n": even,
}


@pytest.fixture(scope="module", params=FORMULAS)
def edited(request, tmp_path_factory):
    """A copy of the package with another gain in `best_cut`, and that gain by brute force."""
    formula, folder = FORMULAS[request.param], tmp_path_factory.mktemp("student")
    name = f"regtree_{formula.__name__}"
    shutil.copytree(PACKAGE, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    path = folder / name / "learning" / "cart" / "cut.py"
    assert path.read_text().count(GAIN) == 1 and GAIN in TUTORIAL
    path.write_text(path.read_text().replace(GAIN, request.param))
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield import_module(name), formula


@pytest.mark.parametrize(("seed", "rows"), list(enumerate([10, 11, 60, 61, 300, 301, 1200])))
def test_another_gain_changes_both_the_tree_and_steps_as_brute_force_says(edited, seed, rows):
    (package, formula), (X, y, weights) = edited, table(seed, rows)
    w = np.ones(rows) if weights is None else weights
    expected = brute_force.nodes(X, y, w, formula, depth=3, rows=np.arange(rows))

    tree = package.RegressionTree(max_depth=3).fit(X, y, weights)
    story = package.steps(tree, X, y, weights)
    ends = np.array(tree.apply(X))
    assert len(story.nodes) == tree.n_nodes_ == len(expected)
    for number, (told, (its_rows, gains)) in enumerate(zip(story.nodes, expected)):
        assert told.tried == len(gains)
        if not gains:
            assert list(np.flatnonzero(ends == number)) == list(its_rows)
            continue
        error = brute_force.squared(None, y[its_rows], w[its_rows])
        scores = sorted(error - gain for gain in gains)
        shown = sorted(each.score for each in told.alternatives)
        assert shown == pytest.approx(scores[: len(shown)], abs=1e-7)
        best = [each.score for each in told.alternatives if each.is_best]
        assert best == pytest.approx(scores[:1], abs=1e-7)
    if rows > 100:
        assert list(ends) != RegressionTree(max_depth=3).fit(X, y, weights).apply(X)


def test_cart_imports_nothing_that_plugs_into_it():
    imports = [
        node
        for path in (PACKAGE / "learning" / "cart").glob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom)
    ]
    assert imports
    assert [node.module for node in imports if node.level == 2] == []


def type_names(path):
    """The classes and the type aliases that a file defines."""
    for node in ast.parse(path.read_text()).body:
        if isinstance(node, ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.TypeAlias):
            yield node.name.id


def test_a_type_name_has_one_meaning():
    homes = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        for name in type_names(path):
            homes[name].append(str(path.relative_to(PACKAGE)))
    assert homes["Rows"]
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
