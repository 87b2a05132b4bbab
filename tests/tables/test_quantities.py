"""Quantities are read as quantities, in one spelling, or else refused with advice that works."""

import gzip
import random
import re
from datetime import datetime, timedelta

import pytest

from regtree import RegressionTree, RegtreeError, from_json, read_table
from tests.support import ROOT
from tests.tables.support import advice, table_text


def fitted(path, **options):
    table = read_table(path, **options)
    return from_json(RegressionTree(pruning=None).fit(table.X, table.y).to_json())


@pytest.mark.parametrize(
    "form",
    ["{} bhp", "{} m²", "{}m2", "R$ {}", "{} kr", "Rs. {}", "SEK {}", "₩{}", "{}°C", "{} km/h"],
)
def test_numbers_with_one_unit_are_numbers(file, form):
    rows = "".join(f"{form.format(n)},{9 if n >= 150 else 1}\n" for n in range(60, 197, 4))
    tree = fitted(file("power,price\n" + rows))
    new = read_table(file(f"power,price\n{form.format(191)},9\n{form.format(61)},1\n"), like=tree)
    assert tree.predict(new.X) == [9, 1]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["R$ 12.50", "R$ 3"], [12.5, 3]),
        (["12,50 kr", "1.300,00 kr", "0"], [12.5, 1300, 0]),
        (["RM12.50", "RM3.00"], [12.5, 3]),
        (["1 year", "2 years", "10 years"], [1, 2, 10]),
        (["2-door", "4-door"], [2, 4]),
        (["(1,200)", "3.5"], [-1200, 3.5]),
        (["($300.50)", "$(2.00)", "-$1", "$-4"], [-300.5, -2, -1, -4]),
        (["12.50-", "\N{EN DASH}3", "\N{MINUS SIGN}4", "5.-"], [-12.5, -3, -4, 5]),
        (["(5%)", "7.1 %"], [-0.05, 0.071]),
        ([" -   ", " - ", " 10 ", " 12 "], [None, None, 10, 12]),
        ([" -   ", " $10 ", " $12 "], [0, 10, 12]),
        ([" $-   ", " $10.00 "], [0, 10]),
        (["-", "10", "12"], [None, 10, 12]),
        (["1:23:45", "0:09:00", "30:00:00"], [5025, 540, 108000]),
        (["9:30", "10:00", "12:05 AM", "1:00 pm"], [34200, 36000, 300, 46800]),
        (["1:23.5", "0:59.0"], [83.5, 59]),
        (["2h 50m", "19h", "5m"], [10200, 68400, 300]),
        (["1 days 02:00:00", "-1 days +23:00:00"], [93600, -3600]),
    ],
)
def test_signs_units_and_times(read, cells, numbers):
    assert read(cells) == numbers


@pytest.mark.parametrize(
    "cells",
    [
        ("Jan-22", "Oct-21"),
        ("01/2022", "10/2021"),
        ("01.2022", "10.2021"),
        ("January 2022", "Oct 2021"),
        ("2022年1月", "2021年10月1日"),
        ("2022Q1", "Q4 2021"),
        ("2022M01", "2021M10"),
        ("Sat, 1st Jan 2022", "01OCT2021"),
    ],
)
def test_months_keep_their_order(read, cells):
    assert read(cells) == [datetime(2022, 1, 1), datetime(2021, 10, 1)]


@pytest.mark.parametrize(
    "cells",
    [
        ["Store 1", "Store 2", "Store 12"],
        ["A1", "A2", "B3"],
        ["1st", "2nd", "3rd", "3rd"],
        ["18-24", "25-34", "35-44", "45+"],
        ["10.0.0.1", "10.0.0.2", "10.0.0.3"],
        ["(555) 123-4567", "(555) 123-9999"],
    ],
)
def test_names_with_digits_stay_labels(read, cells):
    assert read(cells) == cells


def test_a_note_says_how_to_keep_a_unit_as_labels(file, read):
    cells = ["2 BHK", "3 BHK"]
    assert "categorical=['x']" in read_table(file(table_text(cells))).notes[0]
    assert read(cells, categorical=["x"]) == cells


@pytest.mark.parametrize(
    "cells",
    [
        ["5 kg", "300 g", "2 kg", "700 g"],
        ["500", "800", "1.2k"],
        ["$5", "$6", "€7"],
        ["12%", "15%", "20"],
        ["Mär 2021", "Okt 2021", "Mär 2022", "Okt 2022"],
        ["Tue Jan 02 10:00:00 UTC 2024", "Wed Feb 07 11:00:00 UTC 2024"],
        [f"{feet}'{inches}\"" for feet in (5, 6) for inches in range(12)],
        [f"{day} {month} 2024" for day in range(1, 29) for month in ("janv.", "févr.")],
        [*map(str, range(60)), *(f"<{n}" for n in range(20))],
    ],
)
def test_quantities_that_cannot_be_read_safely_are_refused(read, cells):
    _, offers = advice(lambda: read(cells))
    assert {"categorical": ["x"]} in offers
    assert read(cells, categorical=["x"]) == cells


def days(*texts):
    return list(map(datetime.fromisoformat, texts))


@pytest.mark.parametrize(
    ("cells", "readings"),
    [
        (["850", "950", "1.050", "2.400"], [[850, 950, 1.05, 2.4], [850, 950, 1050, 2400]]),
        (["1.200 kr", "3.000 kr"], [[1.2, 3], [1200, 3000]]),
        (["59:30", "1:02:10"], [[214200, 3730], [3570, 3730]]),
        (
            ["15-Mar-55", "1-Jan-80"],
            [days("1955-03-15", "1980-01-01"), days("2055-03-15", "1980-01-01")],
        ),
        (
            ["22/11/24", "23/06/15"],
            [days("2024-11-22", "2015-06-23"), days("2022-11-24", "2023-06-15")],
        ),
        (
            ["01.02.24", "03.04.24"],
            [days("2024-02-01", "2024-04-03"), days("2001-02-24", "2003-04-24")],
        ),
    ],
)
@pytest.mark.parametrize("separator", ",\t")
def test_each_piece_of_advice_gives_its_reading_and_is_remembered(
    file, read, cells, readings, separator
):
    offers = advice(lambda: read(cells, separator))[1][:-2]  # the last two are for labels
    assert [read(cells, separator, **offer) for offer in offers] == readings
    for offer, reading in zip(offers, readings):
        tree = fitted(file(table_text(cells, separator)), **offer)
        assert [read([cell], separator, like=tree)[0] for cell in cells] == reading


def test_years_first_are_never_taken_for_days(read):
    cells = ["22/11/30", "23/06/15", "24/01/05"]
    _, offers = advice(lambda: read(cells))
    assert read(cells, **offers[-3]) == days("2022-11-30", "2023-06-15", "2024-01-05")


@pytest.mark.parametrize("form", ["{:02}/03/12", "{:02}.03.12"])
def test_a_whole_month_of_days_settles_the_order(file, read, form):
    tree = fitted(file(table_text(map(form.format, range(1, 32)))))
    assert read([form.format(25)], like=tree) == [datetime(2012, 3, 25)]


def test_a_slip_does_not_put_the_year_first(read):
    with pytest.raises(RegtreeError, match="in doubt"):
        read(["25/01/23", "29/02/23"])


def test_a_file_that_is_plainly_otherwise_overrules_the_model(file, read):
    tree = fitted(file(table_text(["25/01/2024", "26/01/2024"])))
    assert read(["1/2/2024", "1/25/2024", "1/26/2024"], like=tree)[0] == datetime(2024, 1, 2)


def test_an_option_leaves_alone_the_columns_that_it_cannot_read(file):
    path = file("a\tb\ty\n850\t2.5\t250.000\n1.050\t3.25\t310.000\n")
    tree = fitted(path, decimal=",")
    for table in read_table(path, decimal=","), read_table(path, like=tree):
        assert (table.X[1], table.y) == ({"a": 1050, "b": 3.25}, [250_000, 310_000])
    assert read_table(file("a\tb\ty\n1.500\t1.500\t1\n"), like=tree).X[0] == {"a": 1500, "b": 1.5}


def test_another_unit_is_refused_for_a_fitted_tree(file, read):
    tree = fitted(file(table_text(["60 bhp", "90 bhp"])))
    assert read(["75"], like=tree) == [75]
    with pytest.raises(RegtreeError, match="Line 2, column 'x': '75 kW'"):
        read(["75 kW"], like=tree)


@pytest.mark.parametrize("word", ["-999", "-999.0", -999])
def test_a_missing_code_matches_by_value_and_is_remembered(file, word):
    path = file("x,k,y\n-999.0,-999.00,70\n1,1,5\n2,2,6\n-999,-999,80\n3,3,-999.0\n")
    tree = fitted(path, missing=[word], categorical="k")
    table = read_table(path, like=tree)
    assert (table.X[0], table.X[3]) == ({"x": None, "k": None},) * 2
    assert tree.predict(table.X) == [75, 5, 6, 75]


def test_strays_are_counted_and_one_option_makes_them_all_missing(file, read):
    cells = [*map(str, range(300)), *(f"see note {n}" for n in range(222))]
    message, offers = advice(lambda: read(cells))
    assert "222 cells" in message
    assert read(cells, **offers[0]) == [*range(300), *[None] * 222]
    path = file(table_text(cells))
    assert "222" in read_table(path, like=fitted(path, **offers[0])).notes[0]


def test_a_version_1_model_reads_years_as_it_did(file):
    tree = from_json((ROOT / "tests/storage/saved/version-1-linear.json").read_text())
    path = file(f"size,count,kind,day,code,{tree.model_.schema.target}\n1,2,a,15-Mar-55,0,1\n")
    for each in tree, from_json(tree.to_json()):
        assert read_table(path, like=each).X[0]["day"] == datetime(2055, 3, 15)


@pytest.mark.parametrize("content", [gzip.compress(b"x,y\n1,2\n"), "面积,y\n1,2\n".encode("gbk")])
def test_bytes_that_are_not_utf8_get_all_the_possibilities(file, content):
    with pytest.raises(RegtreeError, match=r"compressed.*workbook.*encoding=.*gbk"):
        read_table(file(content))


def spelt_numbers(rng):
    decimals = rng.choice([0, 1, 2, 4])
    point, gap = rng.choice([(".", ""), (".", ","), (",", ""), (",", "."), (",", " "), (".", "'")])
    unit = rng.choice(["{}", "${}", "{} €", "{} kg", "R$ {}", "{} kr"])
    negative = rng.choice(["-{}", "({})", "\N{EN DASH}{}"])
    numbers = [round(rng.uniform(-1, 3) * 10 ** rng.randint(1, 6), decimals) for _ in range(6)]
    if not decimals:
        numbers.append(850)  # without it, 1.050 alone is taken as a decimal
    cells = []
    for number in numbers:
        digits = f"{abs(number):,.{decimals}f}".translate(str.maketrans({".": point, ",": gap}))
        cells.append(negative.format(unit.format(digits)) if number < 0 else unit.format(digits))
    return numbers, cells


def spelt_dates(rng):
    pattern = rng.choice(
        "%Y-%m-%d %d/%m/%Y %m/%d/%Y %d/%m/%y %m/%d/%y %y/%m/%d %y.%m.%d %d.%m.%y %d.%m.%Y %d-%b-%y "
        "%Y年%m月%d日".split()
    )
    start = datetime(rng.randint(1935, 2025), 1, 1)
    dates = [start + timedelta(rng.randrange(900)) for _ in range(rng.randint(1, 6))]
    return dates, [date.strftime(pattern) for date in dates]


def spelt_labels(rng):
    labels = ["a" + "".join(rng.choices('" ,;b\n', k=rng.randrange(6))) + "z" for _ in range(4)]
    return labels, labels


@pytest.mark.parametrize(
    ("spelt", "most_refused"), [(spelt_numbers, 20), (spelt_dates, 150), (spelt_labels, 0)]
)
def test_any_spelling_reads_back_the_same_or_is_refused_as_doubtful(read, spelt, most_refused):
    rng, refused = random.Random(0), 0
    for _ in range(400):
        values, cells = spelt(rng)
        try:
            assert read(cells, rng.choice(",;\t|")) == values, cells
        except RegtreeError as error:
            assert re.search("is in doubt|has no century", str(error)), cells
            refused += 1
    assert refused <= most_refused
