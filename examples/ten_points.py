"""The ten-point CART example, with the error of every cut.

    python -m examples.ten_points [FILE]

FILE is another small table, with its target last.
"""

import sys

from regtree import RegressionTree, read_table, steps

X = [[x] for x in range(1, 11)]
y = [5.56, 5.7, 5.91, 6.4, 6.8, 7.05, 8.9, 8.7, 9, 9.05]

if sys.argv[1:]:
    table = read_table(sys.argv[1])
    X, y = table.X, table.y

print(steps(RegressionTree(max_depth=2), X, y), end="\n\n")
RegressionTree(max_depth=2).fit(X, y).print_rules()
