"""The ways to write that a value is missing, for exported code."""

from .kinds import DASHES, MISSING_LABELS, MISSING_VALUES

__all__ = ["DASHES", "MISSING_LABELS", "MISSING_VALUES"]
