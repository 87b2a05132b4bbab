"""The estimator's parameters: their defaults, and the checks that turn them into settings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self

from ..errors import RegtreeError, suggestion
from ..inputs.arguments import (
    amount,
    checked_directions,
    checked_orders,
    column_keys,
    constraints,
    whole,
)
from ..inputs.checks import training_frame
from ..inputs.dataset import Dataset
from ..inputs.roles import Roles, training_data
from ..learning.cart.leaf import LeafModel
from ..learning.leaves import LEAVES, named_leaf
from ..learning.settings import Settings

if TYPE_CHECKING:
    from typing import Unpack


@dataclass(kw_only=True, eq=False, repr=False)
class Parameters:
    """The part of `RegressionTree` that holds its parameters. Its docstring explains them."""

    leaf: str | LeafModel = "mean"
    max_depth: int | None = None
    max_leaf_nodes: int | None = None
    min_samples_split: int | None = None
    min_samples_leaf: int | None = None
    min_gain: float | None = None
    ccp_alpha: float | None = None
    pruning: str | None = "auto"
    categorical: Iterable[str | int] = ()
    multiway: bool = False
    random_state: int = 0
    quantile: float = 0.5
    monotonic_cst: Mapping[str, int] | Sequence[int] | None = None
    ordered: Mapping[str, Sequence[object]] | None = None
    time: str | int | None = "auto"
    max_error: float | None = None
    n_jobs: int | None = None

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """Return the parameters, as they were given."""
        if isinstance(self.categorical, Iterator):  # a generator can be read only once
            self.categorical = tuple(self.categorical)
        return {name: getattr(self, name) for name in DEFAULTS}

    def set_params(self, **parameters: object) -> Self:
        """Change parameters for the next `fit`, and return this estimator."""
        check_names(parameters)
        vars(self).update(parameters)
        return self


DEFAULTS: dict[str, object] = {each.name: each.default for each in fields(Parameters)}


def check_names(names: Mapping[str, object]) -> None:
    """Refuse a name that is no parameter."""
    for name in names:
        if name not in DEFAULTS:
            raise RegtreeError(f"There is no parameter {name!r:.60}. {suggestion(name, DEFAULTS)}")


def given(parameters: Mapping[str, object]) -> dict[str, object]:
    """Return the parameters that differ from their defaults."""
    return {
        name: value for name, value in parameters.items() if repr(value) != repr(DEFAULTS[name])
    }


def plain(name: str, value: Any) -> Any:
    """Return a parameter's value, checked and in plain Python."""
    match name:
        case "pruning" if value is not None and str(value) not in ("auto", "cv", "1se"):
            raise RegtreeError(f'pruning must be "auto", "cv", "1se" or None, not {value!r:.60}.')
        case "multiway":
            if value not in (True, False):
                raise RegtreeError(f"multiway must be True or False, not {value!r:.60}.")
            return bool(value)
        case "quantile":
            if not 0 < amount(name, value) < 1:
                raise RegtreeError(f"quantile must be a share between 0 and 1, not {value!r}.")
            return float(value)
        case "random_state":
            return seed(value)
        case "categorical":
            return tuple(column_keys(name, value))
        case "monotonic_cst":
            return checked_directions(value)
        case "ordered":
            return checked_orders(value) or None
        case _ if value is None:
            return None
        case "max_depth":
            return whole(name, value, 0)
        case "max_leaf_nodes" | "min_samples_leaf":
            return whole(name, value, 1)
        case "min_samples_split":
            return whole(name, value, 2)
        case "min_gain" | "ccp_alpha" | "max_error":
            return amount(name, value)
        case "n_jobs":
            is_negative = isinstance(value, int) and value < 0
            return value if is_negative else whole("n_jobs, unless it is -1,", value, 1)
        case "time" if not isinstance(value, str):
            return whole("time, if it is not a column's name or None,", value, 0)
    return value


def seed(random_state: Any) -> int:
    """Return the seed of the folds. One is drawn from a NumPy `RandomState`."""
    if hasattr(random_state, "randint"):
        return int(random_state.randint(0, 2**31 - 1))
    return 0 if random_state is None else whole("random_state", random_state, 0)


def leaf_model(leaf: object, quantile: float) -> LeafModel:
    """Return the leaf model with this name, or the one that was given."""
    if leaf != "quantile" and quantile != DEFAULTS["quantile"]:
        raise RegtreeError('A quantile needs leaf="quantile" (--leaf quantile).')
    if isinstance(leaf, LeafModel):
        return leaf
    if isinstance(leaf, type):
        raise RegtreeError(f"leaf must be an object, not a class. Write leaf={leaf.__name__}().")
    if not isinstance(leaf, str) or leaf not in LEAVES:
        hint = suggestion(str(leaf), LEAVES)
        raise RegtreeError(f"leaf must be a name or a LeafModel object, not {leaf!r:.60}. {hint}")
    return named_leaf(leaf, quantile)


def checked(parameters: Mapping[str, object]) -> Settings:
    """Return the settings that the parameters ask for."""
    values = {name: plain(name, value) for name, value in parameters.items()}
    values["leaf"] = leaf_model(values["leaf"], values["quantile"])
    values["monotonic_cst"] = constraints(values["monotonic_cst"])
    return Settings(**{each.name: values[each.name] for each in fields(Settings)})


def training_data_for(
    parameters: Mapping[str, object],
    X: object,
    y: object,
    sample_weight: object = None,
    **roles: Unpack[Roles],
) -> Dataset:
    """Return the data as an estimator with these parameters learns from it."""
    if roles.get("time") is None:
        roles["time"] = plain("time", parameters["time"])
    categorical, ordered = (plain(name, parameters[name]) for name in ("categorical", "ordered"))
    loss = checked(parameters).leaf.loss
    return training_data(training_frame(X), y, sample_weight, loss, categorical, ordered, **roles)


def saved(parameters: Mapping[str, object]) -> dict[str, object]:
    """Return the parameters as JSON can hold them. Of a user's own leaf, that is its name."""
    record = {name: plain(name, value) for name, value in parameters.items()}
    record["n_jobs"] = None  # it belongs to the machine, and changes no tree
    leaf = record["leaf"]
    if not isinstance(leaf, str):
        kind = type(leaf)
        name = next((name for name in LEAVES if type(named_leaf(name)) is kind), kind.__name__)
        record["leaf"] = {"name": name, "clamp": bool(leaf.clamp)} if name == "linear" else name
    return record


def loaded(record: Mapping[str, object]) -> dict[str, object]:
    """Return the parameters that were `saved`."""
    check_names(record)
    leaf = record.get("leaf")
    parameters = saved({**DEFAULTS, **record, "leaf": "mean"})
    if isinstance(leaf, dict) and leaf.get("name") == "linear":
        from ..learning.leaves.linear import LinearLeaf

        return parameters | {"leaf": LinearLeaf(clamp=bool(leaf.get("clamp")))}
    if not isinstance(leaf, str):
        raise RegtreeError("leaf must be text.")
    return parameters | {"leaf": leaf}
