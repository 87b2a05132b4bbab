"""Plots of a tree against its data, and of its errors."""
