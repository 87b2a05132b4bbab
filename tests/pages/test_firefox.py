"""One tour of each page in Firefox, which is driven by its own protocol, Marionette."""

import json
import socket
import subprocess
import time

import pytest

from regtree import RegressionTree, read_table
from tests.pages.browsing import HOLD_BACK, exploring, run_in_clone
from tests.support import PENGUINS, program

TRIES, PAUSE = 1200, 0.05
END_KEY = "\ue010"
READY = "document.body.dataset.state === 'ready'"


def eventually(look):
    for _ in range(TRIES):
        if found := look():
            return found
        time.sleep(PAUSE)
    return pytest.fail("Firefox did not get there")


class Firefox:
    """A message is its length, a colon and JSON."""

    def __init__(self, stream):
        self.stream = stream
        self.receive()  # a greeting
        self.ask("NewSession")

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def ask(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters])
        self.stream.write(f"{len(message)}:{message}".encode())
        self.stream.flush()
        *_, error, result = self.receive()
        assert error is None, error
        return result.get("value")

    def run(self, script):
        return self.ask("ExecuteScript", script=script, args=[])

    def wait_for(self, expression):
        return eventually(lambda: self.run(f"return {expression}"))

    def text(self, selector):
        return self.wait_for(f"document.querySelector({selector!r})?.textContent")

    def element(self, selector):
        [found] = self.ask("FindElement", using="css selector", value=selector).values()
        return found

    def click(self, selector):
        self.ask("ElementClick", id=self.element(selector))

    def type(self, selector, text):
        self.ask("ElementSendKeys", id=self.element(selector), text=text)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    profile = tmp_path_factory.mktemp("firefox")
    (profile / "user.js").write_text('user_pref("marionette.port", 0);')
    port_file = profile / "MarionetteActivePort"
    words = [program("firefox-esr"), "--headless", "--marionette", "--profile", profile]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = eventually(lambda: port_file.exists() and port_file.read_text())
            with socket.create_connection(("127.0.0.1", int(port))) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()


def test_the_report(firefox, tmp_path):
    table = read_table(PENGUINS, "body_mass_g", features=["flipper_length_mm"])
    tree = RegressionTree(leaf="ols", max_depth=4).fit(table.X, table.y)
    tree.render(tmp_path / "report.html", data=table)
    firefox.ask("Navigate", url=(tmp_path / "report.html").as_uri())
    firefox.wait_for(READY)
    firefox.click("#node-0 .sign")
    assert firefox.run("return document.querySelectorAll('.box').length") == 1
    firefox.click("#open-all")
    firefox.type("#diagram", END_KEY)
    assert firefox.text("#node-plot figcaption").startswith(
        f"The rows at node {tree.n_nodes_ - 1},"
    )
    firefox.type("#fields input", "201")
    firefox.wait_for("document.querySelector('#path').textContent.includes('201')")
    assert firefox.text("#answer-facts dd") == f"{tree.predict_one([201]):,.0f}"
    firefox.click("#leaves th button")
    assert firefox.text("#leaves td") == str(tree.n_nodes_ - 1)


def test_the_explorer(firefox):
    with exploring(PENGUINS, "--target", "body_mass_g") as address:
        firefox.ask("Navigate", url=address)
        firefox.wait_for(READY)
        firefox.run(HOLD_BACK)
        firefox.type("[name=max_depth]", "0")
        firefox.ask("ElementClear", id=firefox.element("[name=max_depth]"))
        firefox.type("[name=max_depth]", "1")
        firefox.wait_for(READY)
        assert firefox.run("return window.release()") == 409
        firefox.wait_for("document.querySelector('#sizes').textContent.includes('tree: 2 leaves')")
        firefox.ask("Refresh")
        firefox.wait_for(READY)
        assert "2 leaves" in firefox.text("#facts")
        firefox.click("#row button")
        rules = run_in_clone(firefox.text("#command")).splitlines()
        values = [f"{float(rule.split('=>')[1]):,.0f}" for rule in rules]
        assert firefox.text("#answer-facts dd") in values
