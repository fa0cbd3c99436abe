"""Learns a client's folder from its roots, since some clients start servers in `/`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
from mcp import MCPError, types
from mcp.server import ServerRequestContext
from pydantic import ValidationError

from python_docs_mcp_server._client import Client

_ROOTS_SECONDS = 3
_FIRST_STATELESS_PROTOCOL = "2026-07-28"

_Context = ServerRequestContext[Any]


class Connection:
    """One client's connection to the server."""

    def __init__(self) -> None:
        self.client = Client()
        self.asking = anyio.Lock()
        """Held while the client is asked for its roots."""
        self._knows_roots = False

    async def refresh_roots(self, context: _Context) -> None:
        self._knows_roots = False
        await self._request_roots(context)

    async def learn_roots(
        self, context: _Context, params: types.CallToolRequestParams
    ) -> types.InputRequiredResult | None:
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
        async with self.asking:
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
            self.client.folder = next(filter(os.path.isdir, folders), Path())


def _offers_roots(context: _Context) -> bool:
    capabilities = context.session.client_capabilities
    return capabilities is not None and capabilities.roots is not None
