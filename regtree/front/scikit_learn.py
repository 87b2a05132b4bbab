"""What scikit-learn's tools expect of an estimator. Nothing here imports it until it calls."""

import sys
from typing import Any

from ..errors import RegtreeError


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
