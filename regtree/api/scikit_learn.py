"""What scikit-learn's tools expect of an estimator. Nothing here imports it until it calls."""

import sys
from typing import TYPE_CHECKING, Any

from ..errors import RegtreeError

if TYPE_CHECKING:
    from numpy import float64
    from numpy.typing import NDArray


class Vector[T](list[T]):
    """A list with a value for each feature, which selectors of features can take for an array."""

    ndim = 1

    def __getitem__(self, key: Any) -> Any:
        if getattr(key, "ndim", 0):  # a NumPy mask, or an array of positions
            return sys.modules["numpy"].array(self, dtype=object)[key]
        return super().__getitem__(key)


class NotFittedError(RegtreeError, AttributeError):
    """The tree was used before `fit`."""

    def __reduce__(self) -> tuple[object, ...]:
        return not_fitted, ()  # its class may be made on the spot, where pickle cannot find it


def not_fitted() -> NotFittedError:
    """Return the error. If scikit-learn is in use, it is also the kind that its tools catch."""
    kind: Any = NotFittedError
    if exceptions := sys.modules.get("sklearn.exceptions"):
        kind = type("NotFittedError", (kind, exceptions.NotFittedError), {})
    error: NotFittedError = kind("This tree is not fitted yet. Call fit(X, y) first.")
    return error


def tags() -> object:
    """Return scikit-learn's description of a regressor that takes text and missing values."""
    from sklearn.utils import InputTags, RegressorTags, Tags, TargetTags

    return Tags(
        "regressor",
        TargetTags(required=True),
        regressor_tags=RegressorTags(),
        input_tags=InputTags(allow_nan=True, string=True),
    )


def metadata_request(estimator: object) -> object:
    """Return scikit-learn's description of what `fit` and `score` take besides X and y."""
    from sklearn.utils.metadata_routing import MetadataRequest

    request = MetadataRequest(owner=type(estimator).__name__)
    request.fit.add_request(param="sample_weight", alias=True)
    request.fit.add_request(param="groups", alias=True)
    request.fit.add_request(param="exposure", alias=True)
    request.score.add_request(param="sample_weight", alias=True)
    request.score.add_request(param="exposure", alias=True)
    return request


def check_exposure_is_routed() -> None:
    """Refuse a fit with an exposure, if scikit-learn is about to score it without one.

    An error from `score` would come too late: a search takes it for a score of NaN, and then picks
    its first candidate. Only the caller tells this fit from others, which need no routing.
    """
    from traceback import walk_stack

    from sklearn import get_config

    callers = [frame.f_code.co_name for frame, _ in walk_stack(sys._getframe())]
    if "_fit_and_score" in callers and not get_config()["enable_metadata_routing"]:
        raise RegtreeError(
            "scikit-learn would score this tree without its exposure. Call "
            "sklearn.set_config(enable_metadata_routing=True) first, so that it passes that on."
        )


def as_array(values: list[float]) -> list[float] | NDArray[float64]:
    """Return the values as a NumPy array, if the program uses NumPy."""
    numpy = sys.modules.get("numpy")
    return numpy.array(values, dtype=float) if numpy else values
