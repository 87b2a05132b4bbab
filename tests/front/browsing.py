"""Real browsers for the tests of the report and the explorer."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support import program

BROWSERS = ["chromium", "firefox-esr"]
SCREENS = [(1440, 900), (1024, 768), (390, 800)]
PATIENCE = 30_000

SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("svg text, .box span, td, label")]
    .map(text => parseFloat(getComputedStyle(text).fontSize) * (text.getScreenCTM?.().a ?? 1)))"""


@contextmanager
def launched(name):
    path = program(name)
    with sync_playwright() as playwright:
        if name == "chromium":
            browser = playwright.chromium.launch(executable_path=path)
        else:  # the channel that drives an ordinary Firefox
            browser = playwright.firefox.launch(executable_path=path, channel="moz-firefox")
        yield browser
        browser.close()


@contextmanager
def watched_page(browser, own):
    """A page that may raise no error, and may ask for no address but those that start so."""
    page, errors, addresses = browser.new_page(), [], []
    page.on("request", lambda request: addresses.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []
    assert [url for url in addresses if not url.startswith((own, "data:", "blob:"))] == []


def settle(page, state="ready"):
    expect(page.locator("body")).to_have_attribute("data-state", state, timeout=PATIENCE)


def pairs(page, selector):
    """The headings and the lines of a description list."""
    texts = page.locator(f"{selector} > *").all_text_contents()
    return dict(zip(texts[::2], texts[1::2]))


def cells(page, selector):
    """The text of a table, a row at a time."""
    return page.eval_on_selector_all(
        f"{selector} tr", "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )


def is_in_view(page, selector):
    """Whether a box of the tree is wholly inside the tree's pane."""
    box, pane = page.locator(selector).bounding_box(), page.locator("#diagram").bounding_box()
    return all(
        0 <= box[start] - pane[start] <= pane[length] - box[length]
        for start, length in (("x", "width"), ("y", "height"))
    )


def check_readable(page):
    assert page.evaluate(SMALLEST_TEXT) >= 9
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
