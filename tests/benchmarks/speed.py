"""Time every feature beside its peer, in one run.

    python -m tests.benchmarks.speed [SECTION ...] [--linear-tree PYTHON]

The suite section needs REGTREE_DATA, and the diagram section needs dtreeviz too. linear-tree needs
an older scikit-learn, so name a Python that has both.
"""

import argparse
import compileall
import subprocess
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from sklearn.tree import DecisionTreeRegressor

import regtree
from regtree import RegressionTree, read_table
from regtree.learning.pruning_path import pruning_path
from tests.benchmarks import peers
from tests.benchmarks.accuracy import data_sets, five_folds, outside
from tests.benchmarks.measuring import (
    SHAPES,
    csv_file,
    mixed_table,
    peak_megabytes,
    python,
    seconds,
    table,
)


def report(job, ours, theirs, unit="s"):
    ratio = (
        f"{theirs / ours:.1f} times less" if ours < theirs else f"{ours / theirs:.1f} times more"
    )
    print(f"{job:58} {ours:9.3g} {unit:2} against {theirs:9.3g} {unit:2} {ratio}", flush=True)


def race(job, ours, theirs, budget=1.0):
    report(job, seconds(ours, budget), seconds(theirs, budget))


def process(options):
    race(
        "import",
        partial(python, "-c", "import regtree"),
        partial(python, "-c", "import sklearn.tree"),
        4,
    )
    race(
        "  and RegressionTree from it",
        partial(python, "-c", "from regtree import RegressionTree"),
        partial(python, "-c", "import sklearn.tree"),
        4,
    )
    for rows in 1000, 10_000, 100_000:
        path = csv_file(options.folder, rows)
        ours, theirs = (
            ("-m", "regtree", "fit", path, "--max-depth", 6),
            (peers.__file__, "rules", path),
        )
        race(
            f"CSV file to rules, {rows:,} rows", partial(python, *ours), partial(python, *theirs), 4
        )
        report(
            f"  peak memory, {rows:,} rows", peak_megabytes(*ours), peak_megabytes(*theirs), "MB"
        )


def fit(options):
    cases = [(rows, "continuous", {"max_depth": 6}) for rows in (1000, 10_000, 100_000)]
    cases += [(10_000, "continuous", {"min_samples_leaf": 5})]
    cases += [(rows, shape, {"max_depth": 6}) for shape in SHAPES[1:] for rows in (1000, 10_000)]
    for rows, shape, limits in cases:
        X, y, weights = table(rows, shape)
        encoded = peers.one_hot(zip(*X)) if shape == "text" else X
        ours, theirs = RegressionTree(**limits), DecisionTreeRegressor(**limits)
        race(
            f"fit, {rows:,} rows, {shape}, {limits}",
            partial(ours.fit, X, y, weights),
            partial(theirs.fit, encoded, y, weights),
        )
    X, y, _ = table(10_000)
    median = DecisionTreeRegressor(max_depth=6, criterion="absolute_error")
    race(
        "fit, median leaves, 10,000 rows",
        partial(RegressionTree(leaf="median", max_depth=6).fit, X, y),
        partial(median.fit, X, y),
    )
    X, y, _ = table(2000, width=3)
    textbook = partial(peers.refitting_model_tree, np.array(X), np.array(y), 3, 10)
    race(
        "fit, ols leaves, 2,000 rows",
        partial(RegressionTree(leaf="ols", max_depth=3).fit, X, y),
        textbook,
    )
    X, y = mixed_table()
    race(
        "fit, linear leaves, 5,000 mixed rows",
        partial(RegressionTree(leaf="linear").fit, X, y),
        partial(DecisionTreeRegressor().fit, peers.one_hot(zip(*X)), y),
    )


def predict(options):
    X, y, _ = table(10_000)
    ours, theirs = (
        RegressionTree(max_depth=6).fit(X, y),
        DecisionTreeRegressor(max_depth=6).fit(X, y),
    )
    race(
        "predict_one, 1,000 calls",
        lambda: [ours.predict_one(row) for row in X[:1000]],
        lambda: [theirs.predict([row]) for row in X[:1000]],
    )
    race("predict, 10,000 rows", partial(ours.predict, X), partial(theirs.predict, X))


def over_the_suite(options):
    paths = data_sets(outside("suite"))
    ours = geometric_mean(five_folds(path, "mean").seconds for path in paths)
    report(
        "default tree, against a grid search",
        ours,
        geometric_mean(peers.seconds_of_five_fits(path, peers.grid_search) for path in paths),
    )
    if not options.linear_tree:
        print("linear leaves: left out, for want of --linear-tree")
        return
    theirs = geometric_mean(
        float(
            subprocess.check_output(
                [options.linear_tree, "-W", "ignore", peers.__file__, "linear-tree", path]
            )
        )
        for path in paths
    )
    report(
        "one fit of linear leaves, against the five that cross-validate linear-tree",
        geometric_mean(five_folds(path, "linear").seconds for path in paths) / 5,
        theirs,
    )


def diagram(options):
    if not find_spec("dtreeviz"):
        print("diagram: left out, for want of dtreeviz")
        return
    data = read_table(outside("suite/concrete.csv"))
    X, y = np.array(data.X.cells).T, np.array(data.y)
    ours = partial(RegressionTree(max_depth=3).fit(data.X, data.y).to_svg, data=(data.X, data.y))
    theirs = partial(
        peers.dtreeviz_svg,
        DecisionTreeRegressor(max_depth=3).fit(X, y),
        X,
        y,
        data.feature_names,
        data.target,
    )
    race("diagram with data, against dtreeviz", ours, theirs, 4)
    report("  its size", len(ours().encode()) / 1000, len(theirs().encode()) / 1000, "kB")


def jobs(rows, folder):
    """Every other feature, on so many rows and a tree with a leaf for each."""
    (X, y, _), path, model = table(rows), csv_file(folder, rows), folder / "tree.json"
    tree, small = RegressionTree(pruning=None).fit(X, y), RegressionTree(max_depth=3).fit(X, y)
    levels = [[f"level {row % (rows // 10)}"] for row in range(rows)]
    tree.save(model)
    yield "read_table", partial(read_table, path)
    yield "default tree", partial(RegressionTree().fit, X, y)
    yield "median leaves, depth 3", partial(RegressionTree(leaf="median", max_depth=3).fit, X, y)
    yield "ols leaves, depth 1", partial(RegressionTree(leaf="ols", max_depth=1).fit, X, y)
    yield "linear leaves", partial(RegressionTree(leaf="linear").fit, X, y)
    yield "a level for every ten rows, depth 6", partial(RegressionTree(max_depth=6).fit, levels, y)
    yield "pruning path", partial(pruning_path, tree.root_)
    yield "prune on held-out rows", partial(tree.pruned, X, y[::-1])
    yield "prune to half the leaves", partial(tree.pruned, max_leaf_nodes=rows // 2)
    yield (
        "tune, 10 values",
        partial(regtree.tune, small, X, y, {"min_samples_split": range(100, 1100, 100)}),
    )
    yield "steps, depth 3", partial(regtree.steps, small, X, y)
    yield "rules", lambda: list(map(str, tree.rules()))
    for name in "to_text", "to_json", "to_python", "to_javascript", "to_c", "to_sql":
        yield name, getattr(tree, name)
    yield "load", partial(regtree.load, model)
    yield "to_svg, every node", partial(tree.to_svg, max_depth=None)
    yield "to_dot, every node", partial(tree.to_dot, max_depth=None)
    yield "to_svg with data, depth 3", partial(small.to_svg, data=(X, y))
    small.save(model)
    model.write_text(
        model.read_text().replace('"Feature', '"x').replace('"named": false', '"named": true')
    )
    for verb in "predict", "evaluate", "explain":
        yield f"regtree {verb}", partial(python, "-m", "regtree", verb, model, path)


def scaling(options):
    small, large = (
        {name: seconds(job, 0.3) for name, job in jobs(rows, options.folder)}
        for rows in (5000, 50_000)
    )
    for name in small:
        print(
            f"{name:40} 5,000: {small[name]:7.3f} s   50,000: {large[name]:7.3f} s"
            f"   {large[name] / small[name]:5.1f} times"
        )


def explorer(options):
    from regtree.front.explorer import Explorer

    X, y, _ = table(200, width=3)
    (path := options.folder / "small.csv").write_text(
        "".join(f"{x[0]},{target}\n" for x, target in zip(X, y))
    )

    def view(asked):  # a new explorer each time, since one remembers its fits
        return Explorer(read_table(path), RegressionTree().get_params(), []).view(asked)

    for leaf in "mean", "median", "ols", "linear":
        times = [
            seconds(partial(view, {"leaf": leaf, "pruning": pruning}), 0.5)
            for pruning in ("auto", "none")
        ]
        print(f"explorer, 200 rows, {leaf} leaves: {times[0]:.3f} s, or {times[1]:.3f} s unpruned")


def million(options):
    words, peaks = (
        ("-m", "regtree", "fit", csv_file(options.folder, 1_000_000), "--max-depth", 8),
        [],
    )
    taken = seconds(lambda: peaks.append(peak_megabytes(*words)))
    print(f"a million rows, CSV file to rules, depth 8: {taken:.1f} s and {peaks[0]:.0f} MB")


SECTIONS = {
    "process": process,
    "fit": fit,
    "predict": predict,
    "suite": over_the_suite,
    "diagram": diagram,
    "scaling": scaling,
    "explorer": explorer,
    "million": million,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--linear-tree", metavar="PYTHON")
    options = parser.parse_args()
    compileall.compile_dir(
        Path(regtree.__file__).parent, quiet=1
    )  # as installing does, and did for the peers
    with tempfile.TemporaryDirectory() as folder:
        options.folder = Path(folder)
        for section in options.sections or SECTIONS:
            SECTIONS[section](options)
