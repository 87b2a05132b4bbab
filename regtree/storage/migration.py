"""Models of older format versions, brought up to date before they are read."""

from dataclasses import dataclass

from ..arithmetic.stats import Floats
from ..errors import MAX_NODES
from ..model.losses import Loss
from ..model.nodes import Node, walk
from .fields import Field


@dataclass(frozen=True)
class InUnits(Loss):
    """A loss that is counted in `unit`s. Version 1 did that for targets past 1e40 or under 1e-40.

    In the target's own units, the errors of such a model need not fit in a float.
    """

    loss: Loss
    unit: float

    def __post_init__(self) -> None:
        vars(self).update(name=self.loss.name, measure=self.loss.measure, aim=self.loss.aim)

    def errors(self, targets: Floats, predictions: Floats) -> list[float]:
        unit = self.unit
        return self.loss.errors([y / unit for y in targets], [p / unit for p in predictions])

    def typical(self, mean_error: float) -> float:
        return self.unit * self.loss.typical(mean_error)


def from_version_1(model: Field) -> Field:
    """Return the model as version 2 has it.

    Version 1 had a `power` in place of the loss, and did not say whether linear leaves are clamped.
    """
    name = "squared error" if model["power"].index(3, start=1) == 2 else "absolute error"
    parameters = model["parameters"].of(dict)
    if parameters.get("leaf") == "linear":
        equations = [node["equation"] for node in model["nodes"].items(MAX_NODES)]
        if any(e.value and e["terms"].value and not e["clamp"].value for e in equations):
            parameters = parameters | {"leaf": {"name": "linear", "clamp": False}}
    loss = {"name": name, "unit": model["unit"].value}
    return Field(model.of(dict) | {"loss": loss, "parameters": parameters})


def held_out_of_version_2(model: Field, root: Node, loss: Loss) -> Field:
    """Return the held-out errors as version 3 has them.

    In version 2 each node held its error and its scale, and a branch had those of the leaves below
    it. Its own prediction misses by its training error at least, so both are raised to that.
    """
    old, errors, scales = model["held_out"], [], []
    for node, field in zip(walk(root), model["nodes"].items(MAX_NODES)):
        error, scale = (each.number(0) for each in field["held_out"].items(2, least=2))
        own = loss.typical(node.fit.error / node.fit.weight)
        if node.children and own > error:
            error, scale = own, scale * own / error if error else own
        errors.append(error)
        scales.append(scale)
    record = {
        "errors": errors,
        "margins": {"scales": scales, "ratios": old["ratios"].value, "own": {}},
        "independent": old["scores"]["rows"].value,
        "dealing": "rows",
        "common": [],
        "dispersion": 0,
    }
    return Field(old.of(dict) | record, "held_out", model)
