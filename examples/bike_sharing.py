"""The ID3-style tree: a branch for each level, chosen by weighted sample variance.

    python -m examples.bike_sharing [day.csv]

day.csv is the Bike Sharing table of H. Fanaee-T and J. Gama (2013), from the UCI repository.
"""

import sys

from regtree import RegressionTree, evaluate, read_table, steps

print("Nine days, with letters for their levels.\n")
days = {"season": list("abbbbbcdd"), "weekday": list("ptrsqqspt"), "weather": list("zyxxzxxyx")}
cyclists = [79, 352, 421, 12, 162, 112, 161, 109, 165]
print(steps(RegressionTree(multiway=True, max_depth=1), days, cyclists))

if sys.argv[1:]:
    columns = ["season", "holiday", "weekday", "workingday", "weathersit"]
    table = read_table(sys.argv[1], "cnt", features=columns, categorical=columns)
    print(f"\n{sys.argv[1]}\n")
    print(steps(RegressionTree(multiway=True, max_depth=1), table.X, table.y), end="\n\n")

    def part(is_training):
        rows = [row for row in range(len(table.y)) if (row % 10 < 7) == is_training]
        return table.X.subset(rows), [table.y[row] for row in rows]

    for least in 6, 51:  # the tutorials' min_instances, plus one
        tree = RegressionTree(multiway=True, min_samples_split=least).fit(*part(True))
        rmse = evaluate(tree, *part(False)).rmse
        print(f"min_samples_split={least}: {tree.n_leaves_} leaves, test RMSE {rmse:.1f}")
