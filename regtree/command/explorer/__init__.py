"""The explorer: the report's viewer with controls, and a server that fits what they ask for.

The server answers this computer, and the explorer's own page, alone.
"""

import re
import sys
import webbrowser
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from secrets import token_urlsafe
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

from ...errors import RegtreeError
from ...outputs.report import script, source, style
from .answers import ANSWERS, Explorer, SupersededError

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; frame-ancestors 'none'"
)

KINDS = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "json": "application/json",
    "svg": "image/svg+xml",
    "txt": "text/plain",
}
"""The content type of each extension."""

SECRET_BYTES = 12


def page_files() -> dict[str, str]:
    """Return the text of the page's three files, which include the viewer's."""
    viewer = re.sub(r"{\w+}", "", source("viewer.html"))  # each tree fills in the blanks
    return {
        "page.html": source("page.html", __name__).format(viewer=viewer),
        "page.css": style() + source("page.css", __name__),
        "page.js": script(source("controls.js", __name__), source("page.js", __name__)),
    }


class Server(ThreadingHTTPServer):
    """Serves under a path that cannot be guessed, so the computer's other users see no data."""

    allow_reuse_port = False

    def __init__(self, explorer: Explorer, port: int) -> None:
        # Elsewhere this frees a port that was just closed. On Windows it shares one that is in use.
        self.allow_reuse_address = sys.platform != "win32"
        super().__init__(("127.0.0.1", port), Handler)
        self.explorer = explorer
        self.files = page_files()
        self.secret = token_urlsafe(SECRET_BYTES)
        self.hosts = {f"{host}:{self.server_port}" for host in ("127.0.0.1", "localhost")}
        self.address = f"http://127.0.0.1:{self.server_port}/{self.secret}/"


class Handler(BaseHTTPRequestHandler):
    """Answers one request."""

    server: Server

    def do_GET(self) -> None:
        """Send one of the page's files, or an answer of the explorer's."""
        url, files = urlsplit(self.path), self.server.files
        secret, slash, name = url.path[1:].partition("/")
        name = name or "page.html"
        if self.headers["Host"] not in self.server.hosts:
            self.reply(HTTPStatus.FORBIDDEN, "This server answers only at 127.0.0.1.")
        elif secret != self.server.secret or not slash or name not in (*files, *ANSWERS):
            self.reply(HTTPStatus.NOT_FOUND, "Open the whole address that was printed.")
        else:
            asked = dict(parse_qsl(url.query, keep_blank_values=True))
            try:
                text = files.get(name) or self.server.explorer.answer(name, asked)
            except RegtreeError as error:
                self.reply(HTTPStatus.BAD_REQUEST, str(error))
            except SupersededError:
                self.reply(HTTPStatus.CONFLICT, "A later request took the place of this one.")
            else:
                self.reply(HTTPStatus.OK, text, name.rpartition(".")[2])

    def reply(self, status: HTTPStatus, text: str, extension: str = "txt") -> None:
        """Send a response, unless the page has stopped listening."""
        body = text.encode()
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", f"{KINDS[extension]}; charset=utf-8")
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
        if open_browser:  # in a thread, because a text browser blocks
            Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
        server.serve_forever()
