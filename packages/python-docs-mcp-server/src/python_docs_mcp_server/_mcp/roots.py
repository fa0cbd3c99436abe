"""Learns a client's folders from its roots, since some clients start servers in `/` or the home folder."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.server.context import CallNext, HandlerResult
from pydantic import BaseModel, ValidationError

from python_docs_mcp_server._client import Client

from .folders import existing_folders, folders_in_variables

CODEX_STATE = "codex/sandbox-state-meta"
"""Codex has no roots, and starts a plugin's server in the plugin's folder. To a server that declares this
capability, it sends the conversation's folder with each call."""

_ROOTS_SECONDS = 3
_FIRST_STATELESS_PROTOCOL = "2026-07-28"

_Context = ServerRequestContext[Any]


class _Root(BaseModel):
    uri: str


class _Roots(BaseModel):
    """The SDK's own model refuses the bare paths that Cursor sends."""

    roots: list[_Root]


class Connection:
    """One client's connection to the server. `on_move` is called when the client's folders change."""

    def __init__(self, on_move: Callable[["Connection"], object]) -> None:
        self.client = Client(*folders_in_variables())
        self.asking = anyio.Lock()
        """Held while the client is asked for its roots."""
        self._on_move = on_move
        self._knows_roots = False

    async def refresh_roots(self, context: _Context) -> None:
        self._knows_roots = False
        await self._request_roots(context)

    async def learn_roots(
        self, context: _Context, params: types.CallToolRequestParams
    ) -> types.InputRequiredResult | None:
        state = (context.meta or {}).get(CODEX_STATE)
        if isinstance(state, dict) and (folder := state.get("sandboxCwd")):
            self.take_roots({"roots": [{"uri": folder}]})
            return None
        if context.protocol_version < _FIRST_STATELESS_PROTOCOL:
            await self._request_roots(context)
            return None
        # On the stateless protocol, a server asks by returning its question, and hears of no changes.
        is_due = not self._knows_roots or params.name == "detect_python_version"
        if is_due and params.input_responses is None and _offers_roots(context):
            return types.InputRequiredResult(input_requests={"roots": types.ListRootsRequest()})
        return None

    def take_roots(self, answer: object) -> None:
        self._knows_roots = True
        with suppress(ValidationError):
            offered = existing_folders(root.uri for root in _Roots.model_validate(answer).roots)
            if (folders := Client(*(offered or folders_in_variables())).folders) != self.client.folders:
                self.client.folders = folders
                self._on_move(self)

    async def _request_roots(self, context: _Context) -> None:
        if self._knows_roots or not _offers_roots(context):
            return
        async with self.asking:
            if not self._knows_roots:
                answer = None
                with anyio.move_on_after(_ROOTS_SECONDS), suppress(MCPError, ValidationError):
                    answer = await context.session.send_request(types.ListRootsRequest(), _Roots)
                self.take_roots(answer)


async def take_answered_roots(ctx: ServerRequestContext[Connection], call_next: CallNext) -> HandlerResult:
    """Middleware: reads the stateless protocol's roots before the SDK can refuse their form."""
    if ctx.params and isinstance(answers := ctx.params.get("inputResponses"), dict):
        ctx.lifespan_context.take_roots(answers.get("roots"))
        ctx = replace(ctx, params={**ctx.params, "inputResponses": {}})
    return await call_next(ctx)


def _offers_roots(context: _Context) -> bool:
    capabilities = context.session.client_capabilities
    return capabilities is not None and capabilities.roots is not None
