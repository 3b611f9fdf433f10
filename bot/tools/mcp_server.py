"""The tools as an MCP server, on the official SDK. It is an extra, so only those who need it import this."""

import json
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from ..domain.errors import UserError
from . import TOOLS, Call
from .answers import UNTRUSTED, as_json


def mcp_server(call: Call) -> Server[Any]:
    async def list_tools(_: object, __: object) -> types.ListToolsResult:
        hints = types.ToolAnnotations(read_only_hint=True, destructive_hint=False, idempotent_hint=True)
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=name,
                    description=tool.description,
                    input_schema=tool.takes.model_json_schema(),
                    output_schema=tool.gives.model_json_schema(),
                    annotations=hints,
                )
                for name, tool in TOOLS.items()
            ]
        )

    async def call_tool(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if not (tool := TOOLS.get(params.name)):
                raise UserError(f"The tools are {', '.join(TOOLS)}.")
            answer = as_json(await call(tool, tool.parse(params.arguments or {})))
        except UserError as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        text = json.dumps(answer, ensure_ascii=False)
        return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=answer)

    return Server(
        "tracetriage",
        version=version("tracetriage"),
        instructions=f"Search here before you file an issue or open a pull request. {UNTRUSTED}",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def http_manager(call: Call) -> StreamableHTTPSessionManager:
    """It checks no host name: every request needs a token, which a page that rebinds a name does not have."""
    return StreamableHTTPSessionManager(mcp_server(call), json_response=True, stateless=True)
