"""The floor: a server on the SDK with one tool that does nothing."""

from mcp.server import MCPServer

server = MCPServer("empty")


@server.tool()
def nothing() -> str:
    return ""


server.run()
