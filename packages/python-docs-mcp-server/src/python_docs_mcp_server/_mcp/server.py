"""The MCP server."""

import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from typing import TYPE_CHECKING

import anyio
import anyio.to_thread
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from python_docs_mcp_server import __version__

from .arguments import ArgumentError, ToolCall
from .roots import Connection
from .tools import INSTRUCTIONS, TOOLS

if TYPE_CHECKING:
    from python_docs_mcp_server._service import Service

BUILD_WAIT_SECONDS = 40
"""How long a call waits for the first build. Clients commonly give up at 60."""
_POLL_SECONDS = 0.25
_PREPARE_SECONDS = 0.3
"""The index is looked at only after this long, so that a build never slows the handshake."""

_Context = ServerRequestContext[Connection]
_logger = logging.getLogger(__name__)


def create_server() -> Server[Connection]:
    handlers = _Handlers()
    server = Server(
        "python-docs-mcp-server",
        version=__version__,
        instructions=INSTRUCTIONS,
        lifespan=handlers.lifespan,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
    )
    for method in ("notifications/initialized", "notifications/roots/list_changed"):
        server.add_notification_handler(method, types.NotificationParams, _refresh_roots)
    # The SDK's default middleware is tracing, which nobody collects from a stdio server.
    server.middleware.clear()
    return server


def serve_stdio() -> None:
    async def serve() -> None:
        server = create_server()
        # While this is open, the SDK points file descriptor 1 at stderr: a stray print cannot reach the wire.
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    # A client that has gone away leaves nobody to tell.
    try:
        anyio.run(serve)
    except* (BrokenPipeError, anyio.BrokenResourceError):
        pass


class _Handlers:
    @cached_property
    def _service(self) -> "Service":
        # Imported late: the handshake needs none of it.
        from python_docs_mcp_server._service import Service

        return Service()

    @asynccontextmanager
    async def lifespan(self, _: Server[Connection]) -> AsyncIterator[Connection]:
        connection = Connection()
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._prepare, connection)
                yield connection
                tasks.cancel_scope.cancel()
        finally:
            if "_service" in vars(self):
                self._service.close()

    async def _prepare(self, connection: Connection) -> None:
        await anyio.sleep(_PREPARE_SECONDS)
        async with connection.asking:
            client = connection.client
        await anyio.to_thread.run_sync(self._service.prepare, client)

    async def list_tools(self, _: _Context, __: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_declaration(tool) for tool in TOOLS.values()])

    async def call_tool(
        self, context: _Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if (tool := TOOLS.get(params.name)) is None:
            return _failure(f"There is no tool {params.name[:60]!r}. Call one of: {', '.join(TOOLS)}.")
        if question := await context.lifespan_context.learn_roots(context, params):
            return question
        try:
            return await self._answer(context, tool.read(params.arguments or {}))
        except ArgumentError as error:
            return _failure(str(error))
        except Exception as error:
            _logger.exception("%s failed", tool.name)
            return _failure(
                f"{tool.name} failed unexpectedly ({error!r}). Run `python-docs-mcp-server doctor`."
            )

    async def _answer(self, context: _Context, call: ToolCall) -> types.CallToolResult:
        from python_docs_mcp_server._service import Building, Refusal

        started = time.monotonic()
        while True:
            outcome = await anyio.to_thread.run_sync(
                self._service.call, call.run, context.lifespan_context.client, abandon_on_cancel=True
            )
            if isinstance(outcome, Refusal):
                return _failure(outcome.message)
            if not isinstance(outcome, Building):
                return types.CallToolResult(content=[_text(outcome.text)], structured_content=outcome.data)
            if (waited := time.monotonic() - started) > BUILD_WAIT_SECONDS:
                return _failure(
                    f"The docs index is still being built ({outcome.progress}). Call again shortly."
                )
            await context.session.report_progress(
                waited, message=f"Building the docs index: {outcome.progress}"
            )
            await anyio.sleep(_POLL_SECONDS)


async def _refresh_roots(context: _Context, _: types.NotificationParams | None) -> None:
    await context.lifespan_context.refresh_roots(context)


def _declaration(tool: type[ToolCall]) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=" ".join((tool.__doc__ or "").split()),
        input_schema=tool.input_schema(),
        annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=tool.opens_connections),
    )


def _text(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=text)


def _failure(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[_text(message)], is_error=True)
