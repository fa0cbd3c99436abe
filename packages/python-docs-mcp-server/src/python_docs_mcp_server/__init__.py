"""The official Python docs for your project's exact version, over MCP."""

__version__ = "0.3.0"
