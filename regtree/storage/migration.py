"""Models of older format versions, brought up to date before they are read."""

from dataclasses import dataclass

from ..arithmetic.stats import Floats
from ..errors import MAX_NODES
from ..model.losses import Loss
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
