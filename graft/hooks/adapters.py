"""How each host's payloads and answers differ from Claude Code's.

Copilot, Cursor and Grok also run the hooks in other hosts' files, so a host is known by its
payload. The wiring names only those whose payloads have no mark of their own.
"""

import json
import os
import re
from collections.abc import Callable, Mapping
from typing import Any

from graft.model.tuples import NamedTuple

Payload = dict[str, Any]
Reply = dict[str, Any]
"""The fields of Claude Code's answer, wherever it nests them. Empty for silence."""


def _nested(event: str, reply: Reply) -> str:
    if "decision" in reply:
        return json.dumps(reply)
    return json.dumps({"hookSpecificOutput": {"hookEventName": event, **reply}})


class Adapter(NamedTuple):
    events: Mapping[str, str] = {}
    tools: Mapping[str, str] = {}
    arguments: Mapping[str, str] = {}
    """These three give Claude Code's name for each of the host's own."""
    read: Callable[[Payload], Payload] = dict
    write: Callable[[str, Reply], str] = _nested
    """From the event's name as it was sent, and a reply that is not empty."""
    hints_late: bool = False
    """It passes on context after a tool has run, and not before."""
    only_with_tools: bool = False
    """It drops the context that comes at the start of a session or with a prompt."""
    rewrites: bool = False
    """It takes a rewritten command without an approval, and checks permissions on that."""


def _table(**names: str) -> dict[str, str]:
    return {theirs: ours for ours, listed in names.items() for theirs in listed.split()}


def _snake_case(sent: Payload) -> Payload:
    renamed = {re.sub(r"[A-Z]", r"_\g<0>", key).lower(): value for key, value in sent.items()}
    return renamed | sent


CLAUDE = Adapter(rewrites=True)
CODEX = Adapter()


def _write_gemini(event: str, reply: Reply) -> str:
    if "permissionDecision" in reply:
        return json.dumps({"decision": "deny", "reason": reply["permissionDecisionReason"]})
    return _nested(event, reply)


GEMINI = Adapter(
    _table(
        UserPromptSubmit="BeforeAgent",
        PreToolUse="BeforeTool",
        PostToolUse="AfterTool",
        Stop="AfterAgent",
        # It comes before every request, so it does not mean that anything was dropped.
        Notification="PreCompress",
    ),
    _table(
        Bash="run_shell_command",
        Grep="grep_search search_file_content",
        Read="read_file",
        Edit="replace write_file",
    ),
    _table(file_path="absolute_path", workdir="dir_path"),
    write=_write_gemini,
    hints_late=True,
)


def _read_copilot(sent: Payload) -> Payload:
    payload = _snake_case(sent)
    if parent := payload.get("parent_agent_id"):
        # A subagent's start comes without a name, and the reason for its Stop would be dropped.
        payload.setdefault("hook_event_name", "Notification")
        payload |= {"session_id": parent, "stop_hook_active": True}
    return payload


def _write_copilot(event: str, reply: Reply) -> str:
    """The command line reads most fields at the top level, and VS Code reads them nested."""
    return json.dumps({**reply, "hookSpecificOutput": {"hookEventName": event, **reply}})


COPILOT = Adapter(
    tools=_table(
        Bash="bash powershell run_in_terminal",
        Grep="grep_search",
        Read="view read_file",
        Edit="edit create create_file editFiles insert_edit_into_file replace_string_in_file "
        "multi_replace_string_in_file",
    ),
    arguments=_table(
        file_path="path filePath",
        old_string="old_str oldString",
        new_string="new_str newString",
        pattern="query",
        offset="view_range startLine",
    ),
    read=_read_copilot,
    write=_write_copilot,
)


def _read_cursor(sent: Payload) -> Payload:
    roots = sent.get("workspace_roots")
    # On Windows a root is the path of a URI, as in /c:/work.
    root = re.sub(r"^/(?=\w:)", "", str(roots[0])) if isinstance(roots, list) and roots else ""
    was_cut_short = sent.get("status", "completed") != "completed"
    return sent | {
        # It appends the payload to a command, where only its own hooks' commands can read it.
        "hook_event_name": sent.get("hook_event_name", "Notification"),
        "session_id": sent.get("conversation_id") or sent.get("session_id"),
        "cwd": sent.get("cwd") or root,
        "stop_hook_active": was_cut_short or bool(sent.get("loop_count")),
    }


def _write_cursor(event: str, reply: Reply) -> str:
    if "decision" in reply:
        return json.dumps({"followup_message": reply["reason"]})
    if "permissionDecision" in reply:
        reason = reply["permissionDecisionReason"]
        return json.dumps({"permission": "deny", "agent_message": reason})
    goes_on = {"continue": True} if event == "beforeSubmitPrompt" else {}
    return json.dumps({**goes_on, "additional_context": reply["additionalContext"]})


CURSOR = Adapter(
    _table(
        SessionStart="sessionStart",
        UserPromptSubmit="beforeSubmitPrompt",
        PreToolUse="preToolUse",
        PostToolUse="postToolUse",
        PreCompact="preCompact",
        Stop="stop",
        # Their answers can carry no context.
        Notification="subagentStart postToolUseFailure",
    ),
    _table(Bash="Shell", Edit="StrReplace Delete"),
    _table(file_path="path", workdir="working_directory"),
    _read_cursor,
    _write_cursor,
    hints_late=True,
)


def _read_grok(sent: Payload) -> Payload:
    payload = _snake_case(sent)
    words = str(payload.get("hook_event_name")).split("_")
    # It also sends a Stop when the session closes.
    is_over = payload.get("stop_hook_active") or payload.get("reason", "end_turn") != "end_turn"
    name = "".join(word[:1].upper() + word[1:] for word in words)
    agent = payload.get("subagent_type")
    return payload | {"hook_event_name": name, "stop_hook_active": is_over, "agent_id": agent}


GROK = Adapter(
    # A subagent is a session of its own, whose start is reported only in its parent's.
    _table(Notification="SubagentStart", Stop="SubagentStop"),
    _table(Bash="run_terminal_command", Grep="grep", Read="read_file", Edit="search_replace write"),
    _table(file_path="target_file"),
    _read_grok,
    only_with_tools=True,
)

KIRO = Adapter(
    # Some releases send the prompt only in that variable.
    read=lambda sent: sent | {"prompt": sent.get("prompt") or os.environ.get("USER_PROMPT")},
    write=lambda event, reply: reply.get("additionalContext") or json.dumps(reply),
)

OPENCODE = Adapter(
    tools=_table(
        Bash="bash shell",
        Grep="grep",
        Read="read",
        Edit="edit write multiedit",
        apply_patch="patch",
    ),
    arguments=_table(
        file_path="filePath path", old_string="oldString", new_string="newString", patch="patchText"
    ),
    write=lambda event, reply: json.dumps(reply),
    hints_late=True,
)

NAMED = {"kiro": KIRO, "opencode": OPENCODE}


def adapter_for(sent: Payload, host: str | None) -> Adapter:
    event = str(sent.get("hook_event_name"))
    if host in NAMED:
        return NAMED[host]
    if "workspaceRoot" in sent:
        return GROK
    is_bare = not sent and "CURSOR_VERSION" in os.environ
    if is_bare or event in CURSOR.events or "cursor_version" in sent:
        return CURSOR
    if event in GEMINI.events:
        return GEMINI
    # Gemini CLI's SessionStart has that field too, and is as well served.
    if "timestamp" in sent:
        return COPILOT
    return CLAUDE if "prompt_id" in sent and "turn_id" not in sent else CODEX
