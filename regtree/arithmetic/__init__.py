"""Arithmetic: statistics and a small solver. Nothing here knows what a tree is."""
