"""The docs for your project's exact Python and packages, and what will break there, over MCP."""

__version__ = "0.3.0"
