"""Draw every picture in the manual: `python -m docs.pictures`."""

import random
from collections.abc import Iterator
from math import sin
from pathlib import Path

import regtree
from regtree import Branch, Cut, Fit, Leaf, RegressionTree, from_nodes, plot_fit, read_table
from regtree.outputs.canvas import Svg

HERE = Path(__file__).parent

Pictures = Iterator[tuple[str, Svg]]


def penguins(*features: str) -> tuple[object, object]:
    """Return these features, or all, and each penguin's mass."""
    table = read_table(HERE.parent / "examples" / "penguins.csv", "body_mass_g", features=features)
    return table.X, table.y


def of_all_features() -> Pictures:
    """Yield the pictures of trees that know everything about a penguin."""
    data = penguins()
    small = RegressionTree(max_leaf_nodes=6).fit(*data)
    yield "with-data", small.to_svg(data=data, title="What makes a penguin heavy?")
    yield "slide", small.to_svg(slide=True, digits=3, unit="g", palette="grey", align_leaves=True)
    four = RegressionTree(max_leaf_nodes=4).fit(*data)
    yield "paper", four.to_svg(width=85, show=["prediction", "rows"], unit="g")
    yield "categories", RegressionTree(max_depth=2).fit(*data).to_svg(data=data)
    yield "multiway", RegressionTree(multiway=True, max_depth=2).fit(*data).to_svg()
    whole = RegressionTree(pruning=None).fit(*data)
    yield "left-right", whole.to_svg(direction="left-right", max_depth=3)

    default = RegressionTree().fit(*data)
    yield "default", default.to_svg()
    bird = {"species": "Adelie", "island": "Dream", "sex": "male", "year": 2008}
    bird |= {"bill_length_mm": 39, "bill_depth_mm": 18.7, "flipper_length_mm": 181}
    yield "highlight", default.to_svg(highlight=bird)
    yield "fit-of-rows", plot_fit(default, *data, "bill_depth_mm")
    yield "pruning", regtree.plot_pruning(default)
    yield "predictions", regtree.plot_predictions(default, *data)
    yield "importances", regtree.plot_importances(default)
    yield "stability", regtree.stability(default, *data).to_svg()
    tuning = regtree.tune(RegressionTree(), *data, {"min_samples_split": range(2, 101)})
    yield "tune", tuning.to_svg()


def of_two_features() -> Pictures:
    """Yield the pictures of trees on a plane."""
    data = penguins("flipper_length_mm", "bill_depth_mm")
    yield "partition", regtree.plot_partition(RegressionTree(max_leaf_nodes=8).fit(*data), *data)
    yield "linear", RegressionTree(leaf="linear").fit(*data).to_svg(data=data)


def of_one_feature() -> Pictures:
    """Yield the pictures of trees on a line."""
    data = penguins("flipper_length_mm")
    yield "stump", RegressionTree(max_depth=1).fit(*data).to_svg(data=data)
    by_depth = {f"depth {depth}": RegressionTree(max_depth=depth).fit(*data) for depth in (1, 3)}
    yield "depths", plot_fit(by_depth, *data)
    by_leaf = {leaf: RegressionTree(leaf=leaf, max_depth=1).fit(*data) for leaf in ("mean", "ols")}
    yield "leaves", plot_fit(by_leaf, *data)

    leaves = Leaf(Fit.of(3700)), Leaf(Fit.of(5000))
    root = Branch(Fit.of(4350), Cut(feature=0, threshold=205), leaves)
    yield "by-hand", from_nodes(root, ["flipper_length_mm"], "body_mass_g").to_svg()

    rng = random.Random(0)
    x = [rng.uniform(0, 10) for _ in range(300)]
    wave = {"x (generated data)": x}, [sin(value) + rng.gauss(0, 0.15) for value in x]
    fits = {f"{leaf} leaves": RegressionTree(leaf=leaf).fit(*wave) for leaf in ("mean", "linear")}
    yield "fit", plot_fit(fits, *wave)
    yield "residuals", regtree.plot_residuals(RegressionTree(max_depth=3).fit(*wave), *wave)


def pictures() -> Pictures:
    """Yield each picture's name and text."""
    yield from of_all_features()
    yield from of_two_features()
    yield from of_one_feature()


if __name__ == "__main__":
    for name, picture in pictures():
        picture.save(HERE / "gallery" / f"{name}.svg")
