"""A tool's reply in the form and the size that reach a client's model best."""

from mcp import types

from docs_index_core import truncate
from python_docs_mcp_server._tools.base import MAX_REPLY_BYTES, Reply, size_as_sent

TEXT_ONLY_CLIENTS = ("claude-code", "codex-mcp-client")
"""Given fields too, Claude Code shows its model only those, as JSON, and Codex shows both."""


def result_of(reply: Reply, client_name: str | None) -> types.CallToolResult:
    text = kept = reply.text
    # A last resort: a tool that can give much should stop by itself, and say how to go on.
    while (size := size_as_sent(text)) > MAX_REPLY_BYTES:
        kept = truncate(kept, len(kept) * MAX_REPLY_BYTES // size * 9 // 10).text
        text = (
            f"{kept}\n\n[The last {len(reply.text) - len(kept):,} characters are left out. Ask about less.]"
        )
    if reply.data.get("pending") and "again" not in text:
        text += " This is not the whole answer yet: make the same call again."
    fields = None if client_name in TEXT_ONLY_CLIENTS else reply.data or None
    return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=fields)


def failure(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)
