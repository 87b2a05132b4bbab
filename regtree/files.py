"""Opening and writing files, so that a failure is a clear message and loses nothing."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal, TextIO

from .errors import RegtreeError

type FilePath = str | os.PathLike[str]


@contextmanager
def reported(action: str, path: FilePath) -> Iterator[None]:
    """Turn the system's complaints about a file into a `RegtreeError`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise RegtreeError(
            f"Cannot {action} {os.fspath(path)!r}: {error.strerror or error}."
        ) from None


def open_descriptor(path: FilePath) -> int | None:
    """Return the descriptor that a path such as /dev/stdout or /dev/fd/3 stands for, if any."""
    for number in (1, 2, os.path.basename(path)):
        with suppress(OSError, ValueError, OverflowError):
            if os.path.samestat(os.fstat(int(number)), os.stat(path)):
                return int(number)
    return None


def text_writer(target: FilePath | int, mode: Literal["w", "x"]) -> TextIO:
    """Open a file or a descriptor for UTF-8 text, whose line ends are written as they are."""
    return open(target, mode, encoding="utf-8", errors="backslashreplace", newline="")


@contextmanager
def replacing(path: FilePath) -> Iterator[TextIO]:
    """Open a new file that takes the place of `path` only once it is whole.

    A device, a pipe, or a file that the shell has opened for us is written to, and not replaced.
    """
    with reported("write", path):
        descriptor = open_descriptor(path)
        if descriptor is not None or (os.path.exists(path) and not os.path.isfile(path)):
            with text_writer(path if descriptor is None else os.dup(descriptor), "w") as file:
                yield file
            return
        real = os.path.realpath(path)
        temporary = os.path.join(os.path.dirname(real), f".regtree-{os.urandom(6).hex()}")
        try:
            with text_writer(temporary, "x") as file:
                if os.path.exists(real):
                    os.chmod(temporary, stat.S_IMODE(os.stat(real).st_mode))
                yield file
                file.flush()
                os.fsync(file.fileno())
            os.replace(temporary, real)
        finally:
            with suppress(FileNotFoundError):
                os.remove(temporary)


def write(path: FilePath, content: str | bytes) -> None:
    """Write a whole file, or leave what was there."""
    with replacing(path) as file:
        if isinstance(content, bytes):
            file.buffer.write(content)
        else:
            file.write(content)


def read_bytes(path: FilePath, most: int) -> bytes:
    """Return a file's content, unless it has more than `most` bytes."""
    with reported("read", path), open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size  # 0 for a pipe
        if size <= most:
            content = file.read((size or most) + 1)
            if len(content) <= most:
                return content
    raise RegtreeError(f"{os.fspath(path)!r} is larger than the limit of {most // 2**20} MiB.")
