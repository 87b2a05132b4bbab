"""Where labels or other quantities have the shape of a form, the column must give the evidence."""

import random
from datetime import date, datetime, timedelta

import pytest

from regtree import RegressionTree, RegtreeError, load, read_table
from tests.tables.support import advice, table_text

SIZES = ["S", "M", "L", "XL", "2XL", "3XL", "4XL", "5XL"]


def days(first, last, step=1):
    return [first + timedelta(n) for n in range(0, (last - first).days + 1, step)]


@pytest.mark.parametrize("whole", [1, 2000])
def test_one_lap_with_a_fraction_makes_all_of_them_minutes_and_seconds(read, whole):
    assert read([*["1:25"] * whole, "1:23.4", "1:31.2"]) == [*[85] * whole, 83.4, 91.2]


def test_two_parts_are_a_time_of_day_only_if_they_are_on_a_clock(read):
    assert read(["9:30", "17:05"]) == [34200, 61500]
    _, offers = advice(lambda: read(["1:25", "1:31"]))
    readings = [read(["1:25", "1:31"], **offer) for offer in offers[:3]]
    assert readings == [[5100, 5460], [85, 91], ["1:25", "1:31"]]


@pytest.mark.parametrize(
    "dates",
    [
        days(datetime(1900, 1, 1), datetime(1900, 6, 28)),
        days(datetime(1900, 1, 3), datetime(1900, 6, 28), step=7),
        days(datetime(1900, 3, 10), datetime(1900, 3, 20)),
        [datetime(1900, month, day) for month in range(1, 13) for day in range(2, 29)],
    ],
)
def test_a_number_after_a_month_may_be_a_day(read, dates):
    cells = [f"{each:%b-%d}" for each in dates]
    message, offers = advice(lambda: read(cells))
    assert "as a year" in message and "as a day" in message
    assert read(cells, **offers[1]) == dates
    years = read(cells, **offers[0], first_year=2000)
    assert years == [datetime(2000 + each.day, each.month, 1) for each in dates]


@pytest.mark.parametrize("years", [(2021, 2022), (1999, 2004, 2020)])
def test_full_years_of_months_or_a_number_that_is_no_day_show_years(read, years):
    months = [datetime(year, month, 1) for year in years for month in range(1, 13)]
    assert read([f"{month:%b-%y}" for month in months]) == months


@pytest.mark.parametrize("form", ["%d-%b", "%b %d", "%d %B", "%d/%m"])
def test_a_month_is_no_unit(read, form):
    dates = days(datetime(1900, 1, 1), datetime(1900, 1, 28))
    cells = [each.strftime(form) for each in dates] * 2
    with pytest.raises(RegtreeError, match="date_format="):
        read(cells)
    assert read(cells, date_format=form) == dates * 2


@pytest.mark.parametrize(("unit", "dash"), [("", None), ("$", 0)])
def test_a_padded_dash_is_zero_only_among_money(file, unit, dash):
    rows = [("age", "income", "y"), (31, f"{unit}52000", 5), (45, "-", 7), (28, f"{unit}900", 3)]
    path = file("".join(f"{age:<5}, {income:<8}, {y}\n" for age, income, y in rows))
    assert list(read_table(path).X.cells[1]) == [52000, dash, 900]


def test_eight_digits_are_dates_if_the_column_is_a_calendar(file, read):
    dates = days(datetime(1985, 1, 1), datetime(1989, 12, 31), step=9)
    assert read([f"{each:%Y%m%d}" for each in dates]) == dates
    rows = "".join(f"{each:%Y%m%d},{int(each.year > 1987)}\n" for each in dates)
    table = read_table(file("day,y\n" + rows))
    assert str(RegressionTree(max_depth=1).fit(table.X, table.y).rules()[0]).startswith("day < 198")
    people = [19850101, 18234567, 20991399, 7100000]
    assert read(people) == people


@pytest.mark.parametrize(
    "labels",
    [
        SIZES,
        SIZES[3:],
        [f"{year}-{year % 100 + 1}" for year in range(2009, 2014)],
        ["2009-10", "2010-11", "2011-12"],
        ["16:9", "4:3"],
        ["16:9", "16:10", "32:10"],
        [f"2020-W{week:02}" for week in range(1, 53)],
        ["(20, 35]", "(35, 50]", "(50, 65]"],
        ["[20,35)", "[35,50)"],
        ["(1)", "(2)", "(3)"],
        ["4WD", "2WD", "AWD"],
        ["720p", "1080p", "4K"],
        [f"{row}{seat}" for row in range(1, 31) for seat in "ACDF"],
    ],
    ids=lambda labels: labels[0],
)
def test_labels_with_the_shape_of_quantities_are_labels_in_a_file_and_in_memory(read, labels):
    cells = labels * 4
    assert read(cells) == cells
    tree = RegressionTree(max_depth=1).fit({"x": cells}, range(len(cells)))
    assert sorted(tree.model_.features[0].levels) == sorted(labels)


@pytest.mark.parametrize("rounds", [30, 400, 1600])
def test_labels_that_take_turns_with_a_number_are_labels(read, rounds):
    cells = ["0", "low", "medium", "high"] * rounds
    assert read(cells) == cells


def test_letters_that_are_taken_for_a_currency_get_a_note(file):
    assert "categorical=['x']" in read_table(file(table_text(["RM1", "RM2"]))).notes[0]


@pytest.mark.parametrize(
    ("cells", "is_offered"),
    [
        (["1", "2", "3", "tbd"], True),
        (["1", "2", "3", *["tbd"] * 4], False),
        ([f"{n} {unit}" for n in range(1, 9) for unit in ("kg", "g", "lb")], False),
    ],
)
def test_coerce_is_not_offered_where_it_would_blank_most_cells(read, cells, is_offered):
    _, offers = advice(lambda: read(cells))
    assert ({"coerce": True} in offers) == is_offered
    assert {"categorical": ["x"]} in offers


@pytest.mark.parametrize("order", [1, -1])
def test_batch_sizes_that_double_are_no_totals(file, order):
    sizes = [2**power for power in range(11)][::order]
    for row in "{0},{1:.3f}\n", "{1:.3f},{0}\n", "{0},{0}0\n":
        rows = "".join(row.format(size, 0.9 + size**0.5) for size in sizes)
        assert len(read_table(file("a,b\n" + rows)).y) == 11


def houses(file, name, values, slope=0):
    """A table that is sorted by region, on which the price depends, with one more column."""
    rng = random.Random(0)
    rows = "".join(
        f"{value},{'NESW'[row // 25]},{rng.randint(1, 5)},"
        f"{100 * (row // 25) + slope * row + rng.gauss(0, 5):.1f}\n"
        for row, value in enumerate(values)
    )
    return file(f"{name},region,rooms,price\n" + rows)


SCATTERED = random.Random(0).sample(range(500, 4000), 100)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("case", range(1, 101)),
        ("Nummer", range(1, 101)),
        ("sample", range(100)),
        ("id", SCATTERED),
        ("HouseId", SCATTERED),
        ("house_id", SCATTERED),
        ("street", [f"road {number}" for number in SCATTERED]),
    ],
)
def test_what_only_tells_the_rows_apart_is_left_out_unless_it_is_asked_for(file, name, values):
    path = houses(file, name, values)
    table = read_table(path)
    assert table.feature_names == ["region", "rooms"]
    assert f"Left out {name!r}" in table.notes[0]
    assert read_table(path, features=[name, "rooms"]).feature_names == [name, "rooms"]
    assert read_table(path, ignore=["region", "rooms"]).feature_names == [name]  # the only one


@pytest.mark.parametrize(
    ("name", "values", "slope"),
    [
        ("area", SCATTERED, 0),
        ("humid", SCATTERED, 0),
        ("depth", range(1, 101), 2),
        ("day", range(1, 101), 0),
        ("built", days(date(2020, 1, 1), date(2020, 4, 9)), 0),
        ("shop_id", [number % 7 for number in SCATTERED], 0),
    ],
)
def test_a_measurement_stays_though_its_values_differ(file, name, values, slope):
    table = read_table(houses(file, name, values, slope))
    assert (table.feature_names, table.notes) == ([name, "region", "rooms"], ())


@pytest.mark.parametrize(
    "options", [{"ignore": "note"}, {"ignore": "NOTE,z"}, {"ignore": [0, 2]}, {"features": "x"}]
)
def test_two_columns_may_share_a_name_if_both_are_left_out(file, options):
    path = file("note,x,note,z,y\na,1,b,0,5\nc,2,d,0,7\n")
    table = read_table(path, **options)
    assert table.X[1]["x"] == 2 and "note" not in table.feature_names
    assert read_table(path, like=RegressionTree().fit(table.X, table.y)).X[1] == table.X[1]
    for both in {}, {"features": "note"}:
        with pytest.raises(RegtreeError, match="2 columns are named 'note'"):
            read_table(path, **both)


POLICIES = "age,years,claims\n" + "".join(f"{20 + n % 9},{1 + n % 2},{n % 3}\n" for n in range(60))
FOR_RATES = "--leaf poisson --exposure years"


@pytest.mark.parametrize("years", ["0", ""])
def test_rows_with_no_exposure_and_no_claim_are_dropped_with_a_note(command, file, years):
    file(POLICIES, "exposed.csv"), file(POLICIES + f"99,{years},0\n" * 37, "all.csv")
    rules, notes = command(f"fit all.csv {FOR_RATES} -o tree.json")
    assert "Dropped 37 rows without an exposure" in notes
    assert rules == command(f"fit exposed.csv {FOR_RATES}").out
    assert (
        command("evaluate tree.json all.csv").out == command("evaluate tree.json exposed.csv").out
    )


def test_claims_with_no_exposure_are_refused_and_counted(command, file):
    file(POLICIES + "30,0,0\n" + "30,0,2\n" * 3)
    message = command(f"fit table.csv {FOR_RATES}", status=2).err
    assert "Line 63 has a count but no exposure" in message
    assert "Such rows: 3." in message


@pytest.mark.parametrize("order", ["3.0,1.0,2.0", "3,1,2"])
def test_an_order_may_spell_numbers_as_the_cells_do(command, file, order):
    file("grade,y\n" + "1.0,5\n2.0,9\n3.0,4\n" * 3)
    rules = command(f"fit table.csv --ordered grade={order} --max-depth 1 -o tree.json").out
    assert rules.splitlines()[1] == "grade in {2} => 9.0000"
    assert load("tree.json").model_.features[0].levels == ("3", "1", "2")


def test_the_end_of_a_day_and_a_date_with_no_year_read_alike_on_every_python(read):
    assert read(["2020-01-31 24:00", "2020-01-31T24:00:00"]) == [datetime(2020, 2, 1)] * 2
    assert read(["01/02", "25/12"], date_format="%d/%m") == [
        datetime(1900, 2, 1),
        datetime(1900, 12, 25),
    ]
    with pytest.raises(RegtreeError, match="cannot have %F"):
        read(["2020-01-31"], date_format="%F")
    tree = RegressionTree().fit({"x": [date(2020, 1, 1), date(2020, 1, 2)]}, [1, 2])
    with pytest.raises(RegtreeError, match="expected a date"):
        tree.predict([["2020-01-31T24:00"]])
