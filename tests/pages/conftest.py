from contextlib import ExitStack

import pytest

from regtree import RegressionTree, read_table
from tests.pages.browsing import chromium, settle, watched_page
from tests.support import PENGUINS


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def opened(browser, tmp_path):
    """Open a report from a file, in a browser with any of Playwright's options."""
    with ExitStack() as pages:

        def open_report(html, **options):
            page = pages.enter_context(watched_page(browser, tmp_path.as_uri(), **options))
            path = tmp_path / "report.html"
            path.write_text(html, "utf-8")
            page.goto(path.as_uri())
            if options.get("java_script_enabled", True):
                settle(page)
            return page

        yield open_report


@pytest.fixture(scope="module")
def table():
    return read_table(PENGUINS, "body_mass_g")


@pytest.fixture(scope="module")
def tree(table):
    return RegressionTree().fit(table.X, table.y)
