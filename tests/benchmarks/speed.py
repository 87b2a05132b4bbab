"""Time each job that has a peer beside it, in one run.

    python -m tests.benchmarks.speed [SECTION ...] [--linear-tree PYTHON] [--python PYTHON ...]

The suite section needs REGTREE_DATA, and the diagram section needs dtreeviz too. linear-tree needs
an older scikit-learn, so name a Python that has both.
"""

import argparse
import compileall
import subprocess
import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean
from time import perf_counter

import numpy as np
from sklearn.tree import DecisionTreeRegressor

import regtree
from regtree import RegressionTree, read_table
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
    """The two take turns, so that a slow spell of the machine falls on both."""
    turns = [(seconds(ours, budget / 2), seconds(theirs, budget / 2)) for _ in range(4)]
    report(job, *map(min, zip(*turns)))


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
    turns = [
        (
            five_folds(path, "mean").seconds,
            peers.seconds_of_five_fits(path, peers.SearchAndResiduals),
        )
        for path in paths
    ]
    report(
        "default tree and intervals, against a grid search and residuals",
        *map(geometric_mean, zip(*turns)),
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


def explorer(options):
    from regtree.command.explorer.answers import Explorer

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


def pythons(options):
    """Other interpreters lack scikit-learn, so they are timed against this one."""
    script = """from functools import partial
from regtree import RegressionTree
from tests.benchmarks.measuring import seconds, table
print(seconds(partial(RegressionTree({}).fit, *table(10_000))))"""
    words = "-m", "regtree", "fit", csv_file(options.folder, 1000), "--max-depth", 6

    def times(interpreter):
        run = partial(python, interpreter=interpreter)
        run("-m", "compileall", "-q", Path(regtree.__file__).parent)
        yield "CSV file to rules, 1,000 rows", seconds(partial(run, *words), 3)
        yield "bare fit, 10,000 rows", float(run("-c", script.format("max_depth=6")))
        yield "default tree, 10,000 rows", float(run("-c", script.format("")))

    ours = dict(times(sys.executable))
    for interpreter in options.python:
        version = python("--version", interpreter=interpreter).strip()
        for job, taken in times(interpreter):
            report(f"{version}, {job}", taken, ours[job])


def million(options):
    """With two jobs, the peak is that of the larger process, and the other is nearly as large."""
    fit = "-m", "regtree", "fit", csv_file(options.folder, 1_000_000)
    for option in "--max-depth=8", "--jobs=1", "--jobs=2":
        start = perf_counter()
        peak = peak_megabytes(*fit, option)
        print(f"a million rows, {option}: {perf_counter() - start:.1f} s and {peak:.0f} MB")


def cores(options):
    """The command's self-sized trees, against those of the checkout that --before names."""
    for rows, leaf in (30_000, "mean"), (60_000, "mean"), (30_000, "linear"):
        words = "-m", "regtree", "fit", csv_file(options.folder, rows), "--leaf", leaf
        ours = seconds(partial(python, *words))
        job = f"the command, {rows:,} rows, {leaf} leaves"
        report(f"{job}, against --jobs 1", ours, seconds(partial(python, *words, "--jobs", 1)))
        if options.before:
            theirs = seconds(partial(python, "-E", *words, cwd=options.before))
            report("  against the earlier release", ours, theirs)


SECTIONS = {
    "process": process,
    "fit": fit,
    "predict": predict,
    "suite": over_the_suite,
    "diagram": diagram,
    "pythons": pythons,
    "explorer": explorer,
    "cores": cores,
    "million": million,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--linear-tree", metavar="PYTHON")
    parser.add_argument("--before", metavar="FOLDER", help="a checkout of an earlier release")
    parser.add_argument("--python", nargs="*", default=[], help="other interpreters to time")
    options = parser.parse_args()
    compileall.compile_dir(
        Path(regtree.__file__).parent, quiet=1
    )  # as installing does, and did for the peers
    with tempfile.TemporaryDirectory() as folder:
        options.folder = Path(folder)
        for section in options.sections or SECTIONS:
            SECTIONS[section](options)
