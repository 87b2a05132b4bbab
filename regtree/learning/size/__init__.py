"""How large a tree is.

`choice` has the rule by which a tree sizes itself, with all its constants. It reads the `curve` of
held-out error along the pruning `path`. A user can instead ask for a `leaf_count`, or prune on
`other_rows`.
"""
