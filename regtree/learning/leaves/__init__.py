"""The kinds of leaf. A new one is a file in this folder, a name in `LEAVES` and a case below."""

from functools import cache

from ..cart.leaf import LeafModel, MeanLeaf
from .sweep import GeneralSweep, MeanSweep

LEAVES = ("mean", "median", "quantile", "poisson", "ols", "linear", "spline")


class SplineLeaf(MeanLeaf):
    """Straight lines that meet. `spline_trees` fits them together, and not leaf by leaf."""

    has_equations = True


@cache  # so that settings which name the same leaf are equal
def named_leaf(name: str, quantile: float = 0.5) -> LeafModel:
    """Return the leaf model with this name. A program starts sooner if it imports only that one."""
    match name:
        case "median":
            from .quantile import MedianLeaf

            return MedianLeaf()
        case "quantile":
            from .quantile import QuantileLeaf

            return QuantileLeaf(quantile)
        case "poisson":
            from .poisson import PoissonLeaf

            return PoissonLeaf()
        case "ols":
            from .ols import OlsLeaf

            return OlsLeaf()
        case "linear":
            from .linear import LinearLeaf

            return LinearLeaf()
        case "spline":
            return SplineLeaf()
    return MeanLeaf()


def sweep_class_of(leaf: LeafModel) -> type[GeneralSweep]:
    """Return what scores the cuts of a leaf model: the `sweep_class` that its own class declares.

    A quick sweep is right only for the `fit` and the `loss` that it was written for, so a subclass
    does not inherit one.
    """
    if type(leaf) is MeanLeaf:
        return MeanSweep
    declared: type[GeneralSweep] = vars(type(leaf)).get("sweep_class", GeneralSweep)
    return declared
