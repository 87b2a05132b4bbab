"""The ways to write that a value is missing."""

MISSING_LABELS = frozenset(
    "NA N/A n/a NaN nan NAN null NULL ? <NA> NaT \\N #N/A #NA #DIV/0! #VALUE! #REF! #NAME? #NUM! "
    "#NULL! #SPILL! #CALC! #NV #WERT! Err:502".split()
) | {""}
"""What means "missing" in any column of a file."""

DASHES = ("-", "\N{EN DASH}", "\N{EM DASH}")
MISSING_VALUES = {*map(str.lower, MISSING_LABELS), *DASHES, "none", "n.a.", "--", "."}
"""What, in lower case, means "missing" among numbers or dates."""


def is_gap(cell: str) -> bool:
    """Tell whether a cell means "missing" among numbers or dates."""
    return cell.strip().lower() in MISSING_VALUES


def is_padded_dash(cell: str) -> bool:
    """Tell whether a cell is the zero of accounts: a dash, with spaces that line it up.

    >>> is_padded_dash(" - "), is_padded_dash("-")
    (True, False)
    """
    return cell.endswith(" ") and cell.strip() in DASHES
