"""Validation: how a tree does on rows that it did not see.

`folds` deals the rows out, and `errors` turns their predictions into errors and intervals.
`drift` allows for what time does to both.
"""
