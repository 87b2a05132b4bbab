import json
import os
import random
import sys
from math import isfinite

import pytest

from regtree import RegtreeError, from_json, load
from tests.support import KINDS, ROOT, grown, probing_rows, random_tree, run

SAVED = ROOT / "tests" / "storage" / "saved"


@pytest.mark.parametrize("seed", range(2 * len(KINDS)))
def test_a_loaded_tree_is_the_same_to_the_bit(seed, tmp_path):
    tree, X, _ = random_tree(seed)
    tree.save(tmp_path / "tree.json")
    twin, rows = load(tmp_path / "tree.json"), probing_rows(tree, X)
    assert twin == tree
    assert twin.predict(rows) == tree.predict(rows)
    assert (twin.to_json(), twin.to_svg(), twin.feature_importances_) == (
        tree.to_json(),
        tree.to_svg(),
        tree.feature_importances_,
    )


def test_models_of_every_format_version_still_open():
    for path in (paths := sorted(SAVED.glob("version-*.json"))):
        cases = json.loads(path.with_name(path.name.replace("version", "predictions")).read_text())
        assert load(path).predict([row for row, _ in cases]) == [
            prediction for _, prediction in cases
        ]
    assert paths


def test_a_failed_save_leaves_the_old_file_whole(file, monkeypatch):
    path = file("old", "tree.json")
    path.chmod(0o600)
    grown([1], [1]).save(path)
    before = path.read_text()
    monkeypatch.setattr(os, "fsync", lambda _: (_ for _ in ()).throw(OSError(28, "No space left")))
    with pytest.raises(RegtreeError, match="No space left"):
        grown([1, 2], [1, 2]).save(path)
    assert (path.read_text(), os.listdir(path.parent), path.stat().st_mode & 0o777) == (
        before,
        ["tree.json"],
        0o600,
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 3', '"version": 4', "newer"),
        ('"format": "regtree"', '"format": 1', "not a saved regtree model"),
        ('"children": [1, 2]', '"children": [0, 2]', r"children\[0\]"),
        ('"children": [1, 2]', '"children": [1, 1]', r"nodes\[2\]"),
        ('"children": [1, 2]', '"children": [1, 3]', r"children\[1\]"),
        ('"feature": 0', '"feature": -1', "feature"),
        ('"feature": 0', '"feature": false', "whole number"),
        ('"threshold": 1.5', '"threshold": NaN', "finite"),
        ('"threshold": 1.5', '"threshold": 1e999', "finite"),
        ('"threshold": 1.5', '"threshold": "1.5"', "finite"),
        ('"max_depth": null', '"max_depth": []', "max_depth"),
        ("]}", "", "cut short"),
        ('"sizes": []', '"sizes": ' + "[" * 100_000, "nested|cut short"),
    ],
    ids=lambda text: text[:24],
)
def test_a_damaged_model_is_refused(old, new, message):
    text = grown([1, 2], [0, 5]).to_json()
    assert old in text
    with pytest.raises(RegtreeError, match=message):
        from_json(text.replace(old, new))


def test_limits_are_enforced_within_a_cap_on_memory_and_time(tmp_path):
    script = """
import json, resource, sys
from regtree import *
resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
model = json.loads(RegressionTree(leaf="ols").fit([[1], [2]], [1, 2]).to_json())
feature, node = model["features"][0], model["nodes"][0]
with open(sys.argv[1], "wb") as sparse:
    sparse.truncate(2**34)
for attempt in (
    lambda: load(sys.argv[1]),
    lambda: from_json("[" + "[]," * 9_000_000 + "[]]"),
    lambda: from_json(json.dumps(model | {"nodes": [0] * 1_000_001})),
    lambda: from_json(json.dumps(model | {"features": [feature] * 10_001})),
    lambda: from_json(
        json.dumps(model | {"features": [feature | {"kind": "category", "levels": ["a"] * 2**20}]})
    ),
    lambda: from_json(json.dumps(model | {"nodes": [node | {"equation": {"terms": [0] * 201}}]})),
):
    try:
        attempt()
    except RegtreeError as error:
        print(error)
"""
    messages = run(sys.executable, "-c", script, tmp_path / "huge.json", cwd=ROOT).splitlines()
    for message, limit in zip(
        messages,
        ["256 MiB", "1,000,000 nodes", "1,000,000", "10,000", "1,000,000", "200"],
        strict=True,
    ):
        assert limit in message


def test_fuzzed_models_end_in_a_working_tree_or_a_clear_error():
    rng, outcomes = random.Random(0), set()
    trees = [
        (tree.pruned(max_leaf_nodes=14).to_json(), X[:9])
        for tree, X, _ in map(random_tree, (1, 3, 4, 5))
    ]
    strange = [
        None,
        True,
        -1,
        0,
        1,
        2,
        10**30,
        0.5,
        5e-324,
        1e308,
        -1e308,
        "",
        "date",
        "category",
        "\ud800",
        [],
        [0],
        [[]],
        {},
    ]
    for _ in range(int(os.environ.get("REGTREE_FUZZ", 1500)) // 3):
        text, rows = rng.choice(trees)
        model = json.loads(text)
        holder = model if rng.random() < 0.3 else model["nodes"]
        while True:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not isinstance(holder[key], (dict, list)) or not holder[key] or rng.random() < 0.1:
                break
            holder = holder[key]
        holder[key] = rng.choice(strange)
        try:
            tree = from_json(json.dumps(model))
            for output in (
                tree.to_text,
                tree.to_svg,
                tree.to_dot,
                tree.to_python,
                tree.to_sql,
                tree.to_c,
                tree.to_json,
            ):
                output()
            assert all(map(isfinite, tree.predict(rows)))
            assert tree.explain(rows[0]).prediction == tree.predict_one(rows[0])
            assert round(sum(tree.feature_importances_), 9) in (0, 1)
            outcomes.add("works")
        except RegtreeError:
            outcomes.add("refused")
    assert outcomes == {"works", "refused"}


def test_version_1_models_keep_their_unit_and_their_lack_of_a_clamp():
    huge = load(SAVED / "version-1-huge.json")
    assert huge.explain([0]).spread == pytest.approx(0.5e200)
    assert from_json(huge.to_json()) == huge
    assert huge.pruned([[0], [3]], [4e200, 4e200]).n_leaves_ == 1
    assert load(SAVED / "version-1-unclamped.json").leaf.clamp is False
    assert load(SAVED / "version-1-linear.json").leaf == "linear"
