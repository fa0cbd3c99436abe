"""The MCP edge: the only code that imports the SDK."""

from .server import create_server, serve_stdio

__all__ = ["create_server", "serve_stdio"]
