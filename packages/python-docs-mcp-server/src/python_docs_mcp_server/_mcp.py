"""The MCP server. No other module imports the SDK."""

import logging
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
import anyio.to_thread
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from pydantic import ValidationError

from python_docs_mcp_server import __version__
from python_docs_mcp_server._tools.catalog import INSTRUCTIONS, TOOLS, Tool

if TYPE_CHECKING:
    from python_docs_mcp_server._service import Service

BUILD_WAIT_SECONDS = 40
"""How long a call waits for the first build. Clients commonly give up at 60."""
_POLL_SECONDS = 0.25
_ROOTS_SECONDS = 3
_PREPARE_SECONDS = 0.3
"""The index is looked at only after this long, so that a build never slows the handshake."""
_FIRST_STATELESS_PROTOCOL = "2026-07-28"

_Context = ServerRequestContext[Any]
_logger = logging.getLogger(__name__)


def create_server(index: Path | None = None) -> Server[Any]:
    handlers = _Handlers(index)
    server = Server(
        "python-docs-mcp-server",
        version=__version__,
        instructions=INSTRUCTIONS,
        lifespan=handlers.lifespan,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
    )
    for method in ("notifications/initialized", "notifications/roots/list_changed"):
        server.add_notification_handler(method, types.NotificationParams, handlers.refresh_roots)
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
    def __init__(self, index: Path | None) -> None:
        self._index = index
        self._folder = Path()
        self._knows_roots = False
        self._roots_lock = anyio.Lock()

    @cached_property
    def _service(self) -> "Service":
        # Imported late: the handshake needs none of it.
        from python_docs_mcp_server._service import Service

        return Service(self._index)

    @asynccontextmanager
    async def lifespan(self, _: Server[Any]) -> AsyncIterator[None]:
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._prepare)
                yield
                tasks.cancel_scope.cancel()
        finally:
            if "_service" in vars(self):
                self._service.close()

    async def _prepare(self) -> None:
        await anyio.sleep(_PREPARE_SECONDS)
        async with self._roots_lock:
            folder = self._folder
        await anyio.to_thread.run_sync(self._service.prepare, folder)

    async def list_tools(self, _: _Context, __: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_declaration(tool) for tool in TOOLS.values()])

    async def call_tool(
        self, context: _Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if (tool := TOOLS.get(params.name)) is None:
            return _failure(f"There is no tool {params.name[:60]!r}. Call one of: {', '.join(TOOLS)}.")
        if question := await self._learn_roots(context, params):
            return question
        try:
            return await self._answer(context, tool, params.arguments or {})
        except Exception as error:
            _logger.exception("%s failed", tool.name)
            return _failure(
                f"{tool.name} failed unexpectedly ({error!r}). Run `python-docs-mcp-server doctor`."
            )

    async def _answer(self, context: _Context, tool: Tool, arguments: dict[str, Any]) -> types.CallToolResult:
        from python_docs_mcp_server._service import Building, Refusal

        started = time.monotonic()
        while True:
            outcome = await anyio.to_thread.run_sync(
                self._service.call, tool, arguments, self._folder, abandon_on_cancel=True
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

    async def refresh_roots(self, context: _Context, _: types.NotificationParams | None) -> None:
        self._knows_roots = False
        await self._request_roots(context)

    async def _learn_roots(
        self, context: _Context, params: types.CallToolRequestParams
    ) -> types.InputRequiredResult | None:
        """Some clients start servers in `/`, so the project is the client's root where it offers one."""
        if context.protocol_version < _FIRST_STATELESS_PROTOCOL:
            await self._request_roots(context)
        elif params.input_responses is not None:
            self._take_roots(params.input_responses.get("roots"))
        elif _offers_roots(context) and (not self._knows_roots or params.name == "detect_python_version"):
            # On the stateless protocol, a server asks by returning its question, and hears of no changes.
            return types.InputRequiredResult(input_requests={"roots": types.ListRootsRequest()})
        return None

    async def _request_roots(self, context: _Context) -> None:
        if self._knows_roots or not _offers_roots(context):
            return
        async with self._roots_lock:
            if not self._knows_roots:
                answer = None
                with anyio.move_on_after(_ROOTS_SECONDS), suppress(MCPError, ValidationError):
                    answer = await context.session.send_request(
                        types.ListRootsRequest(), types.ListRootsResult
                    )
                self._take_roots(answer)

    def _take_roots(self, answer: object) -> None:
        self._knows_roots = True
        if isinstance(answer, types.ListRootsResult):
            folders = (Path(url2pathname(urlsplit(str(root.uri)).path)) for root in answer.roots)
            self._folder = next(filter(os.path.isdir, folders), Path())


def _offers_roots(context: _Context) -> bool:
    capabilities = context.session.client_capabilities
    return capabilities is not None and capabilities.roots is not None


def _declaration(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.input_schema(),
        annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=tool.open_world),
    )


def _text(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=text)


def _failure(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[_text(message)], is_error=True)
