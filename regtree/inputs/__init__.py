"""Inputs: X and y in memory, checked once and turned into columns of floats.

`frame` gives every kind of X one shape, `cells` turns its values into floats, `checks` matches
columns by name, and `roles` puts them together as a `dataset`. `arguments` checks parameters. The
rest is about text, and the reader of files shares it: `spellings` reads a number or a date, and
`kinds` tells what a whole column holds.
"""
