"""`RegressionTree`: a thin facade over the layers, in scikit-learn's manner."""

import os
import sys
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from math import isfinite
from typing import TYPE_CHECKING, Any, Protocol, overload

from ..arithmetic.stats import r_squared
from ..errors import MAX_MODEL_BYTES, RegtreeError
from ..inputs.checks import (
    checked_weights,
    held_out_data,
    prediction_row,
    prediction_rows,
    training_data,
    training_frame,
)
from ..learning.leaf_model import LeafModel
from ..learning.pruning import merge, reduced_error, with_leaves
from ..learning.training import train
from ..learning.watcher import NOBODY, Watcher
from ..model.predictions import Constant
from ..model.tree import follow
from .fitted import FittedTree
from .parameters import DEFAULTS, check_names, checked, column_keys, plain, whole

if TYPE_CHECKING:
    from numpy import float64
    from numpy.typing import NDArray


class HasNdim(Protocol):
    """A NumPy array or a pandas frame."""

    @property
    def ndim(self) -> int:
        """The number of axes."""


class RegressionTree(FittedTree):
    """A regression tree. With no parameters, it chooses its own size by cross-validation.

    leaf: "mean", "median", "ols" (least squares), "linear" (regularised), or a `LeafModel`.
    max_depth, max_leaf_nodes: limits on size. With a limit on leaves, growth is best first.
    min_samples_split, min_samples_leaf: the fewest rows in a node that is split, and in a leaf.
    min_gain: the least drop in summed error that a split must bring.
    ccp_alpha: the cost-complexity penalty for each leaf, in mean error.
    pruning: "cv", "1se", None, or "auto", which prunes only if no limit above is given.
    categorical: the names or positions of number-coded columns that are categories.
    multiway: give each level of a category its own branch, as ID3 does.
    random_state: seeds the folds.

    >>> tree = RegressionTree(max_depth=1).fit({"size": [1, 2, 3, 4]}, [5, 5, 9, 9])
    >>> tree
    <RegressionTree(max_depth=1): 2 leaves, depth 1>
    >>> tree.predict([{"size": 1.5}, {"size": 7}])
    [5.0, 9.0]
    """

    def __init__(
        self,
        *,
        leaf: str | LeafModel = "mean",
        max_depth: int | None = None,
        max_leaf_nodes: int | None = None,
        min_samples_split: int | None = None,
        min_samples_leaf: int | None = None,
        min_gain: float | None = None,
        ccp_alpha: float | None = None,
        pruning: str | None = "auto",
        categorical: Iterable[str | int] = (),
        multiway: bool = False,
        random_state: int = 0,
    ) -> None:
        self.leaf = leaf
        self.max_depth = max_depth
        self.max_leaf_nodes = max_leaf_nodes
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_gain = min_gain
        self.ccp_alpha = ccp_alpha
        self.pruning = pruning
        self.categorical = categorical
        self.multiway = multiway
        self.random_state = random_state

    def fit(
        self,
        X: object,
        y: object,
        sample_weight: object = None,
        *,
        feature_names: Iterable[str] | None = None,
        watcher: Watcher = NOBODY,
    ) -> "RegressionTree":
        """Learn the tree, and return this estimator. The inputs are neither changed nor kept.

        X is rows (lists, tuples or dicts), a dict of columns, an array or a data frame. None and
        NaN are missing. A `watcher` is told of each step.
        """
        parameters = self.get_params()
        settings, frame = checked(parameters), training_frame(X, feature_names)
        data = training_data(frame, y, sample_weight, column_keys(self.categorical))
        name = getattr(y, "name", None)
        target = name if isinstance(name, str) and name else "y"
        self.model_ = replace(train(data, settings, watcher), target=target, named=frame.named)
        self.parameters_ = plain(parameters)
        return self

    @overload
    def predict(self, X: HasNdim) -> "NDArray[float64]": ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, X: object) -> list[float]: ...
    def predict(self, X: object) -> "list[float] | NDArray[float64]":
        """Return a prediction for each row: an array for NumPy or pandas input, or else a list."""
        values = self.model_.predictions(prediction_rows(self.model_, X))
        if hasattr(X, "ndim") or (hasattr(X, "__array__") and not hasattr(X, "columns")):
            if numpy := sys.modules.get("numpy"):
                array: NDArray[float64] = numpy.array(values, dtype=float)
                return array
        return values

    def predict_one(self, row: Any) -> float:
        """Return the prediction for one row.

        >>> tree = RegressionTree(max_depth=1).fit([[1], [2], [3], [4]], [4, 6, 9, 9])
        >>> tree.predict_one([4])
        9.0
        """
        tree = self.model_
        try:  # a list of finite numbers needs no more checks, and their sum shows that it is one
            ready = (
                type(row) is list
                and len(row) == tree.plain_width
                and type(total := sum(row, 0.0)) is float
                and isfinite(total)
            )
        except (TypeError, OverflowError):
            ready = False
        return tree.predict(row if ready else prediction_row(tree, row))

    def apply(self, X: object) -> list[int]:
        """Return the number of the node at which each row ends. Parents count first, left to right.

        >>> tree = RegressionTree(max_depth=1).fit([[1], [2], [3], [4]], [4, 6, 9, 9])
        >>> tree.apply([[1], [4]])
        [1, 2]
        """
        return [follow(self.model_.start, row).number for row in prediction_rows(self.model_, X)]

    def score(self, X: object, y: object, sample_weight: object = None) -> float:
        """Return R squared: 1 for a perfect fit, and 0 for one as good as the mean."""
        data = held_out_data(self.model_, X, y)
        weights = checked_weights(sample_weight, len(data.targets))
        return r_squared(data.targets, self.model_.predictions(data.rows), weights)

    def pruned(
        self,
        X: object = None,
        y: object = None,
        method: str = "reduced_error",
        *,
        max_leaf_nodes: int | None = None,
        watcher: Watcher = NOBODY,
    ) -> "RegressionTree":
        """Return a new, smaller tree: pruned on held-out rows, to a number of leaves, or both.

        >>> tree = RegressionTree(pruning=None).fit([[1], [2], [3], [4]], [4, 6, 9, 9])
        >>> tree.n_leaves_, tree.pruned([[1], [2], [3]], [5, 5, 9]).n_leaves_
        (3, 2)
        """
        tree = self.model_
        if method not in ("reduced_error", "merge"):
            raise RegtreeError(f'method must be "reduced_error" or "merge", not {method!r}.')
        if X is None and max_leaf_nodes is None:
            raise RegtreeError(
                "Give held-out rows, as pruned(X, y), or a size, as pruned(max_leaf_nodes=8)."
            )
        if X is not None:
            if method == "merge" and not isinstance(tree.root.fit.prediction, Constant):
                raise RegtreeError(
                    '"merge" averages constant leaves. For these, use "reduced_error".'
                )
            prune = merge if method == "merge" else reduced_error
            tree = replace(tree, root=prune(tree, held_out_data(tree, X, y), watcher))
        if max_leaf_nodes is not None:
            tree = replace(
                tree, root=with_leaves(tree.root, whole("max_leaf_nodes", max_leaf_nodes, 1))
            )
        smaller = copy(self)
        smaller.model_ = replace(tree, sizes=())
        return smaller

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """Return the parameters, as they were given."""
        return {name: getattr(self, name) for name in DEFAULTS}

    def set_params(self, **parameters: object) -> "RegressionTree":
        """Change parameters for the next `fit`, and return this estimator."""
        check_names(parameters)
        vars(self).update(parameters)
        return self

    def __sklearn_tags__(self) -> object:
        from sklearn.utils import InputTags, RegressorTags, Tags, TargetTags

        inputs = InputTags(allow_nan=True, string=True)
        return Tags(
            "regressor",
            TargetTags(required=True),
            regressor_tags=RegressorTags(),
            input_tags=inputs,
        )

    def __eq__(self, other: object) -> bool:
        """Fitted trees are equal if their models are, and others if their parameters are."""
        if not isinstance(other, RegressionTree):
            return NotImplemented
        return bool(getattr(self, "model_", repr(self)) == getattr(other, "model_", repr(other)))

    def __hash__(self) -> int:
        return hash(RegressionTree)  # fitting changes what it equals

    def __repr__(self) -> str:
        given = [
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(DEFAULTS[name])
        ]
        call = f"{type(self).__name__}({', '.join(given)})"
        if not hasattr(self, "model_"):
            return call
        return f"<{call}: {self.n_leaves_} {'leaf' if self.n_leaves_ == 1 else 'leaves'}, depth {self.depth_}>"


def from_json(text: str | bytes) -> RegressionTree:
    """Return the tree that `to_json` wrote.

    >>> tree = RegressionTree(max_depth=1).fit([[1], [2], [3], [4]], [4, 6, 9, 9])
    >>> from_json(tree.to_json()) == tree
    True
    """
    from ..outputs.saving.reading import from_json

    if not isinstance(text, (str, bytes)):
        raise RegtreeError(
            f"from_json takes JSON text, not {type(text).__name__}. For a file, use load(path)."
        )
    model, saved = from_json(text)
    try:
        check_names(saved)
        if not isinstance(leaf := saved.get("leaf"), str):
            raise RegtreeError("leaf must be text.")
        parameters = plain(DEFAULTS | saved | {"leaf": "mean"}) | {"leaf": leaf}
    except RegtreeError as error:
        raise RegtreeError(f"The saved model is damaged: {error}") from None
    tree = RegressionTree().set_params(**parameters)
    tree.model_, tree.parameters_ = model, parameters
    return tree


def load(path: "str | os.PathLike[str]") -> RegressionTree:
    """Return the tree that `save` wrote. Nothing in the file is run, and all of it is checked."""
    from ..files import read_bytes

    return from_json(read_bytes(path, MAX_MODEL_BYTES))
