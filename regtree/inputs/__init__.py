"""Inputs: X and y in memory, checked once and turned into columns of floats.

`frame` gives every kind of X one shape, `cells` turns its values into floats, and `checks` puts
them together as a `dataset`. The rest is about text, and the reader of files shares it: `kinds`
tells what a column of text holds, with the help of `gaps`, `numerals` and `dates`.
"""
