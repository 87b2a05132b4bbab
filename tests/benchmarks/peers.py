"""The other libraries' side of each job. This file also runs alone, in linear-tree's environment.

python peers.py rules FILE           a depth-6 scikit-learn tree, from a CSV file to text
python peers.py linear-tree FILE     prints the seconds that linear-tree's five fits take
"""

import csv
import sys
from time import perf_counter


def rules(path):
    from sklearn.tree import DecisionTreeRegressor, export_text

    with open(path) as file:
        reader = csv.reader(file)
        names, rows = next(reader), [list(map(float, row)) for row in reader]
    tree = DecisionTreeRegressor(max_depth=6).fit(
        [row[:-1] for row in rows], [row[-1] for row in rows]
    )
    print(export_text(tree, feature_names=names[:-1]))


def one_hot(columns, drop_first=False, fill=False):
    import numpy as np

    encoded = []
    for column in columns:
        if any(isinstance(value, str) for value in column):
            encoded += [
                [value == level for value in column]
                for level in sorted(set(column), key=str)[drop_first:]
            ]
        else:
            values = np.array(column, dtype=float)
            encoded.append(np.nan_to_num(values, nan=np.nanmedian(values)) if fill else values)
    return np.array(encoded, dtype=float).T


def seconds_of_five_fits(path, make, **encoding):
    import numpy as np

    def converted(column):
        try:
            return [float(cell or "nan") for cell in column]
        except ValueError:
            return column

    with open(path) as file:
        *columns, y = map(converted, zip(*list(csv.reader(file))[1:]))
    X, y, start = one_hot(columns, **encoding), np.array(y), perf_counter()
    for fold in range(5):
        kept = np.arange(len(y)) % 5 != fold
        make(y[kept]).fit(X[kept], y[kept])
    return perf_counter() - start


class SearchAndResiduals:
    """A grid search for the tree's size, and then the held-out residuals that intervals need."""

    def __init__(self, y):
        shares = 0, 1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2
        penalties = [y.var() * share for share in shares]
        self.grid = {"min_samples_leaf": [1, 2, 5, 10, 20, 50], "ccp_alpha": penalties}

    def fit(self, X, y):
        from sklearn.model_selection import GridSearchCV, cross_val_predict
        from sklearn.tree import DecisionTreeRegressor

        tree = DecisionTreeRegressor(random_state=0)
        search = GridSearchCV(tree, self.grid, scoring="neg_mean_squared_error").fit(X, y)
        return y - cross_val_predict(search.best_estimator_, X, y)


def linear_tree(path):
    from lineartree import LinearTreeRegressor
    from sklearn.linear_model import LinearRegression

    print(
        seconds_of_five_fits(
            path, lambda y: LinearTreeRegressor(LinearRegression()), drop_first=True, fill=True
        )
    )


def refitting_model_tree(X, y, depth, least):
    """The textbook's way: least squares on both sides of every threshold."""
    import numpy as np

    def error(rows):
        return np.linalg.lstsq(design[rows], y[rows])[1].sum()

    if depth == 0 or len(y) < 2 * least:
        return
    design, orders = np.column_stack([np.ones(len(y)), X]), np.argsort(X, axis=0).T
    cuts = ((order[:k], order[k:]) for order in orders for k in range(least, len(y) - least + 1))
    for rows in min(cuts, key=lambda sides: sum(map(error, sides))):
        refitting_model_tree(X[rows], y[rows], depth - 1, least)


def dtreeviz_svg(tree, X, y, names, target):
    import dtreeviz

    return dtreeviz.model(tree, X, y, feature_names=names, target_name=target).view().svg()


if __name__ == "__main__":
    {"rules": rules, "linear-tree": linear_tree}[sys.argv[1]](sys.argv[2])
