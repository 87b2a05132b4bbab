"""Five-fold errors on every CSV file in some folders, beside the peers in each one's peers.csv.

    python -m tests.benchmarks.accuracy [FOLDER ...] [--leaf linear]

The target is the last column, row i is in fold i % 5, and errors are pooled over the folds.
"""

import argparse
import csv
import os
from math import dist, sqrt
from pathlib import Path
from statistics import geometric_mean, mean, median, quantiles
from time import process_time
from typing import NamedTuple

from regtree import RegressionTree, read_table
from regtree.outputs.text.notation import aligned


def outside(name):
    return Path(os.environ.get("REGTREE_DATA", "data")) / name


def data_sets(folder):
    paths = [path for path in sorted(Path(folder).glob("*.csv")) if path.name != "peers.csv"]
    if not paths:
        raise SystemExit(f"There is no CSV file in {folder}. Name a folder, or set REGTREE_DATA.")
    return paths


def peers_in(folder, column="rmse"):
    """Return, by peer and data set, its error and its leaves."""
    found, path = {}, Path(folder) / "peers.csv"
    for row in csv.DictReader(path.read_text().splitlines() if path.exists() else []):
        found.setdefault(row["peer"], {})[row["dataset"]] = float(row[column]), float(row["leaves"])
    return found


def fitted_folds(table, **parameters):
    """Yield each fold's tree, with the rows that it did not see."""
    for fold in range(5):
        rows = [row for row in range(len(table.y)) if row % 5 != fold]
        tree = RegressionTree(**parameters).fit(table.X.subset(rows), [table.y[i] for i in rows])
        yield tree, table.X[fold::5], table.y[fold::5]


def interval_score(y, low, high):
    """Winkler's score at 90%: the width, plus 20 times any miss."""
    return high - low + 20 * max(low - y, y - high, 0)


class Result(NamedTuple):
    rows: int
    rmse: float
    leaves: float
    terms: float
    reported: float  # the trees' own held-out RMSE, over the real one
    coverage: float
    score: float  # over that of one width, from the residuals of the other four folds
    seconds: float


def five_folds(path, leaf):
    table = read_table(path)
    start = process_time()
    folds = list(fitted_folds(table, leaf=leaf))
    seconds = process_time() - start
    trees, rows = [tree for tree, _, _ in folds], len(table.y)
    residuals = [[a - p for a, p in zip(y, tree.predict(X))] for tree, X, y in folds]
    covered = score = fixed_score = 0
    for (tree, X, y), own in zip(folds, residuals):
        cuts = quantiles([r for other in residuals if other is not own for r in other], n=20)
        for target, residual, (low, high) in zip(y, own, tree.predict_interval(X)):
            covered += low <= target <= high
            score += interval_score(target, low, high)
            fixed_score += interval_score(residual, cuts[0], cuts[-1])
    rmse = dist([r for own in residuals for r in own], [0] * rows) / sqrt(rows)
    return Result(
        rows,
        rmse,
        mean(tree.n_leaves_ for tree in trees),
        mean(mean(len(rule.coefficients) for rule in tree.rules()) for tree in trees),
        mean(tree.held_out_.rmse for tree in trees) / rmse,
        covered / rows,
        score / fixed_score,
        seconds,
    )


def report(title, results, peers):
    large = [each.coverage for each in results.values() if each.rows >= 300] or [0]
    figures = {
        "median leaves": median(each.leaves for each in results.values()),
        "median terms": median(each.terms for each in results.values()),
        "reported RMSE / real": geometric_mean(each.reported for each in results.values()),
        "least coverage, of 300 rows or more": min(large),
        "most coverage, of 300 rows or more": max(large),
        "interval score / one width's": geometric_mean(each.score for each in results.values()),
        "seconds of five fits": geometric_mean(each.seconds for each in results.values()),
    }
    print(f"\n{title}\n" + aligned((name, f"{value:.3f}") for name, value in figures.items()))
    rows = [("peer", "tables", "RMSE / peer's", "worst", "leaves / peer's")]
    for peer, theirs in peers.items():
        errors = [results[key].rmse / rmse for key, (rmse, _) in theirs.items()]
        leaves = [results[key].leaves / count for key, (_, count) in theirs.items()]
        ratios = geometric_mean(errors), max(errors), geometric_mean(leaves)
        rows.append((peer, str(len(errors)), *(f"{ratio:.3f}" for ratio in ratios)))
    print(aligned(rows))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folders", nargs="*", default=[outside("suite"), outside("more")])
    parser.add_argument("--leaf", default="mean")
    options = parser.parse_args()
    rival = "sklearn_tuned" if options.leaf == "mean" else "cubist"
    everything, all_peers = {}, {}
    for folder in options.folders:
        results = {path.stem: five_folds(path, options.leaf) for path in data_sets(folder)}
        peers, rows = peers_in(folder), [("data set", *Result._fields, f"RMSE / {rival}")]
        for key, result in results.items():
            theirs = peers.get(rival, {}).get(key)
            ratio = f"{result.rmse / theirs[0]:.3f}" if theirs else ""
            rows.append((key, *(f"{value:.4g}" for value in result), ratio))
        print("\n" + aligned(rows))
        report(Path(folder).name, results, peers)
        everything |= results
        for peer, theirs in peers.items():
            all_peers.setdefault(peer, {}).update(theirs)
    if len(options.folders) > 1:
        report("all", everything, all_peers)


if __name__ == "__main__":
    main()
