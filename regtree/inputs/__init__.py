"""Inputs: X and y in memory, checked once and turned into columns of floats.

`frame` gives every kind of X one shape, `cells` turns its values into floats, `checks` matches
columns by name, and `roles` puts them together as a `dataset`. `arguments` and `constraints` check
parameters. The rest is about text, and the reader of files shares it: `kinds` tells what a column
of text holds, with the help of `numerals` and `dates`.
"""
