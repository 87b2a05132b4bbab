"""Tables: delimited text files, read as X and y.

A file goes through these steps:

1. `records` cuts its lines into cells, at the separator that `separator` finds.
2. `layout` opens it at its first row of data, with the names that `header` finds.
3. `text` holds its `columns`, and tells which are numbers, dates or labels.
4. `values` reads each column of numbers or dates in one of the `spellings`.
5. `table` picks the target and the features. It leaves out `identifiers` and refuses `totals`.

`format` has the user's options for all of them.
"""
