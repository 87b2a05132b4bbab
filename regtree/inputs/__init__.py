"""Inputs: X and y in memory, checked once and turned into columns of floats."""
