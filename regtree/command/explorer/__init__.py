"""The explorer: the report's viewer with controls, and a server that fits what they ask for."""

from .answers import Explorer
from .server import serve

__all__ = ["Explorer", "serve"]
