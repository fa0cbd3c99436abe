"""The tools, as plain functions. `catalog` declares them for both MCP and the command line."""
