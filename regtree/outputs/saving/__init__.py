"""Saved models, in the format that docs/model-format.md describes."""
