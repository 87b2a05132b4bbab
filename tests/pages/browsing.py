"""What the browser tests of the report and the explorer share."""

import os
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support import ROOT, program, run

SCREENS = [(1440, 900), (1024, 768), (390, 800)]
PATIENCE = 30_000

SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("svg text, .box span, td, label")]
    .map(text => {
        const { a, b } = text.getScreenCTM?.() ?? new DOMMatrix();
        return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
    }))"""

HOLD_BACK = """
    const send = window.fetch;
    window.fetch = (address, options) => address.includes("max_depth=0")
        ? new Promise(resolve => window.release = () => {
            const late = send(address);
            resolve(late);
            return late.then(response => response.status);
        })
        : send(address, options);
"""
"""Keeps the request for depth 0 from the server until `release()`, which gives its status."""


@contextmanager
def chromium():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def exploring(*options):
    """Start the explorer as from a clone, and yield its address."""
    words = [sys.executable, "-m", "regtree", "explore", *options, "--no-browser"]
    bare = {"PATH": os.defpath}
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, cwd=ROOT, env=bare) as server:
        try:
            yield server.stdout.readline().split()[2]
        finally:
            server.terminate()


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


def run_in_clone(command):
    """Run a line in the shell, where no installed regtree is to be found."""
    return run("sh", "-c", command, cwd=ROOT, env={"PATH": os.defpath})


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
