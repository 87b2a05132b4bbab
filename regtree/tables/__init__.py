"""Tables: delimited text files, read as X and y.

A file goes through these steps:

1. `records` finds its separator, and cuts its lines into cells.
2. `layout` finds its header, and opens it at its first row of data.
3. `text` holds its columns, and reads those that are labels.
4. `values` reads each column of numbers or dates in one spelling.
5. `table` picks the target and the features. It keeps out `clutter`: identifiers and totals.

`format` has the user's options for all of them.
"""
