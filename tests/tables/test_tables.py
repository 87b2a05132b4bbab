import csv
import os
import random
from datetime import datetime

import pytest

from regtree import RegressionTree, RegtreeError, read_table
from tests.support import PENGUINS, outside

CLEAN = "size,kind,price\n1.5,red,10\n2.25,blue,20\n1300,red,30.5\n4,green,40\n"
HEADER, BODY = CLEAN.split("\n", 1)
ROWS = [[1.5, "red"], [2.25, "blue"], [1300, "red"], [4, "green"]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "runs of spaces": CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "byte-order mark": "\ufeff" + CLEAN,
    "quoted": '\ufeff"' + CLEAN.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "quoted and padded": '"' + CLEAN.strip().replace(",", '" , "').replace("\n", '" \n"') + '"',
    "title": "Prices of things\n\n" + CLEAN,
    "title with commas": "Prices, sizes, and kinds\n\n" + CLEAN,
    "padded titles": "Prices,,\nExported 2024-01-01,,\n,,\n" + CLEAN,
    "comments": '# from the 3" survey, part 2, page 1\n# b\n' + CLEAN,
    "commented header": "# " + CLEAN,
    "numpy header": "# " + CLEAN.replace(",", " "),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n \n"),
    "trailing empty column": CLEAN.replace("\n", ",\n"),
    "trailing separator in rows only": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "leading empty column": "," + CLEAN.replace("\n", "\n,"),
    "spaces": CLEAN.replace(",", " , "),
    "decimal commas": EUROPEAN,
    "european thousands": EUROPEAN.replace("1300", "1.300"),
    "thousands": CLEAN.replace("1300", '"1,300"'),
    "spaced thousands": EUROPEAN.replace("1300", "1\u00a0300"),
    "exponents": CLEAN.replace("1300", "1.3E+03"),
    "currency": CLEAN.replace(",10", ",$10").replace(",40", ",$40.00"),
    "pandas index": "".join(f"{i},{line}\n" for i, line in zip(["", 7, 0, 3, 2], CLEAN.split())),
    "r write.csv": "".join(f'"{i}",{line}\n' for i, line in zip(["", 1, 2, 3, 4], CLEAN.split())),
    "r write.table": "".join(
        f"{i}{line}\n"
        for i, line in zip(
            ["", '"1" ', '"2" ', '"3" ', '"4" '], CLEAN.replace(",", " ").splitlines()
        )
    ),
    "row without a target": CLEAN + "9,pink,NA\n",
}


def values(table):
    return [list(row.values()) for row in table.X]


@pytest.mark.parametrize("form", SAME)
def test_a_file_as_people_save_it_reads_like_a_clean_one(file, form):
    table = read_table(file(SAME[form]))
    assert (table.feature_names, table.target) == (["size", "kind"], "price")
    assert (values(table), table.y) == (ROWS, [10, 20, 30.5, 40])


@pytest.mark.parametrize(
    "text",
    [BODY, "A title\n" + BODY, "# a, b\n" + BODY.replace("\n", ",\n"), BODY.replace(",", " ")],
)
def test_a_file_needs_no_header(file, text):
    table = read_table(file(text))
    assert (table.feature_names, values(table)) == (["Feature0", "Feature1"], ROWS)


@pytest.mark.parametrize("header", ["0,1,2", "2019,2020,2021"])
def test_names_may_count(file, header):
    assert len(read_table(file(header + "\n" + "1.5,2.5,3.5\n" * 4)).y) == 4


def first_column(file, *cells, **options):
    rows = "".join(f'"{cell}",{i * i % 7}\n' for i, cell in enumerate(cells))
    return [row["x"] for row in read_table(file("x,y\n" + rows), **options).X]


@pytest.mark.parametrize("gap", ["", "NA", "N/A", "NaN", "null", "?", "#N/A", "#DIV/0!", "#VALUE!"])
def test_missing_values_are_missing(file, gap):
    assert first_column(file, 1, gap, 3) == [1, None, 3]
    assert first_column(file, "red", gap, "blue") == ["red", None, "blue"]


def test_real_labels_are_not_swallowed(file):
    assert first_column(file, "EU", "NA", "", "AS") == ["EU", "NA", None, "AS"]
    assert first_column(file, "Gas", "None") == ["Gas", "None"]
    assert first_column(file, "007", "7", categorical="x") == ["007", "7"]
    assert first_column(file, "12", "12.0", categorical="x") == [12, 12]
    assert first_column(file, "Partial", "Total", "Partial", "Total") == ["Partial", "Total"] * 2


@pytest.mark.parametrize(
    "cells",
    [
        ("2012-03-10", "2012-03-25"),
        ("10/03/2012", "25/03/2012"),
        ("3/10/12", "3/25/12"),
        ("10.03.2012", "25.03.2012"),
        ("2012/3/10", "2012/3/25"),
        ("10-Mar-12", "25-Mar-12"),
        ("March 10, 2012", "Mar 25, 2012"),
        ("3/10/2012 12:00 AM", "3/25/2012 0:00"),
    ],
)
def test_dates_are_read_where_the_column_leaves_no_doubt(file, cells):
    assert first_column(file, *cells) == [datetime(2012, 3, 10), datetime(2012, 3, 25)]


def test_the_rest_of_the_file_can_show_that_a_comma_parts_thousands(file):
    assert read_table(file('x,y\n0.5,985\n1.5,"1,349"\n')).y == [985, 1349]
    assert first_column(file, "$1,200", "$3,500") == [1200, 3500]


def test_options_settle_doubts(file):
    assert first_column(file, "1,234", decimal=",") == [1.234]
    assert first_column(file, "1,234", decimal=".") == [1234]
    assert first_column(file, "01/02/2024", date_format="%d/%m/%Y") == [datetime(2024, 2, 1)]
    assert first_column(file, "20240201", date_format="%Y%m%d") == [datetime(2024, 2, 1)]
    assert first_column(file, "cm", 1, 2, skip_lines=[2]) == [1, 2]
    assert first_column(file, 1, "POA", missing=["POA"]) == [1, None]
    assert first_column(file, "20141013T060000", "2024-02") == [
        datetime(2014, 10, 13, 6),
        datetime(2024, 2, 1),
    ]
    assert first_column(file, "12.5%", "7%") == [0.125, 0.07]
    for encoding in "cp1252", "utf-16":
        assert values(read_table(file("x,y\nKöln,1\n".encode(encoding)), encoding=encoding)) == [
            ["Köln"]
        ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('x,y\n5,1\n"1,234",2\n', "Line 3, column 'x'.*decimal="),
        ("x;y\n1.234;1,5\n987;2\n", "Line 2, column 'x'.*decimal="),
        ('x,y\n1.5,1\n2.5,1\n"1,5",2\n', "Line 4, column 'x'.*written like '1.5'"),
        ("x,y\n01/02/2024,1\n", "Line 2, column 'x'.*date_format="),
        ("x,y\n2024-01-01,1\n2024-02-30,1\n2024-01-03,1\n", "Line 3, column 'x'.*not a date"),
        (CLEAN.replace("1300", "tbd"), "Line 4, column 'size'.*categorical="),
        ("x;y\n1;250.000\n2;310.000\n", "Line 2, column 'y'.*decimal="),
        ("x,y\n1,250.000 €\n2,310.000 €\n", "Line 2, column 'y'.*decimal="),
        ("k,x,y\na,5,1\nb,6,2\nRazem,11,3\n", "Line 4.*totals"),
        ("k,x,y\na,5,1\nb,6,3\nAverage,5.5,2\n", "Line 4.*totals"),
        ("0,1\n0.1,1.2\n0.2,1.4\n", "Line 1.*header="),
        (CLEAN.replace("1300", "1_300"), "Line 4, column 'size'"),
        (CLEAN.replace("1300", "inf"), "Line 4, column 'size'.*finite"),
        (CLEAN + ",Total,100.5\n", "Line 6.*totals.*skip_lines=.6"),
        (CLEAN + "Total,,100.5\n", "Line 6, column 'size'.*skip_lines=.6"),
        (CLEAN + "1307.75,,100.5\n", "Line 6.*totals"),
        (CLEAN + ",red subtotal,100.5\n1,red,1\n", "Line 6.*totals"),
        (HEADER + "\ncm,,EUR\n" + BODY, "Line 2.*units.*skip_lines=.2"),
        ("x,x,y\n1,2,3\n", "Line 1: 2 columns are named 'x'"),
        ("x,y\nKöln,1\n".encode("cp1252"), "Line 2.*encoding="),
        (CLEAN.encode("utf-16"), "Line 1.*encoding="),
        (b"PK\x03\x04\x14\x00rest", "workbook"),
        (CLEAN + "1,red\n", "Line 6 has 2 cells"),
        (CLEAN + "1,5,red,3\n", "Line 6 has 4 cells"),
        (CLEAN.replace("blue", '"blue'), "Line 3.*quote"),
        ("x,y\n1,a\n2,b\n", "column 'y'.*target="),
        ("oops,5\n1,2\n3,4\n", "Line 1.*header="),
        ("", "empty"),
        (HEADER, "no rows"),
        ("y\n1\n2\n", "no feature"),
        ("," * 10_001 + "x\n", "limit"),
    ],
)
def test_a_doubtful_file_gets_a_message(file, text, message):
    with pytest.raises(RegtreeError, match=message):
        read_table(file(text))


def test_columns_are_chosen_in_any_case_and_mistypes_get_the_nearest(file):
    assert read_table(file(CLEAN), "SIZE", ignore=["Kind"]).feature_names == ["price"]
    assert read_table(file(CLEAN), features=["kind", 0]).feature_names == ["kind", "size"]
    assert read_table(file(CLEAN), weights="size").weights == [1.5, 2.25, 1300, 4]
    with pytest.raises(RegtreeError, match="Did you mean 'price'"):
        read_table(file(CLEAN), "prise")


def test_identifiers_are_left_out_unless_asked_for(file):
    path = file("name,x,y\n" + "".join(f"n{i},{i},{i % 3}\n" for i in range(30)))
    assert read_table(path).feature_names == ["x"]
    assert "'name'" in read_table(path).notes[0]
    assert read_table(path, features=["name"]).feature_names == ["name"]


def test_one_row_is_read_as_it_would_be_among_many(file):
    table = read_table(
        file(
            "n;day;area;code;y\n1.234,5;25/01/2024;NA;12;1\n2,5;26/01/2024;EU;x;2\n7;27/01/2024;AS;y;2\n"
        ),
        categorical="code",
    )
    tree = RegressionTree().fit(table.X, table.y)
    one = read_table(file("Y;Code;extra;Area;DAY;n\n1;12,0;?;NA;01/02/2024;1.234\n"), like=tree)
    assert values(one) == [[1234, datetime(2024, 2, 1), "NA", "12"]]


def test_a_tree_from_a_file_with_decimal_commas_doubts_a_lone_point(file):
    table = read_table(file("size;rooms;y\n50;1,5;1\n1500;2;3\n"))
    with pytest.raises(RegtreeError, match="decimal="):
        read_table(file("size,rooms,y\n1.500,3,1\n"), like=RegressionTree().fit(table.X, table.y))


def test_the_penguins_are_read_whole():
    table = read_table(PENGUINS, "body_mass_g")
    assert (len(table.y), sum(row["sex"] is None for row in table.X)) == (342, 9)
    assert RegressionTree().fit(table.X, table.y).feature_names_in_ == table.feature_names


def test_every_outside_file_is_read_correctly():
    paths = [
        path
        for path in outside("").glob("*/*")
        if path.suffix in (".csv", ".txt") and path.stem != "peers"
    ]
    assert len(paths) >= 21
    for path in paths:
        rows = list(
            csv.reader(
                path.read_text().splitlines(), delimiter="," if path.suffix == ".csv" else "\t"
            )
        )
        table = read_table(path)
        for got, cells in zip(
            zip(*table.X.cells, table.y), rows[path.suffix == ".csv" :], strict=True
        ):
            for value, cell in zip(got, cells, strict=True):
                assert (
                    value == float(cell)
                    if isinstance(value, float)
                    else str(value or "").removesuffix(" 00:00:00") == cell
                )


QUANTITIES = [
    "x,y\n1/2/2024,1\n13/2/2024,2\n",
    "x,y\n22/11/30,1\nMar-22,2\n",
    "x,y\n60 bhp,($5)\n70 bhp,$ -\n",
    "x,y\n1:02:03,1\n2h 5m,2\n1:00 PM,4\n",
]
OPTIONS = [
    {},
    {},
    {"coerce": True, "pad_rows": True},
    {"missing": ["-", 1], "decimal": ","},
    {"date_format": "%d/%m/%y", "first_year": 1900, "time_format": "m:ss"},
]


def test_fuzzed_tables_end_in_a_result_or_a_clear_error(file):
    rng, outcomes = random.Random(0), set()
    pieces = [
        *',;\t| "\n\r#.-/:%$e19',
        "NA",
        "\0",
        "é",
        "²",
        "٣",
        "Total",
        "1e999",
        "2024-01-31",
        "1,234",
        *("(", ")", " kg", "1:30", "Jan-55", " - ", "–", "'", "@"),
        "sep=",
        "\ufeff",
        "9" * 400,
    ]
    known = read_table(file(CLEAN))
    tree = RegressionTree(pruning=None).fit(known.X, known.y)
    for _ in range(int(os.environ.get("REGTREE_FUZZ", 1500))):
        text = rng.choice([*SAME.values(), BODY, *QUANTITIES, ""])
        for _ in range(rng.randint(1, 6)):
            at = rng.randint(0, len(text))
            text = (
                text[:at]
                + rng.choice(pieces) * rng.randint(0, 2)
                + text[at + rng.choice([0, 0, 1, 3, 30]) :]
            )
        try:
            options = rng.choice(OPTIONS)
            table = read_table(file(text), like=rng.choice([None, None, tree]), **options)
            outcomes.add(len(RegressionTree(max_depth=2).fit(table.X, table.y).to_text()) > 0)
        except RegtreeError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
