"""`RegressionTree`: a thin facade over the layers, in scikit-learn's manner."""

from collections.abc import Iterable, Mapping
from copy import copy, deepcopy
from dataclasses import replace
from math import isfinite
from typing import TYPE_CHECKING, Any, Literal, Protocol, overload

from ..arithmetic.stats import r_squared
from ..errors import RegtreeError
from ..files import FilePath, write
from ..inputs.arguments import amount, whole
from ..inputs.checks import (
    prediction_row,
    prediction_rows,
    training_frame,
)
from ..inputs.roles import check_sizes, checked_exposures, scoring_data
from ..learning.cart.growth import Watcher
from ..learning.size.leaf_count import with_leaves
from ..learning.size.other_rows import pruning_method
from ..learning.training import train
from ..learning.validation.errors import held_out_errors
from ..model.held_out import Interval
from ..model.nodes import Node
from ..model.paths import follow
from ..model.tree import Size, Tree
from .outputs import Outputs
from .parameters import (
    Parameters,
    checked,
    given,
    loaded,
    saved,
    seed,
    training_data_for,
)
from .scikit_learn import (
    Vector,
    as_array,
    check_exposure_is_routed,
    metadata_request,
    not_fitted,
    tags,
)

if TYPE_CHECKING:
    from typing import Unpack

    from numpy import float64
    from numpy.typing import NDArray

    from ..outputs.diagram.diagram import DiagramOptions
    from ..outputs.text.evaluation import Evaluation


class HasNdim(Protocol):
    """A NumPy array or a pandas frame."""

    @property
    def ndim(self) -> int:
        """The number of axes."""


class RegressionTree(Parameters, Outputs):
    """A regression tree. With no parameters, it chooses its own size by cross-validation.

    leaf: "mean", "median", "quantile", "poisson", "ols", "linear", "spline", or a `LeafModel`.
    max_depth, max_leaf_nodes: limits on size. With a limit on leaves, growth is best first.
    min_samples_split, min_samples_leaf: the fewest rows in a node that is split, and in a leaf.
    min_gain: the least drop in summed error that a split must bring.
    ccp_alpha: the cost-complexity penalty for each leaf, in mean error.
    pruning: "cv", "1se", None, or "auto", which prunes only if no limit above is given.
    categorical: the names or positions of number-coded columns that are categories.
    multiway: give each level of a category its own branch, as ID3 does.
    random_state: seeds the folds.
    quantile: the share of targets that a "quantile" leaf has below its prediction.
    monotonic_cst: 1 for each column that may only raise the prediction, and -1 for only lower.
    ordered: the levels, from lowest to highest, of each category that has an order.
    time: the column that orders the rows, so that errors are for later ones. "auto" takes the first
        date column, and None takes none.
    max_error: for a "spline", the most by which it may miss a row. It gets as few leaves as it can.
    n_jobs: the processes that grow the folds' trees side by side. -1 takes one for each core.

    >>> tree = RegressionTree(max_depth=1).fit({"size": [1, 2, 3, 4]}, [5, 5, 9, 9])
    >>> tree
    <RegressionTree(max_depth=1): 2 leaves, depth 1>
    >>> tree.predict([{"size": 1.5}, {"size": 7}])
    [5.0, 9.0]
    >>> tree.rules()
    [<Rule size < 2.5000 => 5.0000>, <Rule size >= 2.5000 => 9.0000>]
    """

    parameters_: dict[str, object]  # as they were when the model was fitted
    feature_names_in_: list[str]
    _is_clone = False  # whether scikit-learn made this copy, for its own tools to use

    # Learning

    def fit(
        self,
        X: object,
        y: object,
        sample_weight: object = None,
        *,
        groups: object = None,
        exposure: object = None,
        time: object = None,
        feature_names: Iterable[str] | None = None,
        watcher: Watcher | None = None,
    ) -> RegressionTree:
        """Learn the tree, and return this estimator. The inputs are neither changed nor kept.

        X is rows (lists, tuples or dicts), a dict of columns, an array or a data frame. None and
        NaN are missing. Rows with the same label among `groups`, such as one patient's visits, are
        held out together. `exposure` is what each count of a "poisson" tree was counted over.
        `time` has each row's time, where that is no column of X.
        A `watcher` is called with each node as it is settled.
        """
        if self._is_clone and exposure is not None:
            check_exposure_is_routed()
        parameters = self.get_params() | {"random_state": seed(self.random_state)}
        settings = checked(parameters)
        frame = training_frame(X, feature_names)
        data = training_data_for(
            parameters, frame, y, sample_weight, groups=groups, exposure=exposure, time=time
        )
        model = train(data, settings, watcher).tree
        return self._holding(model, loaded(saved(parameters)))

    def pruned(
        self,
        X: object = None,
        y: object = None,
        method: str = "reduced_error",
        *,
        sample_weight: object = None,
        exposure: object = None,
        max_leaf_nodes: int | None = None,
    ) -> RegressionTree:
        """Return a new, smaller tree: pruned on held-out rows, to a number of leaves, or both."""
        tree, root = self.model_, self.root_
        if X is None and max_leaf_nodes is None:
            raise RegtreeError(
                "Give held-out rows, as pruned(X, y), or a size, as pruned(max_leaf_nodes=8)."
            )
        if X is not None:
            prune = pruning_method(method, tree)
            root = prune(tree, scoring_data(tree, X, y, sample_weight, exposure)).node
        if max_leaf_nodes is not None:
            root = with_leaves(root, whole("max_leaf_nodes", max_leaf_nodes, 1))
        return copy(self)._holding(tree.with_root(root), self.parameters_)

    def calibrated(
        self, X: object, y: object, sample_weight: object = None, *, exposure: object = None
    ) -> RegressionTree:
        """Return a new tree that predicts the same, with errors and intervals from unseen rows."""
        tree = self.model_
        data = scoring_data(tree, X, y, sample_weight, exposure)
        check_sizes(data)
        rows, guessed = len(data.targets), [tree.root.fit.value] * len(data.targets)
        held_out = held_out_errors(tree, data, tree.predictions(data.rows), guessed, rows, "given")
        return copy(self)._holding(replace(tree, held_out=held_out), self.parameters_)

    def _holding(self, model: Tree, parameters: dict[str, object]) -> RegressionTree:
        """Return this estimator, as if these parameters had fitted this model."""
        self.model_ = model
        self.parameters_ = parameters
        self.feature_names_in_ = Vector(model.schema.names)
        if (
            self._is_clone and not model.schema.named
        ):  # scikit-learn would expect those names as input
            del self.feature_names_in_
        return self

    # Predicting

    @overload
    def predict(self, X: HasNdim) -> NDArray[float64]: ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, X: object) -> list[float]: ...
    def predict(self, X: object) -> list[float] | NDArray[float64]:
        """Return a prediction for each row: an array for NumPy or pandas input, or else a list."""
        values = self.model_.predictions(prediction_rows(self.model_.schema, X))
        is_array = hasattr(X, "ndim") or (hasattr(X, "__array__") and not hasattr(X, "columns"))
        return as_array(values) if is_array or self._is_clone else values

    def predict_one(self, row: Any) -> float:
        """Return the prediction for one row."""
        tree = self.model_
        try:  # a list of finite numbers needs no more checks, and their sum shows that it is one
            if type(row) is list and len(row) == tree.schema.plain_width:
                total = sum(row, 0.0)
                if type(total) is float and isfinite(total):
                    return tree.predict(row)
        except TypeError, OverflowError:
            pass
        return tree.predict(prediction_row(tree.schema, row))

    def predict_interval(
        self, X: object, coverage: float = 0.9, *, exposure: object = None
    ) -> list[Interval]:
        """Return a (low, high) pair for each row. This share of targets lie between their pairs.

        The rates of a "poisson" tree get narrower intervals where their `exposure` is longer.
        """
        tree = self.model_
        rows = prediction_rows(tree.schema, X)
        exposures = None if exposure is None else checked_exposures(tree.loss, exposure, len(rows))
        return tree.intervals(rows, amount("coverage", coverage), exposures)

    def apply(self, X: object) -> list[int]:
        """Return the number of the node at which each row ends. The root is 0."""
        return [follow(self.model_.start, row) for row in prediction_rows(self.model_.schema, X)]

    def score(
        self, X: object, y: object, sample_weight: object = None, *, exposure: object = None
    ) -> float:
        """Return R squared: 1 for a perfect fit, and 0 for one as good as the mean."""
        data = scoring_data(self.model_, X, y, sample_weight, exposure)
        return r_squared(data.targets, self.model_.predictions(data.rows), data.weights)

    # Files

    def to_html(
        self,
        data: object = None,
        *,
        title: str | None = None,
        unit: str | None = None,
        digits: int | None = None,
        labels: Mapping[str, str] | None = None,
        highlight: object = None,
        max_depth: int | Literal["auto"] | None = "auto",
    ) -> str:
        """Return a report in one page, which holds no row of data but those that it is given."""
        from ..outputs.report import report_page

        options: DiagramOptions = {"data": data, "highlight": highlight, "max_depth": max_depth}
        options |= {"title": title, "unit": unit, "digits": digits, "labels": labels}
        return report_page(self.model_, given(self.parameters_), options)

    def to_json(self) -> str:
        """Return the model as JSON, which `from_json` reads."""
        from ..storage.writing import to_json

        return to_json(self.model_, saved(self.parameters_))

    def save(self, path: FilePath) -> None:
        """Write the model as JSON, which `load` reads. A failure leaves an older file whole."""
        write(path, self.to_json())

    def render(self, path: FilePath, **options: Unpack[DiagramOptions]) -> None:
        """Write the rules, the model, a diagram or code, as the path's extension asks."""
        from .rendering import content

        write(path, content(self, path, options))

    # What was learnt

    @property
    def root_(self) -> Node:
        """The top node."""
        return self.model_.root

    @property
    def n_leaves_(self) -> int:
        """The number of leaves."""
        return len(self.model_.leaves)

    @property
    def n_nodes_(self) -> int:
        """The number of branches and leaves."""
        return self.root_.size

    @property
    def depth_(self) -> int:
        """The number of branches on the longest path."""
        return self.model_.depth

    @property
    def n_features_in_(self) -> int:
        """The number of features."""
        return len(self.model_.features)

    @property
    def feature_importances_(self) -> list[float] | NDArray[float64]:
        """Each feature's share of the training error that the tree removes."""
        shares = self.model_.importances()
        return as_array(shares) if self._is_clone else Vector(shares)

    @property
    def cv_table_(self) -> list[Size]:
        """The sizes that cross-validation chose among, smallest first; empty if it was not used."""
        return list(self.model_.sizes)

    @property
    def held_out_(self) -> Evaluation | None:
        """The errors on held-out rows, if the tree was cross-validated or calibrated."""
        from ..outputs.text.evaluation import held_out_evaluation

        return held_out_evaluation(self.model_) if self.model_.held_out else None

    if not TYPE_CHECKING:  # hidden from type checkers, which would otherwise accept any name

        def __getattr__(self, name: str) -> object:
            is_known = name in ("model_", "feature_names_in_") or hasattr(type(self), name)
            if is_known and "model_" not in vars(self):
                raise not_fitted()
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    # scikit-learn and Python

    def __sklearn_tags__(self) -> object:
        return tags()

    def __sklearn_clone__(self) -> RegressionTree:
        twin = type(self)().set_params(**deepcopy(self.get_params()))
        twin._is_clone = True  # the tools that clone need arrays, whatever the input
        return twin

    def get_metadata_routing(self) -> object:
        """Tell scikit-learn's tools to pass on any weights and groups."""
        return metadata_request(self)

    def __eq__(self, other: object) -> bool:
        """Fitted trees are equal if their models are, and others if their parameters are."""
        if not isinstance(other, RegressionTree):
            return NotImplemented
        return bool(getattr(self, "model_", repr(self)) == getattr(other, "model_", repr(other)))

    def __hash__(self) -> int:
        return hash(RegressionTree)  # fitting changes what it equals

    def __repr__(self) -> str:
        arguments = [f"{name}={value!r}" for name, value in given(self.get_params()).items()]
        call = f"{type(self).__name__}({', '.join(arguments)})"
        if not hasattr(self, "model_"):
            return call
        noun = "leaf" if self.n_leaves_ == 1 else "leaves"
        return f"<{call}: {self.n_leaves_} {noun}, depth {self.depth_}>"


def holding(model: Tree, parameters: dict[str, object]) -> RegressionTree:
    """Return an estimator that is as if these parameters had fitted this model."""
    tree = RegressionTree().set_params(**parameters)
    return tree._holding(model, tree.get_params())


def checked_tree(tree: object) -> RegressionTree:
    """Return a tool's `tree` argument, which must be one of these."""
    if not isinstance(tree, RegressionTree):
        hint = " Convert it with from_sklearn(tree)." if hasattr(tree, "get_params") else ""
        raise RegtreeError(f"tree must be a RegressionTree, not {tree!r:.60}.{hint}")
    return tree
