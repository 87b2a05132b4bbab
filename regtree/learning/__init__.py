"""Learning: from columns of floats to a tree.

`cart` is the textbook's algorithm, and knows nothing of the other folders. They plug into it:
`splits` has the other kinds of split, `leaves` the other kinds of leaf, `size` the ways to choose
how large a tree is, and `validation` the rows that it does not see. `training` puts them together.
"""
