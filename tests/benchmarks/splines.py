"""Splines: their error on a thermistor, their time, and both beside those of pwlf.

    python -m tests.benchmarks.splines [--pwlf FILE]

pwlf's 40 fits take a quarter of an hour, so their errors and times are kept in FILE. Any that it
lacks are made, which needs `pip install pwlf`.
"""

import argparse
import json
from math import sin
from pathlib import Path
from statistics import mean, median
from time import process_time

from regtree import RegressionTree, evaluate
from regtree.outputs.text.notation import aligned
from tests.learning.curves import CURVES, against_the_truth, bench, evenly, sampled

JOBS = {
    "25 readings": evenly(25),
    "100 readings": evenly(100),
    "300 readings": evenly(300),
    "13 set points, 10 readings each": evenly(13) * 10,
}


def timed(job, *arguments):
    start = process_time()
    return job(*arguments), process_time() - start


def thermistor():
    rows = [("largest error, median of 5 seeds", "linear", "spline", "leaves", "reversals")]
    for name, temperatures in JOBS.items():
        benches = [bench(temperatures, seed) for seed in range(5)]
        linear, splines = (
            [RegressionTree(leaf=leaf).fit(X, y) for X, y in benches]
            for leaf in ("linear", "spline")
        )
        errors, reversals = zip(*map(against_the_truth, splines))
        before = median(against_the_truth(tree)[0] for tree in linear)
        leaves = median(tree.n_leaves_ for tree in splines)
        rows.append(
            (name, f"{before:.2f}", f"{median(errors):.2f}", str(leaves), str(sum(reversals)))
        )
    print(aligned(rows))


def sizes():
    xs = evenly(315, 0, 3.14)
    tree = RegressionTree(leaf="spline", max_error=0.005).fit({"x": xs}, list(map(sin, xs)))
    print(f"A sine within 0.005: {tree.n_leaves_} pieces")
    tree, seconds = timed(RegressionTree(leaf="spline").fit, *bench(evenly(100_000), 0))
    print(f"100,000 readings: {tree.n_leaves_} pieces in {seconds:.1f} s")


def by_pwlf(name, pieces, file):
    """Return the squared error of pwlf's `fit`, and its seconds."""
    known, key = json.loads(file.read_text()) if file.exists() else {}, f"{name} {pieces}"
    if key not in known:
        import pwlf

        model = pwlf.PiecewiseLinFit(*sampled(name), seed=0)
        _, seconds = timed(model.fit, pieces)
        known[key] = float(model.ssr), seconds
        file.write_text(json.dumps(known))
    return known[key]


def beside_pwlf(file):
    rows, every = (
        [("pieces", "error over pwlf's", "at worst", "ms", "pwlf's s", "times faster")],
        [],
    )
    for pieces in 4, 6, 8, 10:
        ratios, own, theirs = [], [], []
        for name in CURVES:
            xs, ys = sampled(name)
            tree = RegressionTree(leaf="spline", max_leaf_nodes=pieces)
            own.append(min(timed(tree.fit, {"x": xs}, ys)[1] for _ in range(3)))
            error, seconds = by_pwlf(name, pieces, file)
            ratios.append(evaluate(tree, {"x": xs}, ys).rss / error)
            theirs.append(seconds)
        every += ratios
        figures = mean(ratios), max(ratios), 1000 * mean(own), mean(theirs), sum(theirs) / sum(own)
        rows.append((str(pieces), *(f"{figure:.4g}" for figure in figures)))
    print(aligned(rows))
    print(f"Squared error over pwlf's, on average: {mean(every):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pwlf", type=Path, metavar="FILE", help="also compare with pwlf")
    file = parser.parse_args().pwlf
    thermistor()
    sizes()
    if file:
        beside_pwlf(file)
