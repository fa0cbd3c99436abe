"""The tools, as plain functions. `_mcp` and `_cli` check their arguments and call them."""
