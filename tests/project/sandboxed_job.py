"""A program that locks itself in, and only then uses the library for the first time.

test_anywhere.py runs it in a new process, after the import that the manual advises.
"""

import sys
from datetime import date

import regtree

HARMLESS_EVENTS = {"array.__new__", "builtins.id", "sys._getframe", "sys._getframemodulename"}
forbidden = []


def guard(event, arguments):
    """Refuse to open a file, load a module, run new code or do anything else that is audited."""
    if event not in HARMLESS_EVENTS:
        forbidden.append(event)  # in case the library catches the error
        raise PermissionError(f"The sandbox forbids {event} {arguments!r:.200}")


sys.addaudithook(guard)

X = {
    "größe": list(range(60)),
    "kind": ["a", "Köln", None] * 20,
    "day": ["2024-01-01", date(2024, 2, 1)] * 30,
}
y = [abs(x - 30) + 9 * (x % 3) + 20 * (x % 2) for x in range(60)]
row = {name: cells[0] for name, cells in X.items()}
KINDS = [{"leaf": leaf} for leaf in ("mean", "median", "quantile", "poisson", "ols", "linear")]
KINDS += [{"multiway": True}, {"monotonic_cst": {"größe": 1}, "ordered": {"kind": ["a", "Köln"]}}]

for name in regtree.__all__:
    getattr(regtree, name)

for kind in KINDS:
    tree = regtree.RegressionTree(**kind).fit(X, y)
    tree.predict(X)
    tree.predict_interval(X)
    tree.pruned(X, y).calibrated(X, y)
    assert regtree.from_json(tree.to_json().encode()) == tree

    tree.print_rules()
    print(ascii([tree.to_text(), str(tree.explain(row)), str(regtree.evaluate(tree, X, y))]))
    tree.to_svg(data=(X, y))
    tree.to_dot()
    tree.to_mermaid()
    regtree.plot_fit(tree, X, y, "größe")
    regtree.plot_partition(tree, X, y, ["größe", "day"])
    regtree.plot_predictions(tree, X, y)
    regtree.plot_residuals(tree, X, y, "größe")
    regtree.plot_importances(tree)
    regtree.plot_pruning(tree)

    tree.to_python()
    tree.to_javascript()
    tree.to_c(precision="float", header=True)
    for dialect in "sqlite", "duckdb", "postgresql", "mysql", "spark":
        tree.to_sql(dialect)

small = regtree.RegressionTree(max_depth=2)
regtree.train_test_split(X, y)
regtree.cross_validate(small, X, y)
regtree.compare(X, y)._repr_html_()
regtree.tune(small, X, y, {"max_depth": [1, 2]}).to_svg()
regtree.steps(small, X, y)._repr_html_()
regtree.stability(small, X, y, repeats=3).to_svg()
regtree.from_nodes(regtree.Leaf(regtree.Fit.of(5)), ["x"]).to_svg()
try:
    regtree.RegressionTree(categorical=["knid"]).fit(X, y)
except regtree.RegtreeError as error:
    assert "Did you mean 'kind'?" in str(error)

print("Forbidden:", forbidden)
