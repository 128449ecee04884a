"""The tools. Each is a command, and its schema is derived from that command's parameters."""

import re
from collections.abc import Mapping
from typing import Any

from graft.api.execute import execute
from graft.commands import load
from graft.mcp.protocol import INVALID_PARAMS, Cancelled, Refusal
from graft.mcp.roots import Place
from graft.mcp.warm import Opener
from graft.model.command import Param
from graft.model.errors import GraftError
from graft.model.progress import Progress, silent
from graft.model.text import CHARACTERS_PER_TOKEN
from graft.model.tuples import NamedTuple
from graft.render.text import clip, diagnostic, printable

LARGEST_ANSWER = 8000
"""In tokens. Hosts cut or spill a result of 10,000 or more."""
_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
_SCOPE = {"in": "scope"}
_COMMAND_LINE = r"(?<![^ (])(?:graft [a-z]++(?! --)|--[a-z-]+)"
_ONLY_A_FLAG = r"(?!.*\b(?:git|graft) )[^`]* --[a-z][^`]*$"
_QUOTING = r"(?! *+…)(?: |\d++\||\S+:\d)"


class Tool(NamedTuple):
    command: str
    description: str
    arguments: Mapping[str, str] = {}
    """The command's parameter for each argument. No other can be reached."""
    preset: Mapping[str, Any] = {}


TOOLS = {
    "graft_find_code": Tool(
        "ask",
        "Find the code that answers a question, a bug report or a stack trace. Returns the best "
        "symbols with line-numbered source. Try it before grep when you do not know the name.",
        {"query": "text", "budget": "budget", "limit": "limit", **_SCOPE},
        {"source": True},
    ),
    "graft_symbol": Tool(
        "symbol",
        "Show one definition's source with its callers, callees, overrides and tests.",
        {"symbol": "symbol", "budget": "budget", **_SCOPE},
    ),
    "graft_file_api": Tool(
        "skeleton",
        "Outline a file or a folder: signatures and line ranges, without the bodies.",
        {"file": "file", "budget": "budget"},
        {"budget": 3000},
    ),
    "graft_trace_calls": Tool(
        "callers",
        "List the uses of a symbol or file, then the unresolved uses and other lines that hold "
        "its name, in any text file. Or list what it uses.",
        {
            "symbol": "symbol",
            "direction": "direction",
            "depth": "depth",
            "limit": "limit",
            **_SCOPE,
        },
    ),
    "graft_find_all": Tool(
        "grep",
        "Search every text file for a regular expression. Hits are grouped by the symbol around "
        "them.",
        {
            "pattern": "pattern",
            "ignore_case": "ignore_case",
            "fixed": "fixed",
            "limit": "limit",
            **_SCOPE,
        },
    ),
    "graft_repo_map": Tool(
        "map",
        "Describe the repository or one folder: its parts, entry points and most used symbols.",
        {"budget": "budget", **_SCOPE},
    ),
    "graft_blast": Tool(
        "blast",
        "Show what the uncommitted changes break and reach, and the tests to run. With a base, "
        "such as origin/main, do so for the whole branch.",
        {"base": "range", "depth": "depth", "limit": "limit"},
    ),
    "graft_check_freshness": Tool(
        "status",
        "Say which files changed since the graph was last used, and which it skipped. The other "
        "tools catch up by themselves, so this is never needed first.",
    ),
}


class Toolbox:
    def __init__(self, folder: str, progress: Progress = silent) -> None:
        self._place, self._progress, self._opener = Place(folder), progress, Opener()

    def describe(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "description": tool.description,
                "inputSchema": _schema(tool),
                "annotations": {"readOnlyHint": True, "openWorldHint": False},
            }
            for name, tool in TOOLS.items()
        ]

    def call(self, params: dict[str, Any], place: Place | None = None) -> dict[str, Any]:
        """Text alone: given structured content too, hosts show the model that instead."""
        name, given = params.get("name"), params.get("arguments")
        if not isinstance(name, str) or name not in TOOLS:
            raise Refusal(INVALID_PARAMS, f"unknown tool; there are: {', '.join(TOOLS)}")
        tool = TOOLS[name]
        warnings: list[str] = []
        place = place or self._place
        self._opener.serve(place)
        try:
            options = _options(tool, {} if given is None else given)
            answer = execute(
                tool.command,
                place.folder,
                options,
                face="mcp",
                progress=self._progress,
                warn=warnings.append,
                opener=self._opener,
            )
            text, failed = _advice_reworded(answer.text, tool), False
        except (GraftError, OSError) as error:
            text, failed = diagnostic(_reworded(str(error), tool)), True
        except Cancelled:
            self._opener.close()
            raise
        except Exception as error:
            self._opener.close()
            text, failed = f"graft failed ({type(error).__name__}: {error}); use grep here", True
        notes = [diagnostic(_reworded(warning, tool)) for warning in warnings]
        text = _bounded(printable("\n".join([*notes, text])))
        return {"content": [{"type": "text", "text": text}], "isError": failed}

    def close(self) -> None:
        self._opener.close()


def _params(tool: Tool) -> dict[str, Param]:
    by_name = {param.name: param for param in load(tool.command).all_params}
    return {argument: by_name[name] for argument, name in tool.arguments.items()}


def _schema(tool: Tool) -> dict[str, Any]:
    params, properties = _params(tool), {}
    for argument, param in params.items():
        # What follows the semicolon in these is about the command line.
        is_mixed = param.stdin or "--" in param.help
        help = param.help.partition(";")[0] if is_mixed else param.help
        details = {
            "type": _TYPES[param.type],
            "description": help,
            "enum": list(param.choices) or None,
            "minimum": param.minimum,
            "default": tool.preset.get(param.name, param.default),
        }
        properties[argument] = {key: value for key, value in details.items() if value is not None}
    required = [argument for argument, param in params.items() if param.required]
    return {"type": "object", "properties": properties, "required": required}


def _options(tool: Tool, given: object) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise GraftError("arguments must be an object")
    params, options = _params(tool), dict(tool.preset)
    if unknown := given.keys() - params.keys():
        known = ", ".join(params) or "none"
        raise GraftError(f"unknown argument '{clip(min(unknown))}'; this tool takes {known}")
    for argument, param in params.items():
        value = given.get(argument)
        if value in (None, "") and param.required:
            raise GraftError(f"{argument} is required")
        if value not in (None, ""):
            options[param.name] = _as_meant(argument, param, value)
    if "budget" in options:
        options["budget"] = min(options["budget"], LARGEST_ANSWER)
    return options


def _as_meant(argument: str, param: Param, value: object) -> object:
    """Models write 2 for "2", "true" for true, and so on."""
    if param.type is str and type(value) is int:
        return str(value)
    if param.type is int and isinstance(value, str) and value.isdecimal() and len(value) < 10:
        return int(value)
    if param.type is int and isinstance(value, float) and value.is_integer():
        return int(value)
    if param.type is bool and value in ("true", "false"):
        return value == "true"
    if type(value) is not param.type:
        raise GraftError(f"{argument} must be of type {_TYPES[param.type]}")
    return value


def _reworded(message: str, tool: Tool) -> str:
    """Messages name commands and flags, which here are tools and arguments."""
    params = _params(tool).items()
    words = {flag: f"`{argument}`" for argument, param in params for flag in param.spellings}
    words |= {f"graft {each.command}": name for name, each in TOOLS.items()}
    reworded = re.sub(_COMMAND_LINE, lambda found: words.get(found[0], found[0]), message)
    cause, *advice = reworded.split("; ")
    # Advice to pass a flag that the tool lacks cannot be followed.
    return "; ".join([cause, *(each for each in advice if not re.match(_ONLY_A_FLAG, each))])


def _advice_reworded(text: str, tool: Tool) -> str:
    """Source is quoted in rows and numbered lines, which must stay as they are."""
    lines = text.split("\n")
    return "\n".join(s if re.match(_QUOTING, s) else _reworded(s, tool) for s in lines)


def _bounded(text: str) -> str:
    room = LARGEST_ANSWER * CHARACTERS_PER_TOKEN
    if len(text) <= room:
        return text
    kept = text[: room - 100].rpartition("\n")[0] or text[: room - 100]
    return f"{kept}\n… {len(text) - len(kept):,} more characters; ask for less, or narrow it"
