"""The page's controls: what each offers, and the parameters that their text stands for."""

from collections.abc import Mapping, Sequence

from ...api.parameters import DEFAULTS, checked, training_data_for
from ...arithmetic.stats import mean
from ...errors import RegtreeError
from ...learning.leaves import LEAVES
from ...tables.table import Table
from ..ranges import value
from .sizes import DEEPEST

LABELS = {
    "leaf": "Kind of leaf",
    "quantile": "quantile",
    "pruning": "Pruning",
    "max_depth": "max_depth",
    "max_leaf_nodes": "max_leaf_nodes",
    "min_samples_leaf": "min_samples_leaf (tolN)",
    "min_gain": "min_gain (tolS)",
    "min_samples_split": "min_samples_split",
    "ccp_alpha": "ccp_alpha",
    "multiway": "multiway",
    "random_state": "random_state",
}
"""By parameter. Those that name columns have no control, and stay as the command gave them."""

PRUNINGS = {
    "auto": "auto",
    "cv": "cross-validation",
    "1se": "one standard error",
    "": "none",
}

COUNTS = (*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200)
"""Where a slider of rows or of leaves stops. One more matters most where there are few."""

GAIN_SHARES = [10 ** (step / 5) for step in range(-30, 1)]
"""From a millionth of the root's error up to all of it, in five steps to each power of ten."""


def controls(table: Table, parameters: Mapping[str, object]) -> list[dict[str, object]]:
    """Return each control, with its `choices` if it is a list and its `stops` if it is a slider."""
    leaves = ["poisson"] if table.exposure else list(LEAVES)  # no other takes an exposure
    choices = {
        "leaf": [(name, name) for name in leaves],
        "pruning": list(PRUNINGS.items()),
        "multiway": [("false", "no"), ("true", "yes")],
    }
    data = training_data_for(parameters, table.X, table.y, **table.roles)
    constant = [mean(data.targets, data.weights)] * len(data.targets)
    error = checked(parameters).leaf.loss.total(data.targets, constant, data.weights)
    stops: dict[str, Sequence[object]] = {
        "quantile": [step / 20 for step in range(1, 20)],
        "max_depth": [*range(DEEPEST + 1), None],
        "max_leaf_nodes": [*COUNTS, None],
        "min_samples_leaf": [None, *COUNTS],
        "min_gain": [None, *(f"{error * share:.2g}" for share in GAIN_SHARES)],
    }
    return [
        {
            "name": name,
            "label": label,
            "start": typed(parameters[name]),
            "choices": choices.get(name, []),
            "stops": list(map(typed, stops.get(name, []))),
        }
        for name, label in LABELS.items()
    ]


def typed(given: object) -> str:
    """Return a parameter's value as its control holds it."""
    return "" if given is None else str(given).lower()


def parameters_for(start: Mapping[str, object], asked: Mapping[str, str]) -> dict[str, object]:
    """Return the parameters that the controls ask for. An empty control means None."""
    given = {name: value(asked[name].strip() or "none") for name in LABELS if name in asked}
    parameters = {**start, **given}
    if parameters["leaf"] != "quantile":
        parameters["quantile"] = DEFAULTS["quantile"]
    if parameters["random_state"] is None:
        parameters["random_state"] = DEFAULTS["random_state"]
    return parameters


def problems(parameters: Mapping[str, object]) -> dict[str, str]:
    """Return what is wrong with each control's value, by its name."""
    found = {}
    for name in LABELS:
        try:  # a quantile leaf goes with any other parameter
            checked(DEFAULTS | {"leaf": "quantile", name: parameters[name]})
        except RegtreeError as error:
            found[name] = str(error)
    return found
