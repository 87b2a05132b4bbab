"""The explorer's server. It answers this computer alone, and only requests from its own page."""

import json
import webbrowser
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from secrets import token_urlsafe
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

from regtree.errors import RegtreeError
from regtree.front.explorer.views import Explorer, SupersededError

FILES = {"": ("page.html", "text/html"), "page.css": ("page.css", "text/css"), "page.js": ("page.js", "text/javascript")}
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
            self.reply(200, kind, files("regtree.front.explorer").joinpath(file).read_text("utf-8"))
        else:
            explorer = self.server.explorer
            try:
                answer = explorer.setup() if name == "setup" else explorer.view(dict(parse_qsl(url.query)))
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
        raise RegtreeError(f"Cannot listen on port {port}: {error}. Choose another --port.") from None
    with server:
        print(f"Exploring at {server.address} (Ctrl-C to stop)", flush=True)
        if open_browser:
            Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()  # a text browser blocks
        server.serve_forever()
