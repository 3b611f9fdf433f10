"""`tracetriage mcp`: the tools for a coding agent, on standard input and output."""

import asyncio
import signal
from importlib.util import find_spec
from typing import Any

import click

from ..domain.errors import UserError
from ..tools import NO_SDK
from ._library import library_options, opened_library
from ._progress import shown_status


@click.command()
@library_options
def command(**sources: Any) -> None:
    """Serve search, threads, docs, analysis and the inbox to a coding agent, over MCP. It writes nothing to GitHub."""
    if not find_spec("mcp"):
        raise UserError(NO_SDK)
    # The SDK reads in a thread that nothing can interrupt. Whatever is on disk outlasts being killed.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    asyncio.run(_serve(sources))


async def _serve(sources: dict[str, Any]) -> None:
    from mcp.server.stdio import stdio_server

    from ..tools.mcp_server import mcp_server

    with shown_status(bars=False) as say:  # the terminal is the client's
        async with opened_library(say, **sources) as call, stdio_server() as (requests, answers):
            server = mcp_server(call)
            await server.run(requests, answers, server.create_initialization_options())
