"""Learning: from columns of floats to a tree.

The plain path is CART on numbers, in four files: `mean` finds a feature's best cut, `search` finds
a node's best split, `growth` repeats that, and `pruning` cuts the result back. They work on a
`sample`, and they know nothing of the other files, which plug into `leaf_model`, `sweep` and the
`Splitter` of `search`. `training` puts the pieces together.
"""
