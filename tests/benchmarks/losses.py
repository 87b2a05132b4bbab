"""Poisson, quantile and monotone trees: held-out errors and time, beside their peers.

    python -m tests.benchmarks.losses [SECTION ...]

The counts, coverage and monotone sections need REGTREE_DATA. Folds are those of `accuracy`.
"""

import argparse
from statistics import geometric_mean, mean
from time import process_time

import numpy as np
from sklearn.metrics import mean_pinball_loss, mean_poisson_deviance
from sklearn.tree import DecisionTreeRegressor

from examples.insurance_pricing import generated_book, true_rate
from regtree import RegressionTree, read_table
from regtree.outputs.text.notation import aligned
from tests.benchmarks.accuracy import data_sets, fitted_folds, outside, peers_in
from tests.benchmarks.measuring import table

LARGE = 1000
"""With fewer rows, luck alone moves a coverage of 90% by more than one point."""

STRONG = 0.3
"""A number is constrained if its correlation with the target is at least this large."""


def show(title, heading, rows):
    cells = [[each if isinstance(each, str) else f"{each:.4g}" for each in row] for row in rows]
    print(f"\n{title}\n" + aligned([heading, *cells]), flush=True)


def held_out(data, **parameters):
    """Return the targets and held-out predictions of all five folds, and the mean leaves."""
    folds = list(fitted_folds(data, **parameters))
    targets = np.concatenate([y for _, _, y in folds])
    predicted = np.concatenate([tree.predict(X) for tree, X, _ in folds])
    return targets, predicted, mean(tree.n_leaves_ for tree, _, _ in folds)


def large_tables():
    for path in data_sets(outside("suite")) + data_sets(outside("more")):
        data = read_table(path)
        if len(data.y) >= LARGE:
            yield path.stem, data


def counts():
    rpart, rows = peers_in(outside("counts"), "deviance")["rpart_poisson"], []
    for path in data_sets(outside("counts")):
        targets, predicted, leaves = held_out(read_table(path), leaf="poisson")
        deviance = mean_poisson_deviance(targets, predicted)
        theirs, their_leaves = rpart[path.stem]
        rows.append((path.stem, leaves, their_leaves, deviance, deviance / theirs))
    show("Poisson leaves", ("data set", "leaves", "rpart's", "deviance", "/ rpart's"), rows)
    print(f"geometric mean {geometric_mean(row[-1] for row in rows):.3f}")


def books():
    rows = []
    for seed in range(10):
        X, claims, years = generated_book(20_000, seed)
        tree = RegressionTree(leaf="poisson").fit(X, claims, exposure=years)
        found = [name for name, share in zip(X[0], tree.feature_importances_) if share]
        ratios = np.divide(tree.predict(X), list(map(true_rate, X)))
        rows.append((seed, " ".join(found), tree.n_leaves_, np.mean(abs(ratios - 1))))
    show("Books of 20,000 policies", ("seed", "splits on", "leaves", "mean rate error"), rows)
    print(f"mean {mean(row[-1] for row in rows):.3f}")


def coverage():
    rows = []
    for name, data in large_tables():
        targets, predicted, leaves = held_out(data, leaf="quantile", quantile=0.9)
        loss = mean_pinball_loss(targets, predicted, alpha=0.9)
        shares = np.mean(targets < predicted), np.mean(targets <= predicted)
        rows.append((name, leaves, loss, *shares))
    show("The 0.9 quantile", ("data set", "leaves", "pinball loss", "below", "at or below"), rows)


def constrained_ratio(X, y, leaves):
    """Return our RMSE over scikit-learn's. In each fold, ours has no more leaves than theirs."""
    ours = theirs = 0.0
    for fold in range(5):
        seen = np.arange(len(y)) % 5 != fold
        correlations = [np.corrcoef(x, y[seen])[0, 1] if x.std() else 0 for x in X[seen].T]
        directions = [int(np.sign(r)) if abs(r) >= STRONG else 0 for r in correlations]
        if not any(directions):
            return None
        peer = DecisionTreeRegressor(max_leaf_nodes=leaves, monotonic_cst=directions)
        peer.set_params(random_state=0).fit(X[seen], y[seen])
        tree = RegressionTree(max_leaf_nodes=int(peer.get_n_leaves()), monotonic_cst=directions)
        tree.fit(X[seen], y[seen])
        ours += np.sum((y[~seen] - tree.predict(X[~seen])) ** 2)
        theirs += np.sum((y[~seen] - peer.predict(X[~seen])) ** 2)
    return np.sqrt(ours / theirs)


def monotone():
    sizes, rows = (10, 30, 100), []
    for name, data in large_tables():
        numbers = [cells for cells in data.X.cells if all(type(c) is float for c in cells)]
        X = np.array([cells for cells in numbers if np.isfinite(cells).all()]).T
        ratios = [constrained_ratio(X, np.array(data.y), leaves) for leaves in sizes if X.size]
        if ratios and all(ratios):
            rows.append((name, *ratios))
    _, *columns = zip(*rows)
    rows.append((f"geometric mean of {len(rows)}", *map(geometric_mean, columns)))
    show("Monotone: RMSE / scikit-learn's", ("data set", *(f"{n} leaves" for n in sizes)), rows)


def fit_seconds(model, *data):
    start = process_time()
    model.fit(*data)
    return process_time() - start


def speed():
    for shape in "continuous", "few-valued", "weighted":
        race(shape)


def race(shape):
    X, y, weights = table(10_000, shape)
    events = np.random.default_rng(0).poisson(np.exp(np.array(y) / 10 - 1)).tolist()
    rising = {"monotonic_cst": [1, 1, 0, 1, 1, 0, 0, 0, 0, 0]}
    wrong = {"monotonic_cst": [1, -1] * 5}
    absolute = {"criterion": "absolute_error"}
    cases = [
        ("Poisson", events, {"leaf": "poisson"}, {"criterion": "poisson"}),
        ("median", y, {"leaf": "median"}, absolute),
        ("0.9 quantile, against the median", y, {"leaf": "quantile", "quantile": 0.9}, absolute),
        ("monotone, in four features that rise", y, rising, rising),
        ("monotone, in all ten, whatever the data says", y, wrong, wrong),
    ]
    rows = []
    for name, targets, ours, theirs in cases:
        models = RegressionTree(max_depth=6, **ours), DecisionTreeRegressor(max_depth=6, **theirs)
        turns = [[fit_seconds(model, X, targets, weights) for model in models] for _ in range(3)]
        our_best, their_best = map(min, zip(*turns))
        rows.append((name, our_best, their_best, our_best / their_best))
    title = f"Fitting 10,000 rows to depth 6, {shape}"
    show(title, ("tree", "seconds", "scikit-learn's", "ratio"), rows)


SECTIONS = {each.__name__: each for each in (counts, books, coverage, monotone, speed)}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    for name in parser.parse_args().sections or SECTIONS:
        if name not in SECTIONS:
            parser.error(f"there is no section {name!r}")
        SECTIONS[name]()


if __name__ == "__main__":
    main()
