"""Five-fold RMSE on every CSV file in a folder, beside the peers in its peers.csv if it has one.

    python -m tests.benchmarks.accuracy [FOLDER] [--leaf linear]

The target is the last column, row i is in fold i % 5, and errors are pooled over the folds.
"""

import argparse
import csv
import os
from math import dist, sqrt
from pathlib import Path
from statistics import geometric_mean, mean, median
from time import perf_counter

from regtree import RegressionTree, read_table
from regtree.outputs.notation import aligned


def suite():
    return Path(os.environ.get("REGTREE_DATA", "data")) / "suite"


def data_sets(folder):
    paths = [path for path in sorted(Path(folder).glob("*.csv")) if path.name != "peers.csv"]
    if not paths:
        raise SystemExit(f"There is no CSV file in {folder}. Name a folder, or set REGTREE_DATA.")
    return paths


def five_folds(path, leaf):
    """Return the RMSE, the mean leaves, the mean terms in a leaf, and the seconds of all five fits."""
    table, trees, actual, predicted, seconds = read_table(path), [], [], [], 0.0
    for fold in range(5):
        rows = [row for row in range(len(table.y)) if row % 5 != fold]
        X, y, start = table.X.subset(rows), [table.y[row] for row in rows], perf_counter()
        trees.append(RegressionTree(leaf=leaf).fit(X, y))
        seconds += perf_counter() - start
        actual += table.y[fold::5]
        predicted += trees[-1].predict(table.X[fold::5])
    terms = mean(mean(len(rule.coefficients) for rule in tree.rules()) for tree in trees)
    return (
        dist(actual, predicted) / sqrt(len(actual)),
        mean(tree.n_leaves_ for tree in trees),
        terms,
        seconds,
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path, default=suite())
    parser.add_argument("--leaf", default="mean")
    options = parser.parse_args()
    results = {path.stem: five_folds(path, options.leaf) for path in data_sets(options.folder)}
    peers = {}
    if (options.folder / "peers.csv").exists():
        for row in csv.DictReader((options.folder / "peers.csv").read_text().splitlines()):
            peers.setdefault(row["peer"], {})[row["dataset"]] = (
                float(row["rmse"]),
                float(row["leaves"]),
            )
    rival = peers.get(name := "sklearn_tuned" if options.leaf == "mean" else "cubist", {})
    rows = [("data set", "RMSE", "leaves", "terms", "seconds", f"RMSE / {name}")]
    for key, (rmse, *rest) in results.items():
        rows.append(
            (
                key,
                f"{rmse:.5g}",
                *(f"{v:.1f}" for v in rest),
                f"{rmse / rival[key][0]:.3f}" if key in rival else "",
            )
        )
    rows.append(
        (
            "median",
            "",
            *(f"{median(each[i] for each in results.values()):.1f}" for i in (1, 2, 3)),
            "",
        )
    )
    print(aligned(rows), end="\n\n")
    rows = [("peer", "RMSE / peer's, geometric mean", "worst", "peer's median leaves")]
    for peer, theirs in peers.items():
        ratios = [results[key][0] / rmse for key, (rmse, _) in theirs.items() if key in results]
        rows.append(
            (
                peer,
                f"{geometric_mean(ratios):.3f}",
                f"{max(ratios):.3f}",
                f"{median(n for _, n in theirs.values()):.1f}",
            )
        )
    print(aligned(rows) if peers else "There is no peers.csv to compare with.")


if __name__ == "__main__":
    main()
