import pytest

from regtree import read_table
from tests.tables.support import table_text


@pytest.fixture
def read(file):
    def column(cells, separator=",", **options):
        return list(read_table(file(table_text(cells, separator)), **options).X.cells[0])

    return column
