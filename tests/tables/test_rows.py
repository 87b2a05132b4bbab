"""No row is lost, or taken for data, unseen."""

import random

import pytest

from regtree import RegressionTree, RegtreeError, read_table
from regtree.tables.clutter import totals_rows

HEADER = "shop,staff,margin,sales\n"
SHOPS = "north,4,0.21,120\nsouth,7,0.35,310\nnorth,3,0.18,95\neast,9,0.30,400\nsouth,5,0.26,180\n"
SALES = [120, 310, 95, 400, 180]


@pytest.mark.parametrize("label", ["All", "Totale", "合計", ""])
@pytest.mark.parametrize("cells", ["28,0.26,1105", "5.6,0.2871,1105", "28,0.26,221", ",,1106"])
@pytest.mark.parametrize("line", [2, 7])
def test_a_totals_row_is_known_by_its_arithmetic(file, label, cells, line):
    total = f"{label},{cells}\n"
    path = file(HEADER + (total + SHOPS if line == 2 else SHOPS + total))
    with pytest.raises(RegtreeError, match=rf"Line {line} .*skip_lines=\[{line}\].*keep_totals"):
        read_table(path)
    assert read_table(path, skip_lines=[line]).y == SALES
    assert len(read_table(path, keep_totals=True).y) == 6


def test_subtotals_are_named_together(file):
    path = file("k,y\na,1\nb,5\nc,8\nZwischensumme,14\na,2\nb,7\nc,3\nZwischensumme,12\n")
    with pytest.raises(RegtreeError, match=r"skip_lines=\[5, 9\]"):
        read_table(path)


@pytest.mark.parametrize(
    ("footer", "refused"),
    [
        ("Average,5.5\n", [6]),
        (",5.5\n", [6]),
        ("Total,22\nAverage,5.5\n", [6, 7]),
        ("Average,5.5\nTotal,22\n", [7, 6]),
    ],
)
def test_each_row_of_a_footer_is_found_even_with_one_column_of_numbers(file, footer, refused):
    path = file("k,y\na,5\nb,7\na,9\nb,1\n" + footer)
    for count, line in enumerate(refused):
        with pytest.raises(RegtreeError, match=f"Line {line} adds up or averages"):
            read_table(path, skip_lines=refused[:count])
    assert read_table(path, skip_lines=refused).y == [5, 7, 9, 1]


@pytest.mark.parametrize(
    ("rows", "columns", "draw"),
    [
        (2000, 10, lambda rng: int(rng.random() < 0.002)),
        (500, 3, lambda rng: rng.gauss(0, 1)),
        (100, 60, lambda rng: rng.gauss(0, 1)),
    ],
    ids=["sparse", "signed", "wide"],
)
def test_chance_makes_no_totals_in_larger_tables(rows, columns, draw):
    rng = random.Random(0)
    names = [f"case {row}" for row in range(rows)]
    for _ in range(50):
        y, *features = ([float(draw(rng)) for _ in names] for _ in range(columns))
        assert totals_rows(y, [*features, names]) == []


def test_ordinary_rows_are_seldom_taken_for_totals(file):
    rng, refused = random.Random(0), 0
    for _ in range(500):
        rows = [
            f"{rng.choice('abc')},{rng.randint(1, 9)},{rng.randint(0, 3)},{rng.randint(0, 9)}\n"
            for _ in range(rng.randint(3, 30))
        ]
        try:
            read_table(file("k,a,b,y\n" + "".join(rows)))
        except RegtreeError:
            refused += 1
    assert refused <= 2
    for rows in "1,10,100\n2,20,200\n3,30,300\n", "1,1,1\n2,2,2\n3,3,3\n4,4,4\n5,5,10\n":
        assert read_table(file("a,b,y\n" + rows)).target == "y"


@pytest.mark.parametrize("second", ["#00ff00", "red", "# 2"])
def test_a_first_cell_may_start_with_a_hash(file, second):
    table = read_table(file(f"#ff0000,1,5\n{second},2,6\nblue,4,8\nblue,5,9\n"), categorical=0)
    assert table.y == [5, 6, 8, 9]


@pytest.mark.parametrize(
    "rows",
    ['a,b,1\n",c,2\n",d,3\n', 'a,b,1\nc,",2\nd,",3\n', 'a,b,1\nc,d,"\ne,f,"\n', 'a,b,1\n",c,2\n'],
)
def test_ditto_marks_merge_no_rows(file, rows):
    with pytest.raises(RegtreeError, match=r"Line 3.*ditto"):
        read_table(file("k,m,y\n" + rows))


def test_quoted_cells_keep_their_spaces_and_lines(file):
    table = read_table(file('k,y\n"say ""hi"" , ok" ,1\n"two\n"" , lines" ,2\nc,4\n'))
    assert table.X.cells[0] == ['say "hi" , ok', 'two\n" , lines', "c"]
    assert list(table.lines) == [2, 3, 5]


@pytest.mark.parametrize("top", ["y,a,b\n", "Title\ny,a,b\n", ""])
def test_rows_may_leave_out_their_last_cells(file, top):
    path = file(top + "1,2,3\n4,5\n6\n7,8\n")
    with pytest.raises(RegtreeError, match="pad_rows=True"):
        read_table(path, 0)
    assert read_table(path, 0, pad_rows=True).X.cells == [[2, 5, None, 8], [3, None, None, None]]


def test_an_arff_file_is_called_one(file):
    with pytest.raises(RegtreeError, match="Weka ARFF"):
        read_table(file("% cars\n@RELATION cars\n@attribute x real\n@attribute y real\n@data\n1,2"))


def test_months_may_name_columns(file):
    assert read_table(file("Jan-22,Feb-22\n1,2\n5,9\n")).target == "Feb-22"


def test_weights_and_groups_are_no_features_and_know_their_names(file):
    path = file("id,x,w,y\np,1,2,5\np,2,1,\n\nq,3,0,7\n")
    table = read_table(path, weights="w", groups="id")
    assert (table.feature_names, table.groups, table.weights) == (["x"], ["p", "q"], [2, 0])
    assert (table.groups.name, table.weights.name, list(table.lines)) == ("id", "w", [2, 5])
    tree = RegressionTree().fit(table.X, table.y)
    assert read_table(path, like=tree, weights="w").weights == [2, 0]
    with pytest.raises(RegtreeError, match=r"Line 3, column 'id'.*no group"):
        read_table(file("id,x,y\np,1,5\n,2,6\n"), groups="id")
    with pytest.raises(RegtreeError, match=r"Line 2, column 'w'.*no weight"):
        read_table(file("w,x,y\n-1,1,5\n"), weights="w")
