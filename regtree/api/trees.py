"""Trees that were not fitted here: saved ones, hand-made ones and those of scikit-learn."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..errors import MAX_MODEL_BYTES, RegtreeError
from ..files import FilePath, read_bytes
from ..model.nodes import Branch, Leaf, Node
from ..model.schema import Feature, Schema
from ..model.tree import Tree
from ..storage import reading, writing
from ..storage.scikit_learn import imported
from .estimator import RegressionTree, holding
from .parameters import loaded


def from_json(text: str | bytes) -> RegressionTree:
    """Return the tree that `to_json` wrote.

    >>> tree = RegressionTree(max_depth=1).fit([[1], [2], [3], [4]], [4, 6, 9, 9])
    >>> from_json(tree.to_json()) == tree
    True
    """
    if not isinstance(text, (str, bytes)):
        kind = type(text).__name__
        raise RegtreeError(f"from_json takes JSON text, not {kind}. For a file, use load(path).")
    document = reading.document(text)
    try:
        model, saved = reading.read_model(document)
        parameters = loaded(saved)
    except RegtreeError as error:
        raise RegtreeError(f"The saved model is damaged: {error} Save it again.") from None
    return holding(model, parameters)


def load(path: FilePath) -> RegressionTree:
    """Return the tree that `save` wrote. Nothing in the file is run, and all of it is checked."""
    return from_json(read_bytes(path, MAX_MODEL_BYTES))


def from_nodes(root: Node, features: Iterable[str | Feature], target: str = "y") -> RegressionTree:
    """Return a tree that was made by hand. A feature that is only a name is a number.

    >>> from regtree import Cut, Fit
    >>> root = Branch(Fit.of(7), Cut(feature=0, threshold=2.5), (Leaf(Fit.of(5)), Leaf(Fit.of(9))))
    >>> from_nodes(root, ["size"]).print_rules()
    size < 2.5000 => 5.0000
    size >= 2.5000 => 9.0000
    """
    columns = tuple(each if isinstance(each, Feature) else Feature(each) for each in features)
    try:  # it must pass the checks that a stranger's file does
        if not isinstance(root, (Branch, Leaf)):
            raise RegtreeError(f"the root must be a Branch or a Leaf, not {root!r:.60}.")
        text = writing.to_json(Tree(root, Schema(columns, target)), {})
        model, _ = reading.read_model(reading.document(text))
    except (ValueError, TypeError, AttributeError) as error:
        raise RegtreeError(f"These nodes do not make a tree: {error}") from None
    return holding(model, {})


def from_sklearn(
    tree: Any,
    feature_names: Iterable[str] | None = None,
    target: str = "y",
    *,
    columns: Iterable[int] | None = None,
    categories: Mapping[str, object] | None = None,
) -> RegressionTree:
    """Return a tree that predicts exactly as this `DecisionTreeRegressor` does.

    It may be one member of a forest or of a boosted model, such as `forest.estimators_[0]`. If a
    member saw only some of the named columns, `columns` has their places. `categories` has the
    labels of its categorical columns, by name, since only its ensemble keeps those.
    """
    return holding(
        imported(tree, feature_names, target, columns, {} if categories is None else categories), {}
    )
