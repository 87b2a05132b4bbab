"""Chapter 9 of Peter Harrington's *Machine Learning in Action*: pruning and model trees.

    python -m examples.chapter_9 [FOLDER]

FOLDER holds the book's .txt files. Without it, the script generates data of the same shapes.
"""

import random
import sys
from pathlib import Path

from regtree import RegressionTree, compare, read_table

SHAPES = {  # the curve and the noise of each stand-in
    "ex00": (lambda x: float(x > 0.5), 0.2),
    "ex2": (lambda x: 100.0 * (x > 0.5), 20),
    "exp2": (lambda x: 3.5 + x if x < 0.3 else 12 * x, 0.05),
    "bikeSpeedVsIq": (lambda x: 60 + 130 * abs(x - 0.15), 10),
}


def data(name):
    if sys.argv[1:]:
        table = read_table(Path(sys.argv[1]) / f"{name}.txt")
        return table.X, table.y
    curve, noise = SHAPES[name.split("_")[0].removesuffix("test")]
    rng = random.Random(name)
    X = [[rng.random()] for _ in range(200)]
    return X, [curve(x) + rng.gauss(0, noise) for (x,) in X]


def tree(tol_s, tol_n, leaf="mean"):
    return RegressionTree(leaf=leaf, min_gain=tol_s, min_samples_leaf=tol_n)


print("The book's data." if sys.argv[1:] else "Generated data, so the figures are not the book's.")

print("\nA regression tree on ex00:")
tree(1, 4).fit(*data("ex00")).print_rules()

print("\nStopping early on ex2, where tolS depends on the scale of the target:")
for limits in (1, 4), (10000, 4), (0, 1):
    print(f"tolS, tolN = {limits}: {tree(*limits).fit(*data('ex2')).n_nodes_} nodes")

print("\nPruning the last of these on ex2test:")
full = tree(0, 1).fit(*data("ex2"))
for method in "merge", "reduced_error":
    print(f"{method}: {full.pruned(*data('ex2test'), method).n_nodes_} nodes")

print("\nA model tree on exp2:")
tree(1, 10, "ols").fit(*data("exp2")).print_rules()

print("\nFour models on bikeSpeedVsIq:")
print(compare(*data("bikeSpeedVsIq_train"), tree(1, 20, "ols"), test=data("bikeSpeedVsIq_test")))
