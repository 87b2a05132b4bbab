"""Draw every picture in the manual: `python -m docs.pictures`."""

import random
from math import sin
from pathlib import Path

import regtree
from regtree import Branch, Cut, Fit, Leaf, RegressionTree, from_nodes, read_table

HERE = Path(__file__).parent


def pictures():
    """Yield each picture's name and text."""
    path = HERE.parent / "examples" / "penguins.csv"
    table = read_table(path, "body_mass_g")
    data = X, y = table.X, table.y
    small, default = RegressionTree(max_leaf_nodes=6).fit(X, y), RegressionTree().fit(X, y)
    yield "with-data", small.to_svg(data=data, title="What makes a penguin heavy?")
    yield "highlight", RegressionTree(max_leaf_nodes=12).fit(X, y).to_svg(highlight=X[0])
    yield (
        "left-right",
        RegressionTree(pruning=None).fit(X, y).to_svg(direction="left-right", max_depth=3),
    )
    yield "multiway", RegressionTree(multiway=True, max_depth=2).fit(X, y).to_svg()
    yield "pruning", regtree.plot_pruning(RegressionTree(pruning="cv").fit(X, y))
    yield "predictions", regtree.plot_predictions(default, X, y)
    yield "importances", regtree.plot_importances(default)
    yield (
        "tune",
        regtree.tune(RegressionTree(), X, y, {"min_samples_split": range(2, 101)}).to_svg(),
    )

    two = read_table(path, "body_mass_g", features=["flipper_length_mm", "bill_depth_mm"])
    yield (
        "partition",
        regtree.plot_partition(RegressionTree(max_leaf_nodes=8).fit(two.X, two.y), two.X, two.y),
    )
    yield "linear", RegressionTree(leaf="linear").fit(two.X, two.y).to_svg(data=(two.X, two.y))

    one = read_table(path, "body_mass_g", features=["flipper_length_mm"])
    data = one.X, one.y
    yield "stump", RegressionTree(max_depth=1).fit(*data).to_svg(data=data)
    yield (
        "depths",
        regtree.plot_fit(
            {f"depth {d}": RegressionTree(max_depth=d).fit(*data) for d in (1, 3)}, *data
        ),
    )
    yield (
        "leaves",
        regtree.plot_fit(
            {leaf: RegressionTree(leaf=leaf, max_depth=1).fit(*data) for leaf in ("mean", "ols")},
            *data,
        ),
    )
    yield "categories", RegressionTree(max_depth=2).fit(X, y).to_svg(data=(X, y))
    leaves = Leaf(Fit.of(3700)), Leaf(Fit.of(5000))
    root = Branch(Fit.of(4350), Cut(feature=0, threshold=205), leaves)
    yield "by-hand", from_nodes(root, ["flipper_length_mm"], "body_mass_g").to_svg()

    rng = random.Random(0)
    x = [rng.uniform(0, 10) for _ in range(300)]
    wave = {"x (generated data)": x}, [sin(value) + rng.gauss(0, 0.15) for value in x]
    yield (
        "fit",
        regtree.plot_fit(
            {f"{leaf} leaves": RegressionTree(leaf=leaf).fit(*wave) for leaf in ("mean", "linear")},
            *wave,
        ),
    )


if __name__ == "__main__":
    for name, picture in pictures():
        picture.save(HERE / "gallery" / f"{name}.svg")
