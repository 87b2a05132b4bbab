"""The explorer: a page of controls, and a server that answers this computer and that page alone."""

import json
import shlex
import webbrowser
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from secrets import token_urlsafe
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

from ...errors import RegtreeError
from ...learning.growth import GrowingNode
from ...learning.leaves import LEAF_MODELS
from ...outputs.notation import figure
from ...outputs.rules import rules_text
from ...tables.table import Table
from ..command.ranges import value
from ..estimator import RegressionTree
from ..evaluation import cross_validate, evaluate
from ..parameters import DEFAULTS, checked
from ..plotting import plot_fit

CONTROLS = ("leaf", "pruning", "max_depth", "min_samples_leaf", "min_gain")


class SupersededError(Exception):
    """The page has asked for something newer."""


@dataclass
class Request:
    """Abandons a fit once its page has made a later request."""

    latest: dict[str, "Request"]
    page: str

    def __call__(self, node: GrowingNode) -> None:
        if self.latest[self.page] is not self:
            raise SupersededError


@dataclass
class Explorer:
    """A table, the parameters to start from, and the words of the command that reads the table."""

    table: Table
    parameters: dict[str, object]
    command: list[str]
    latest: dict[str, Request] = field(default_factory=dict)

    def setup(self) -> dict[str, object]:
        """Return what the page needs to build its controls."""
        stump = (
            RegressionTree(max_depth=0)
            .fit(self.table.X, self.table.y, self.table.weights)
            .root_.fit
        )
        return {
            "title": f"{self.table.target} in {self.command[2]}",
            "features": self.table.feature_names,
            "leaves": list(LEAF_MODELS),
            "rows": stump.rows,
            "error": stump.error,
            "controls": {name: self.parameters[name] for name in CONTROLS},
        }

    def view(self, asked: Mapping[str, str]) -> dict[str, object]:
        """Fit the tree that the controls ask for. A bad value gets a message under its control's name."""
        page = asked.get("page", "")
        self.latest[page] = request = Request(self.latest, page)
        given = {name: value(asked.get(name, "").strip() or "none") for name in CONTROLS}
        problems = {}
        for name in CONTROLS:
            try:
                checked(DEFAULTS | {name: given[name]})
            except RegtreeError as error:
                problems[name] = str(error)
        if problems:
            return {"problems": problems}
        X, y, weights = self.table.X, self.table.y, self.table.weights
        tree = (
            RegressionTree()
            .set_params(**self.parameters | given)
            .fit(X, y, weights, watcher=request)
        )
        model = tree.model_
        training = evaluate(tree, X, y, weights)
        held_out = tree.held_out_ or cross_validate(tree, X, y, weights, watcher=request)
        return {
            "problems": {},
            "leaves": tree.n_leaves_,
            "measure": model.loss.measure,
            "training": figure(training.error),
            "held_out": figure(held_out.error),
            "fit": plot_fit(tree, X, y, asked.get("feature") or None),
            "diagram": tree.to_svg(),
            "rules": rules_text(model),
            "model": tree.to_json(),
            "command": shlex.join([*self.command, *flags(tree.get_params())]),
        }


def flags(parameters: Mapping[str, object]) -> list[str]:
    """Return the command's options for these parameters.

    >>> flags({"max_depth": 3, "pruning": None, "leaf": "mean"})
    ['--max-depth', '3', '--pruning', 'none']
    """
    words = []
    for name, given in parameters.items():
        if name == "monotonic_cst" and isinstance(given, dict):
            for column, direction in given.items():
                words.append(f"--{'increasing' if direction > 0 else 'decreasing'}={column}")
        elif name == "ordered" and isinstance(given, dict):
            for column, levels in given.items():
                quoted = ('"' + level.replace('"', '""') + '"' for level in levels)
                words.append(f"--ordered={column}={','.join(quoted)}")
        elif given != DEFAULTS[name]:
            words += [
                "--" + name.replace("_", "-"),
                *([] if given is True else [str(given).lower()]),
            ]
    return words


FILES = {
    "": ("page.html", "text/html"),
    "page.css": ("page.css", "text/css"),
    "page.js": ("page.js", "text/javascript"),
}
POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'"


class Server(ThreadingHTTPServer):
    """Serves under a path that cannot be guessed, so other users of the computer cannot read the data."""

    def __init__(self, explorer: Explorer, port: int) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.explorer, self.secret = explorer, token_urlsafe(12)
        self.hosts = {f"{host}:{self.server_port}" for host in ("127.0.0.1", "localhost")}
        self.address = f"http://127.0.0.1:{self.server_port}/{self.secret}/"


class Handler(BaseHTTPRequestHandler):
    """Answers one request."""

    server: Server

    def do_GET(self) -> None:
        """Send one of the page's files, its setup, or a view."""
        url = urlsplit(self.path)
        secret, slash, name = url.path[1:].partition("/")
        if self.headers["Host"] not in self.server.hosts:
            self.reply(403, "text/plain", "This server answers only at 127.0.0.1.")
        elif secret != self.server.secret or not slash or name not in (*FILES, "setup", "view"):
            self.reply(404, "text/plain", "Open the whole address that `regtree explore` printed.")
        elif name in FILES:
            file, kind = FILES[name]
            self.reply(200, kind, files(__name__).joinpath(file).read_text("utf-8"))
        else:
            explorer = self.server.explorer
            try:
                answer = (
                    explorer.setup()
                    if name == "setup"
                    else explorer.view(dict(parse_qsl(url.query)))
                )
            except RegtreeError as error:
                answer = {"problems": {"tree": str(error)}}
            except SupersededError:
                answer = {"problems": {"tree": "A later request took the place of this one."}}
            self.reply(200, "application/json", json.dumps(answer))

    def reply(self, status: int, kind: str, text: str) -> None:
        """Send a response, unless the page has stopped listening."""
        body = text.encode()
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Content-Security-Policy", POLICY)
            self.send_header("X-Content-Type-Options", "nosniff")
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Keep the terminal quiet."""


def serve(explorer: Explorer, port: int, open_browser: bool) -> None:
    """Print the page's address, and serve it until interrupted."""
    try:
        server = Server(explorer, port)
    except (OSError, OverflowError) as error:
        raise RegtreeError(
            f"Cannot listen on port {port}: {error}. Choose another --port."
        ) from None
    with server:
        print(f"Exploring at {server.address} (Ctrl-C to stop)", flush=True)
        if open_browser:
            Thread(
                target=webbrowser.open, args=(server.address,), daemon=True
            ).start()  # a text browser blocks
        server.serve_forever()
