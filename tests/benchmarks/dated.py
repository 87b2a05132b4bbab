"""Errors and intervals for later dates, on every CSV file in a folder.

    python -m tests.benchmarks.dated [FOLDER] [--leaf linear]

Each file is in order of time, with the target last. A tree is fitted to its first 70%, 80% and 90%,
and predicts the next tenth. The same is done with time=None, which holds out rows at random.
"""

import argparse
from statistics import geometric_mean, mean
from typing import NamedTuple

from regtree import RegressionTree, evaluate, read_table
from regtree.outputs.text.notation import aligned

from .accuracy import data_sets, outside


class Result(NamedTuple):
    claimed: float  # the tree's own held-out RMSE, over the next period's
    inside: float  # the share of that period within the 90% intervals
    rmse: float


def pooled(results):
    claimed, inside, rmse = zip(*results)
    return Result(geometric_mean(claimed), mean(inside), geometric_mean(rmse))


def next_periods(table, **parameters):
    results = []
    for tenths in 7, 8, 9:
        start, stop = (len(table.y) * each // 10 for each in (tenths, tenths + 1))
        tree = RegressionTree(**parameters).fit(table.X[:start], table.y[:start])
        later = evaluate(tree, table.X[start:stop], table.y[start:stop])
        results.append(Result(tree.held_out_.rmse / later.rmse, later.inside, later.rmse))
    return pooled(results)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", nargs="?", default=outside("dated"))
    parser.add_argument("--leaf", default="mean")
    options = parser.parse_args()
    found = {
        path.stem: [
            next_periods(read_table(path), leaf=options.leaf, time=time) for time in ("auto", None)
        ]
        for path in data_sets(options.folder)
    }
    found["all"] = list(map(pooled, zip(*found.values())))
    rows = [("table", "claimed / real", "at random", "90% holds", "at random", "RMSE / at random")]
    for name, (forward, random) in found.items():
        claims = f"{forward.claimed:.2f}", f"{random.claimed:.2f}"
        shares = f"{forward.inside:.0%}", f"{random.inside:.0%}"
        rows.append((name, *claims, *shares, f"{forward.rmse / random.rmse:.2f}"))
    print(aligned(rows))


if __name__ == "__main__":
    main()
