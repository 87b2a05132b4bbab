"""What the browser tests of the report and the explorer share."""

import json
import os
import re
import subprocess
import sys
import zlib
from base64 import b64decode
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support import ROOT, program, run

SCREENS = [(1440, 900), (1280, 720), (1024, 768), (390, 800)]
PATIENCE = 30_000

SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("svg text, .box span, td, label")]
    .filter(text => text.checkVisibility())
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
def watched_page(browser, own, **options):
    """A page that may raise no error, and may ask for no address but those that start so."""
    page, errors, addresses = browser.new_page(**options), [], []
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


def finish(page):
    """Wait until every part of the explorer is fresh."""
    settle(page)
    expect(page.locator("#status")).to_be_empty(timeout=PATIENCE)


def numbers(text):
    """The numbers in a figure, such as "-1,200 g to +3.5 g"."""
    return [float(each) for each in re.findall(r"-?\d[\d.]*(?:e[-+]\d+)?", text.replace(",", ""))]


def boxes_in_view(page):
    """How many boxes are wholly inside the tree's pane."""
    return page.evaluate("""() => {
        const pane = document.getElementById("diagram").getBoundingClientRect();
        return [...document.querySelectorAll(".box")].map(box => box.getBoundingClientRect())
            .filter(box => box.left >= pane.left && box.right <= pane.right)
            .filter(box => box.top >= pane.top && box.bottom <= pane.bottom).length;
    }""")


def pairs(page, selector):
    """The headings and the lines of a description list."""
    texts = page.locator(f"{selector} :is(dt, dd)").all_text_contents()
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


def held(html):
    """What a report holds."""
    base64 = re.search(r'id="held".*?>(.*?)<', html)[1]
    return json.loads(zlib.decompress(b64decode(base64)))


def answer_for(page, row):
    """Put a row into the form, and return the answer."""
    page.evaluate(
        """json => {
            const row = new Map(JSON.parse(json));
            for (const label of document.querySelectorAll("#fields label")) {
                const [field, value] = [label.control, row.get(label.firstChild.textContent)];
                field.value = value ?? "";
                if (field.selectedIndex === -1) field.selectedIndex = field.length - 1;
            }
            document.getElementById("answer").hidden = true;
            document.getElementById("row").requestSubmit();
        }""",
        json.dumps(list(row.items()), default=str),
    )
    page.wait_for_selector("#answer")
    return pairs(page, "#answer-facts")
