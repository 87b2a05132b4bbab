"""What many tests share: small tables, random trees, outside data and outside programs."""

import os
import random
import shutil
import subprocess
import sys
from datetime import date, datetime, timedelta
from math import inf, nextafter
from pathlib import Path

import pytest

from regtree import Branch, RegressionTree
from regtree.model.splits import Cut

ROOT = Path(__file__).parent.parent
PENGUINS = ROOT / "examples" / "penguins.csv"
TEN_X = [[x] for x in range(1, 11)]
TEN_Y = [5.56, 5.7, 5.91, 6.4, 6.8, 7.05, 8.9, 8.7, 9, 9.05]
NAN = float("nan")
AWKWARD_NAMES = ['pipe 3"', 'a\\"b', "C:\\new\\N", "R&D", "<lo> <hi>", "&lt;", "面積"]
AWKWARD_LABELS = [
    "a,b",
    "a",
    "A",
    "O'Neil",
    "Köln",
    "*/ x /*",
    "two\nlines",
    "??/",
    "back\\",
    "</script>",
    "ΟΔΟΣ",
    "'; --",
]


def column(values):
    return [[value] for value in values]


def grown(x, y, **parameters):
    """An unpruned tree on one feature."""
    return RegressionTree(**{"pruning": None} | parameters).fit(column(x), y)


def rule_lines(tree):
    return [str(rule) for rule in tree.rules()]


def rss(tree, X, y, weights=None):
    residuals = [a - b for a, b in zip(tree.predict(X), y)]
    return sum(w * r * r for w, r in zip(weights or [1] * len(y), residuals))


def chain():
    """A tree that is 1,199 deep."""
    return grown(range(1200), [x % 2 for x in range(1200)])


def outside(path):
    if not os.environ.get("REGTREE_DATA"):
        pytest.skip("REGTREE_DATA does not name the folder of outside data")
    return Path(os.environ["REGTREE_DATA"]) / path


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def node_package(name):
    program("node")
    path = ROOT / "tests" / "node_modules" / name
    return path if path.exists() else pytest.skip(f"{name} is absent: run `npm install` in tests/")


def run(*words, **options):
    """Run a program that must succeed, and return what it printed."""
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def regtree(*words, env=None, **options):
    """Run the command in a process of its own."""
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | (env or {})
    options = {"capture_output": True, "text": True} | options
    return subprocess.run(
        [sys.executable, "-m", "regtree", *map(str, words)], env=environment, **options
    )


def mixed_table(
    seed, rows=160, names=("size", "count", "kind", "day", "code"), labels=AWKWARD_LABELS
):
    """Numbers, integers, text, dates and codes, some missing, which all bear on the target."""
    rng = random.Random(seed)
    effects = {label: rng.gauss(0, 3) for label in labels}
    scale, gaps = 10.0 ** rng.randint(-7, 7), rng.choice([0, 0.1])
    X, y = [], []
    for _ in range(rows):
        size, count, kind, code = (
            rng.gauss(0, 1),
            rng.randrange(2**31 - 50, 2**31),
            rng.choice(labels),
            rng.randrange(4),
        )
        day = datetime(2020, 1, 1) + timedelta(
            days=rng.randrange(90), seconds=seed % 2 * rng.randrange(86400)
        )
        y.append(
            3 * abs(size)
            + (count % 64) / 9
            + effects[kind]
            + 2 * day.month
            + 3 * (code == 2)
            + rng.gauss(0, 0.3)
        )
        row = size * scale, count, kind, day, code
        X.append({name: None if rng.random() < gaps else value for name, value in zip(names, row)})
    return X, y


KINDS = [
    {"pruning": None, "min_samples_leaf": 2},
    {"max_depth": 3},
    {"leaf": "median", "max_depth": 3},
    {"multiway": True, "max_depth": 4},
    {"leaf": "ols", "max_depth": 2},
    {"leaf": "linear"},
    {"leaf": "linear", "multiway": True, "pruning": None, "max_depth": 2, "min_samples_leaf": 4},
    {"max_depth": 0},
    {"leaf": "poisson", "max_depth": 4},
    {"leaf": "quantile", "quantile": 0.9, "max_depth": 3},
    {"monotonic_cst": [1, -1, 0, 1, 0], "max_depth": 4},
    {"ordered": {4: [2, 0, 4, 3, 1]}, "max_depth": 5},
]


def random_tree(seed, **table):
    """A tree of each kind in turn, with its training data."""
    X, y = mixed_table(seed + seed // len(KINDS), **table)
    kind = KINDS[seed % len(KINDS)]
    if kind.get("leaf") == "poisson":
        y = [round(abs(target) / 4) for target in y]
    return RegressionTree(categorical=[4], **kind).fit(X, y), X, y


def probing_rows(tree, X):
    """Training rows, and rows at and beside each threshold, missing, unseen or respelled."""
    features, rows, start = tree.model_.features, list(X[:60]), datetime(1970, 1, 1)
    ends = tree.apply(X)
    for number, node in enumerate(tree.model_.nodes):
        if not isinstance(node, Branch):
            continue
        row, feature = (
            X[ends.index(min(end for end in ends if end > number))],
            features[node.split.feature],
        )
        values = [None]
        if not isinstance(node.split, Cut):
            values += (
                [*map(float, feature.levels), 99]
                if feature.coded
                else [*feature.levels, "new", "", " o'neil ", "KÖLN", " a"]
            )
        elif (threshold := node.split.threshold) < inf and feature.kind == "date":
            values += [start + timedelta(seconds=threshold + step) for step in (-1, 0, 1)]
        elif threshold < inf:
            values += [nextafter(threshold, -inf), threshold, nextafter(threshold, inf), NAN]
        rows += [row | {feature.name: value} for value in values]
    return rows


def as_text(value):
    return value.isoformat() if isinstance(value, date) else value
