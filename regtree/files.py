"""Opening and writing files, so that a failure is a clear message and loses nothing."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from .errors import RegtreeError

Path = str | os.PathLike[str]


@contextmanager
def reported(action: str, path: Path) -> Iterator[None]:
    """Turn the system's complaints about a file into a `RegtreeError`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise RegtreeError(
            f"Cannot {action} {os.fspath(path)!r}: {error.strerror or error}."
        ) from None


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Open a new file that takes the place of `path` only once it is whole."""
    with reported("write", path):
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe is not replaced
            with open(path, "w", encoding="utf-8", errors="backslashreplace", newline="") as file:
                yield file
            return
        real = os.path.realpath(path)
        draft = os.path.join(os.path.dirname(real), f".regtree-{os.urandom(6).hex()}")
        try:
            with open(draft, "x", encoding="utf-8", errors="backslashreplace", newline="") as file:
                if os.path.exists(real):
                    os.chmod(draft, stat.S_IMODE(os.stat(real).st_mode))
                yield file
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, real)
        finally:
            with suppress(FileNotFoundError):
                os.remove(draft)


def write(path: Path, content: str | bytes) -> None:
    """Write a whole file, or leave what was there."""
    with replacing(path) as file:
        if isinstance(content, bytes):
            file.buffer.write(content)
        else:
            file.write(content)


def read_bytes(path: Path, most: int) -> bytes:
    """Return a file's content, unless it has more than `most` bytes."""
    with reported("read", path), open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size  # 0 for a pipe
        if size > most or len(content := file.read((size or most) + 1)) > most:
            raise RegtreeError(
                f"{os.fspath(path)!r} is larger than the limit of {most // 2**20} MiB."
            )
    return content
