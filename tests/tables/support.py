"""What the tests of the reader share: a table of one feature, and the advice in a refusal."""

import csv
import io
import re
from ast import literal_eval

import pytest

from regtree import RegtreeError


def table_text(cells, separator=","):
    text = io.StringIO()
    rows = [(cell, 100 + row * row % 7) for row, cell in enumerate(cells)]
    csv.writer(text, delimiter=separator).writerows([("x", "y"), *rows])
    return text.getvalue()


def advice(call):
    """The message with which a call is refused, and each parameter that it offers."""
    with pytest.raises(RegtreeError) as refusal:
        call()
    message = str(refusal.value)
    assert not re.search(r"--[a-z]", message)
    offers = re.findall(r"(\w+)=('[^']*'|\[.*?\]|\w+)", message)
    return message, [{name: literal_eval(value)} for name, value in offers]
