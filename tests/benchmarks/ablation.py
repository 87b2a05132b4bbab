"""What each heuristic of the linear leaves is worth: the RMSE without it, over that with it.

    python -m tests.benchmarks.ablation [--most-rows N]

The tables are dealt in turn into two halves. Both were in view when the constants were chosen.
"""

import argparse
from math import dist, sqrt
from multiprocessing import get_context
from statistics import geometric_mean
from unittest.mock import patch

from regtree import read_table
from regtree.learning.cart.sample import Sample
from regtree.learning.leaves import linear
from regtree.learning.leaves.linear import cuts, ridge
from regtree.outputs.text.notation import aligned

from .accuracy import data_sets, fitted_folds, outside


def as_a_root(design, sample):
    return ridge.node_slopes(design, Sample(sample.data, sample.rows))


WITHOUT = {
    "the parent's equation": patch.object(linear, "node_slopes", as_a_root),
    "the choice of strength": patch.object(ridge, "STRENGTHS", (1,)),
    "freedom by effect": patch.object(ridge, "OWN_SHARE", 0),
    "the overall variance": patch.object(ridge, "OVERALL_SHARE", 1e-6),
    "slopes in a cut's score": patch.object(cuts, "REGRESSORS", 0),
    "the best steps": patch.object(
        cuts.LinearSweep, "best_step", lambda self, values, rows, ks: ks[len(ks) // 2]
    ),
    "closing in on a cut": patch.object(cuts, "BLUR", 1e9),
    "the clamp": patch.object(linear, "round_range", lambda *_: (-1e300, 1e300)),
}


def rmse(path):
    table = read_table(path)
    folds = fitted_folds(table, leaf="linear")
    return sqrt(sum(dist(y, tree.predict(X)) ** 2 for tree, X, y in folds) / len(table.y))


def rmses(paths):
    with get_context("fork").Pool() as pool:  # forked workers inherit any patch
        return pool.map(rmse, paths, chunksize=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--most-rows", type=int, default=10**9)
    most = parser.parse_args().most_rows
    paths = [path for folder in ("suite", "more") for path in data_sets(outside(folder))]
    tables = {path.stem: path for path in paths if len(read_table(path).y) <= most}
    whole = dict(zip(tables, rmses(tables.values())))
    rows = [(f"without, on {len(tables)} tables", "one half", "the other", "most hurt")]
    for heuristic, removal in WITHOUT.items():
        with removal:
            errors = rmses(tables.values())
        ratios = {name: error / whole[name] for name, error in zip(tables, errors)}
        halves = (geometric_mean(list(ratios.values())[start::2]) for start in (0, 1))
        worst = sorted(ratios, key=ratios.get, reverse=True)[:3]
        hurt = ", ".join(f"{name} {ratios[name]:.2f}" for name in worst)
        rows.append((heuristic, *(f"{half:.3f}" for half in halves), hurt))
    print(aligned(rows))


if __name__ == "__main__":
    main()
