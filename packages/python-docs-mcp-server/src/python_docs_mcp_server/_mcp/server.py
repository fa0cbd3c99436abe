"""The MCP server."""

import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import anyio
import anyio.from_thread
import anyio.to_thread
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from python_docs_mcp_server import __version__
from python_docs_mcp_server._client import Waiter

from . import hook
from .arguments import ArgumentError, ToolCall
from .replies import failure, result_of
from .roots import CODEX_STATE, Connection, take_answered_roots
from .tools import INSTRUCTIONS, TOOLS, CheckCode

if TYPE_CHECKING:
    from python_docs_mcp_server._service import Service, Tool

BUILD_WAIT_SECONDS = 40
"""How long a call waits for builds. Clients commonly give up at 60."""
_PREPARE_SECONDS = 0.3
"""The cache is looked at only after this long, so that a build never slows the handshake."""

_Context = ServerRequestContext[Connection]
_logger = logging.getLogger(__name__)


def create_server() -> Server[Connection]:
    handlers = _Handlers()
    server = _Server(
        "python-docs-mcp-server",
        version=__version__,
        instructions=INSTRUCTIONS,
        lifespan=handlers.lifespan,
        on_list_tools=_list_tools,
        on_call_tool=handlers.call_tool,
    )
    for method in ("notifications/initialized", "notifications/roots/list_changed"):
        server.add_notification_handler(method, types.NotificationParams, _refresh_roots)
    # This also drops the SDK's default middleware: tracing, which nobody collects from a stdio server.
    server.middleware[:] = [take_answered_roots]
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


class _Server(Server[Connection]):
    def get_capabilities(self, *arguments: Any, **keywords: Any) -> types.ServerCapabilities:
        # The SDK has no setting for this that `server/discover` heeds.
        capabilities = super().get_capabilities(*arguments, **keywords)
        return capabilities.model_copy(update={"experimental": {CODEX_STATE: {}}})


class _Handlers:
    @cached_property
    def _service(self) -> "Service":
        # Imported late: the handshake needs none of it.
        from python_docs_mcp_server._service import Service

        return Service(is_serving=True)

    @asynccontextmanager
    async def lifespan(self, _: Server[Connection]) -> AsyncIterator[Connection]:
        try:
            async with anyio.create_task_group() as tasks:
                connection = Connection(on_move=partial(tasks.start_soon, self._prepare))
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
        try:
            await anyio.to_thread.run_sync(self._service.prepare, client)
        except Exception:
            _logger.exception("Preparing the cache failed")

    async def call_tool(
        self, context: _Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if (tool := TOOLS.get(params.name)) is None:
            message = f"There is no tool {params.name[:60]!r}. Call one of: {', '.join(TOOLS)}."
            raise MCPError(types.INVALID_PARAMS, message)
        if question := await context.lifespan_context.learn_roots(context, params):
            return question
        given = params.arguments or {}
        try:
            if tool is CheckCode and isinstance(event := given.get(hook.ARGUMENT), dict):
                return await self._answer(context, partial(hook.check_edit, event))
            return await self._answer(context, tool.read(given).run)
        except ArgumentError as error:
            return failure(str(error))
        except Exception as error:
            _logger.exception("%s failed", tool.name)
            return failure(
                f"{tool.name} failed unexpectedly ({error!r}). Run `python-docs-mcp-server doctor`."
            )

    async def _answer(self, context: _Context, tool: "Tool") -> types.CallToolResult:
        from python_docs_mcp_server._errors import UserError

        started = time.monotonic()

        def report(message: str) -> None:
            anyio.from_thread.run(context.session.report_progress, time.monotonic() - started, None, message)

        waiter = Waiter(report, BUILD_WAIT_SECONDS)
        client = context.lifespan_context.client
        try:
            reply = await anyio.to_thread.run_sync(
                self._service.call, tool, client, waiter, abandon_on_cancel=True
            )
        except UserError as error:
            return failure(str(error))
        finally:
            # If the call was cancelled, its thread is still at work.
            waiter.cancelled.set()
        introduction = context.session.client_params
        return result_of(reply, introduction and introduction.client_info.name)


async def _list_tools(_: _Context, __: types.PaginatedRequestParams | None) -> types.ListToolsResult:
    return types.ListToolsResult(tools=list(map(_declaration, TOOLS.values())))


async def _refresh_roots(context: _Context, _: types.NotificationParams | None) -> None:
    await context.lifespan_context.refresh_roots(context)


def _declaration(tool: type[ToolCall]) -> types.Tool:
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=" ".join((tool.__doc__ or "").split()),
        input_schema=tool.input_schema(),
        annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=tool.opens_connections),
        # Of any other tool, Claude Code shows its model only the name, until the model searches for it.
        _meta={"anthropic/alwaysLoad": True} if tool.is_main else None,
    )
