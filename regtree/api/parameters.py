"""The estimator's parameters: their defaults, and the checks that turn them into settings."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import compress, repeat
from typing import Any

from ..errors import RegtreeError, suggestion
from ..inputs.arguments import amount, column_keys, whole
from ..inputs.checks import checked_weights, column_named, training_data, training_frame
from ..inputs.constraints import (
    checked_directions,
    checked_orders,
    constraints,
    with_orders,
)
from ..inputs.dataset import Dataset
from ..inputs.roles import as_rates, check_sizes, group_numbers, surveyed
from ..learning.held_out_pruning import merge, reduced_error
from ..learning.leaf_model import LeafModel
from ..learning.leaves import LEAF_MODELS, leaf_class, named_leaf
from ..learning.pruning import Pruned
from ..learning.settings import LIMITS, Settings
from ..model.tree import Tree

DEFAULTS: dict[str, object] = {
    "leaf": "mean",
    **dict.fromkeys(LIMITS),
    "pruning": "auto",
    "categorical": (),
    "multiway": False,
    "random_state": 0,
    "quantile": 0.5,
    "monotonic_cst": None,
    "ordered": None,
}


def seed(random_state: Any) -> int:
    """Return the seed of the folds. One is drawn from a NumPy `RandomState`."""
    if hasattr(random_state, "randint"):
        return int(random_state.randint(0, 2**31 - 1))
    return 0 if random_state is None else whole("random_state", random_state, 0)


def leaf_model(leaf: object, quantile: object) -> LeafModel:
    """Return the leaf model with this name, or the one that was given."""
    if not 0 < (share := amount("quantile", quantile)) < 1:
        raise RegtreeError(f"quantile must be a share between 0 and 1, not {quantile!r}.")
    if leaf != "quantile" and share != DEFAULTS["quantile"]:
        raise RegtreeError('A quantile needs leaf="quantile" (--leaf quantile).')
    if isinstance(leaf, LeafModel):
        return leaf
    if not isinstance(leaf, str) or leaf not in LEAF_MODELS:
        hint = suggestion(str(leaf), LEAF_MODELS)
        raise RegtreeError(f"leaf must be a name or a LeafModel object, not {leaf!r:.60}. {hint}")
    return named_leaf(leaf, share)


def checked(parameters: Mapping[str, object]) -> Settings:
    """Return the settings that the parameters ask for."""

    def count(name: str, least: int) -> int | None:
        return None if parameters[name] is None else whole(name, parameters[name], least)

    def size(name: str) -> float | None:
        return None if parameters[name] is None else amount(name, parameters[name])

    pruning, multiway = parameters["pruning"], parameters["multiway"]
    if pruning is not None and (
        not isinstance(pruning, str) or pruning not in ("auto", "cv", "1se")
    ):
        raise RegtreeError(f'pruning must be "auto", "cv", "1se" or None, not {pruning!r:.60}.')
    if multiway not in (True, False):
        raise RegtreeError(f"multiway must be True or False, not {multiway!r:.60}.")
    return Settings(
        leaf_model(parameters["leaf"], parameters["quantile"]),
        count("max_depth", 0),
        count("max_leaf_nodes", 1),
        count("min_samples_split", 2),
        count("min_samples_leaf", 1),
        size("min_gain"),
        size("ccp_alpha"),
        pruning,
        bool(multiway),
        seed(parameters["random_state"]),
        constraints(parameters["monotonic_cst"]),
    )


def saved_leaf(leaf: Any) -> object:
    """Return a leaf model as JSON can hold it. A user's own leaves only the name of its class."""
    if isinstance(leaf, str):
        return leaf
    kind = type(leaf)
    name = next((name for name in LEAF_MODELS if leaf_class(name) is kind), kind.__name__)
    return {"name": name, "clamp": bool(leaf.clamp)} if name == "linear" else name


def saved(parameters: Mapping[str, object]) -> dict[str, object]:
    """Return the parameters as JSON can hold them."""
    settings = checked({**parameters, "leaf": "mean", "quantile": DEFAULTS["quantile"]})
    own = {
        "leaf": saved_leaf(parameters["leaf"]),
        "categorical": tuple(column_keys(parameters["categorical"])),
        "quantile": amount("quantile", parameters["quantile"]),
        "monotonic_cst": checked_directions(parameters["monotonic_cst"]),
        "ordered": checked_orders(parameters["ordered"]) or None,
    }
    return {name: own[name] if name in own else getattr(settings, name) for name in DEFAULTS}


def loaded(record: Mapping[str, object]) -> dict[str, object]:
    """Return the parameters that were `saved`."""
    check_names(record)
    leaf = record.get("leaf")
    parameters = saved({**DEFAULTS, **record, "leaf": "mean"})
    if isinstance(leaf, dict) and leaf.get("name") == "linear":
        return parameters | {"leaf": leaf_class("linear")(clamp=bool(leaf.get("clamp")))}
    if not isinstance(leaf, str):
        raise RegtreeError("leaf must be text.")
    return parameters | {"leaf": leaf}


def pruning_method(method: str, tree: Tree) -> Callable[[Tree, Dataset], Pruned]:
    """Return the way of pruning on held-out rows that has this name."""
    if method not in ("reduced_error", "merge"):
        raise RegtreeError(f'method must be "reduced_error" or "merge", not {method!r}.')
    if method == "merge" and not tree.constants:
        raise RegtreeError('"merge" averages constant leaves. For these, use "reduced_error".')
    return merge if method == "merge" else reduced_error


def check_names(names: Mapping[str, object]) -> None:
    """Refuse a name that is no parameter."""
    for name in names:
        if name not in DEFAULTS:
            raise RegtreeError(f"There is no parameter {name!r:.60}. {suggestion(name, DEFAULTS)}")


def training_data_for(
    parameters: Mapping[str, object],
    X: object,
    y: object,
    sample_weight: object = None,
    groups: object = None,
    exposure: object = None,
) -> Dataset:
    """Return the data as an estimator with these parameters learns from it."""
    frame = training_frame(X)
    loss = checked(parameters).leaf.loss
    y, sample_weight = as_rates(loss, len(frame), y, sample_weight, exposure)
    given = checked_orders(frame.orders) | checked_orders(parameters["ordered"])
    orders = {column_named(key, frame.names): labels for key, labels in given.items()}
    categorical = [*column_keys(parameters["categorical"]), *orders]
    data = with_orders(training_data(frame, y, sample_weight, categorical), orders)
    check_sizes(data)
    data = replace(data, features=tuple(map(surveyed, data.features, data.columns, frame.cells)))
    if groups is not None:
        kept = checked_weights(sample_weight, len(frame)) or repeat(1.0)  # 0 drops a row
        data = replace(data, groups=list(compress(group_numbers(groups, len(frame)), kept)))
    return data.in_order()


def given(parameters: Mapping[str, object]) -> dict[str, object]:
    """Return the parameters that differ from their defaults."""
    return {
        name: value for name, value in parameters.items() if repr(value) != repr(DEFAULTS[name])
    }
