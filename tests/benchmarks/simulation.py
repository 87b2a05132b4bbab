"""Judge the default tree on generated tables of every size, by fresh rows and a mean over seeds.

    python -m tests.benchmarks.simulation [NAME ...] [--leaf mean] [--sizes 6:100 150] [--seeds 20]

It prints each case that misses a bound, and then the worst figures of each generator.
"""

import argparse
from typing import NamedTuple

import numpy as np

from regtree import RegressionTree, evaluate
from regtree.outputs.text.notation import aligned
from tests.learning.generators import DATED, GENERATORS, dated, drawn

COVERAGES = (0.5, 0.8, 0.9)
SIZES = ["6:100", "150", "300", "700", "2000", "6000", "20000"]
LARGE_LEAF = 100


class Result(NamedTuple):
    """Means over the seeds. `short` and `leaf_short` are the most by which a coverage is under."""

    error: float
    unlimited: float  # the error of pruning="cv", with no floor and no bound on the depth
    spread: float  # the error of one value for all rows
    claimed: float
    short: float
    leaf_short: float

    def misses(self, size):
        if self.error > max(1.15 * self.unlimited, self.unlimited + 0.01 * self.spread):
            yield f"{self.error / self.unlimited:.2f} of the error of cv"
        if size >= 150 and self.claimed < 0.8 * self.error - 0.01 * self.spread:
            yield f"claims {self.claimed / self.error:.2f} of its error"
        if self.short > 0.05:
            yield f"intervals are {self.short:.0%} short"
        if self.leaf_short > 0.15:
            yield f"a large leaf's are {self.leaf_short:.0%} short"


def shortfalls(tree, fresh):
    """By how much each coverage is under its claim: over all rows, and in the worst large leaf."""
    nodes, y = np.array(tree.apply(fresh.X)), np.array(fresh.y)
    numbers, rows = np.unique(nodes, return_counts=True)
    large = [n for n in numbers[rows >= LARGE_LEAF] if tree.model_.nodes[n].fit.rows >= LARGE_LEAF]
    for coverage in COVERAGES:
        if coverage > tree.model_.held_out.most_coverage:
            yield 0.0, 0.0
            continue
        low, high = np.array(tree.predict_interval(fresh.X, coverage)).T
        inside = (low <= y) & (y <= high)
        worst = min((inside[nodes == node].mean() for node in large), default=1)
        yield coverage - inside.mean(), max(coverage - worst, 0)


def case(name, size, leaf, seeds):
    parameters = {"leaf": leaf, "quantile": 0.8 if leaf == "quantile" else 0.5}
    errors, short = [], []
    for seed in range(seeds):
        table, fresh = (dated if name in DATED else drawn)(name, size, seed)
        if leaf == "poisson":
            table, fresh = (each._replace(y=np.abs(each.y)) for each in (table, fresh))
        tree, *rivals = (
            RegressionTree(**parameters, **more).fit(table.X, table.y, groups=table.groups)
            for more in ({}, {"pruning": "cv", "max_depth": size})
        )
        loss, y = tree.model_.loss, list(fresh.y)
        spread = loss.typical(np.mean(loss.errors(y, [tree.root_.fit.value] * len(y))))
        found = [evaluate(each, fresh.X, fresh.y).error for each in (tree, *rivals)]
        errors.append([*found, spread, tree.held_out_.error])
        short.append(list(shortfalls(tree, fresh)))
    return Result(*np.mean(errors, axis=0), *np.mean(short, axis=0).max(axis=0))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", default=[*GENERATORS, *DATED])
    parser.add_argument("--leaf", default="mean")
    parser.add_argument(
        "--sizes", nargs="+", default=SIZES, help="N, FIRST:LAST or FIRST:LAST:STEP"
    )
    parser.add_argument("--seeds", type=int, default=20, help="up to 150 rows; fewer above")
    options = parser.parse_args()
    sizes = []
    for text in options.sizes:
        first, last, step, *_ = [
            *map(int, (text if ":" in text else f"{text}:{text}").split(":")),
            1,
        ]
        sizes += range(first, last + 1, step)
    rows = [
        ("generator", "cases", "missed", "error / cv's", "claimed / real", "intervals short by")
    ]
    for name in options.names:
        results, missed = {}, 0
        for size in sizes:
            if name not in DATED or size >= 150:
                seeds = max(round(options.seeds * min((150 / size) ** 0.5, 1)), 1)
                results[size] = result = case(name, size, options.leaf, seeds)
                if misses := list(result.misses(size)):
                    missed += 1
                    print(f"{name}, {size} rows: {'; '.join(misses)}", flush=True)
        if results:
            floor = {size: 0.01 * each.spread for size, each in results.items()}
            worst = max(r.error / max(r.unlimited, floor[size]) for size, r in results.items())
            claims = [
                r.claimed / r.error for n, r in results.items() if n >= 150 and r.error > floor[n]
            ]
            short = max(each.short for each in results.values())
            figures = f"{worst:.2f}", f"{min(claims, default=1):.2f}", f"{short:.1%}"
            rows.append((name, str(len(results)), str(missed), *figures))
    print(aligned(rows))


if __name__ == "__main__":
    main()
