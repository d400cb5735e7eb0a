"""The table of tools as an MCP server, on the official SDK."""

import json
import logging
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import anyio
import mcp_types as types
from mcp import MCPError
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from mempalace import __version__
from mempalace.core.errors import PalaceError, quote
from mempalace.core.names import near_names
from mempalace.palace.adoption import Adoption
from mempalace.palace.palace import Palace
from mempalace.tools import TOOLS, Listing, Tool
from mempalace.tools.profiles import Profile
from mempalace.tools.table import PREFIX

_FIRST_STRUCTURED_REVISION = "2025-06-18"


@dataclass(frozen=True)
class Caller:
    """The options of one connection."""

    profile: Profile
    agent: str | None


def mcp_server(palace: Palace, adoption: Adoption, caller: Caller) -> Server[Any]:
    async def list_tools(context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed_tools(caller.profile))

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        tool = _named_tool(params.name)
        client = context.session.client_params
        actor = caller.agent or (client.client_info.name if client else "mcp")
        work = partial(_run, palace, adoption, actor, caller.profile, tool, params.arguments or {})
        result, failed = await anyio.to_thread.run_sync(work)
        blocks = [result, result.note] if isinstance(result, Listing) and result.note else [result]
        answer = types.CallToolResult(
            content=[types.TextContent(text=_as_json(block)) for block in blocks], is_error=failed
        )
        if isinstance(result, dict) and not failed and context.protocol_version >= _FIRST_STRUCTURED_REVISION:
            answer.structured_content = result
        return answer

    return Server("mempalace", version=__version__, on_list_tools=list_tools, on_call_tool=call_tool)


@cache
def listed_tools(profile: Profile) -> list[types.Tool]:
    return [
        types.Tool(
            name=tool.name,
            description=tool.description,
            input_schema=tool.schema(with_extras=bool(profile.families), lean=bool(profile.families)),
            annotations=types.ToolAnnotations(
                read_only_hint=tool.effect.read_only,
                destructive_hint=tool.effect.destructive,
                idempotent_hint=tool.effect.idempotent,
                open_world_hint=False,
            ),
        )
        for tool in TOOLS.values()
        if profile.lists(tool)
    ]


def _named_tool(name: str) -> Tool:
    if name in TOOLS:
        return TOOLS[name]
    near = near_names(name[:100].removeprefix(PREFIX), (known.removeprefix(PREFIX) for known in TOOLS), most=3)
    guess = f" Did you mean {' or '.join(PREFIX + each for each in near)}?" if near else ""
    raise MCPError(types.INVALID_PARAMS, f"Unknown tool {quote(name)}.{guess}")


def _run(
    palace: Palace, adoption: Adoption, actor: str, profile: Profile, tool: Tool, arguments: dict[str, Any]
) -> tuple[Any, bool]:
    try:
        if refusal := profile.refusal(tool, arguments):
            raise MCPError(types.METHOD_NOT_FOUND, refusal)
        unfinished = adoption.notice()
        call = palace.call(actor[:128].encode(errors="replace").decode())
        result = tool.run(replace(call, profile=profile.families), arguments)
        if unfinished and isinstance(result, Listing):
            result.note = {**(result.note or {}), "adopting": unfinished}
        elif unfinished:
            result["adopting"] = unfinished
        return result, False
    except PalaceError as error:
        return error.as_result(), True
    except MCPError:
        raise
    except Exception as error:  # the edge of the process: a fault of ours must not take the keeper down
        logging.exception("%s failed", tool.name)
        hint = f"This is a fault in mempalace; the trace is in {palace.folder / 'keeper.log'}."
        return PalaceError("internal_error", f"{tool.name} failed with {type(error).__name__}.", hint).as_result(), True


def _as_json(result: object) -> str:
    return json.dumps(result, ensure_ascii=False).encode(errors="backslashreplace").decode()
