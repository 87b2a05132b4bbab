"""CART, for mean leaves and numbers: the code that the tutorial explains.

A `sample` is a node's rows, and a `leaf` model says what they predict. `cut` finds one feature's
best cut, `search` the best of those, `growth` repeats that, and `pruning` cuts the result back.
"""
