"""The hosts that cannot be run here: their documented payloads, through the wiring of `init`."""

import json
import os
import shutil

import pytest
from support.repos import QUESTION, TAX
from support.systems import not_installed

from graft.change.task import latest_task
from graft.git.repo import Repo
from graft.hooks import adapters
from graft.hooks.events import Event
from graft.hooks.hook import respond
from graft.hooks.turn import Turn
from graft.install.assets import message
from graft.install.hook_edits import handlers

pytestmark = pytest.mark.skipif(os.name == "nt", reason="they run the wiring in a POSIX shell")

BREAKING = {"shop/tax.py": TAX.replace("(country)", "(country, year)")}


def command_for(repo, file, event):
    text = (repo.root / file).read_text()
    return next(each.command for each in handlers(text) if each.event == event)


def wire(shop, agents, file, common):
    """A function that sends an event as the host would, and returns what is printed."""
    shop.ask("init", agents=agents, no_build=True, no_git_hooks=True)

    def send(event, **fields):
        payload = json.dumps({"hook_event_name": event, **common, **fields})
        command = command_for(shop, file, event)
        if agents != "cursor":
            return shop.ok("sh", "-c", command, stdin=payload)
        # A hook from the user's own file starts outside the repository.
        return shop.at("../home").ok("sh", "-c", with_here_document(command, payload))

    return send


def with_here_document(command, payload):
    """How Cursor passes a payload."""
    return f"{command} <<'CURSOR_HOOK_EOF'\n{payload}\nCURSOR_HOOK_EOF"


def test_a_turn_in_cursor(shop):
    common = {"conversation_id": "c", "cursor_version": "3", "workspace_roots": [str(shop.root)]}
    send = wire(shop, "cursor", ".cursor/hooks.json", common)
    assert message("map") in json.loads(send("sessionStart"))["additional_context"]
    reply = json.loads(send("beforeSubmitPrompt", prompt=QUESTION))
    assert reply["continue"] is True and "0.2 if country" in reply["additional_context"]
    search = {"tool_name": "Shell", "tool_input": {"command": "rg send_receipt"}, "cwd": ""}
    assert "tests/test_mail.py:5" in json.loads(send("postToolUse", **search))["additional_context"]
    shop.write(BREAKING)
    file = {"file_path": str(shop.root / "shop/tax.py"), "content": BREAKING["shop/tax.py"]}
    assert "shop/cart.py:5" in send("postToolUse", tool_name="Write", tool_input=file)
    assert send("stop", status="aborted", loop_count=0) == ""
    assert send("stop", status="completed", loop_count=1) == ""
    reason = json.loads(send("stop", status="completed", loop_count=0))["followup_message"]
    assert "shop/cart.py:5" in reason and send("beforeSubmitPrompt", prompt=reason) == ""
    assert send("preCompact") == ""
    assert message("map") in send("beforeSubmitPrompt", prompt="thanks")


@pytest.mark.parametrize("shell", ["sh", "bash", "zsh"])
@pytest.mark.parametrize("file", ["settings.json", "settings.local.json"])
def test_cursor_runs_claude_codes_hooks_to_no_effect(shop, shell, file):
    if not shutil.which(shell):
        pytest.skip(not_installed(shell))
    shop.ask("init", agents="claude", no_build=True)
    payload = json.dumps({"hook_event_name": "beforeSubmitPrompt", "prompt": "is $(touch ran) ok?"})
    command = command_for(shop, f".claude/{file}", "UserPromptSubmit")
    shop.env = {**shop.env, "CURSOR_VERSION": "3"}
    assert shop.ok(shell, "-c", with_here_document(command, payload)) == ""
    assert not (shop.root / "ran").exists() and not (shop.root / ".git/graft/hooks.log").exists()


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        (
            "replace_string_in_file",
            {"filePath": "shop/tax.py", "oldString": "(country)", "newString": "(country, year)"},
        ),
        ("multi_replace_string_in_file", {"replacements": [{"filePath": "shop/tax.py"}]}),
        ("editFiles", {"files": ["shop/tax.py"]}),
        ("run_in_terminal", {"command": "./rewrite"}),
        ("Edit", "*** Begin Patch\n*** End Patch"),
    ],
)
def test_a_turn_in_vs_code(shop, tool, given):
    common = {"session_id": "s", "timestamp": "2026-01-01T00:00:00Z", "cwd": str(shop.root)}
    send = wire(shop, "copilot", ".github/hooks/graft.json", common)

    def nested(event, **fields):
        return json.loads(send(event, **fields))["hookSpecificOutput"]

    assert message("map") in nested("SessionStart", source="new")["additionalContext"]
    shop.write(BREAKING)
    edit = {"tool_name": tool, "tool_input": given, "tool_response": "done"}
    assert "shop/cart.py:5" in nested("PostToolUse", **edit)["additionalContext"]
    assert send("PostToolUse", **edit) == ""
    assert nested("Stop", stop_hook_active=False)["decision"] == "block"


def test_a_turn_in_kiro(shop):
    send = wire(shop, "kiro", ".kiro/hooks/graft.json", {"session_id": "s", "cwd": str(shop.root)})
    assert f"\n{message('map')}\n" in send("SessionStart")
    assert "shop/tax.py" in send("UserPromptSubmit", prompt=QUESTION)
    shop.env = {**shop.env, "USER_PROMPT": "what does send_receipt do?"}
    assert "return [address]" in send("UserPromptSubmit", prompt="")
    shop.write(BREAKING)
    reply = json.loads(send("Stop"))
    assert reply["decision"] == "block" and "shop/cart.py:5" in reply["reason"]
    assert send("Stop") == ""


def test_doctor_runs_every_hosts_hooks_and_keeps_the_task(agent):
    agent.repo.ask("init", agents="cursor,kiro,opencode,grok")
    agent.asks(QUESTION)
    rows = agent.repo.ask("doctor")["findings"]
    ran = {row["subject"] for row in rows if row["status"] == "ok" and "hooks:" in row["detail"]}
    assert {name.split("/")[0] for name in ran} >= {".cursor", ".kiro", ".opencode", ".grok"}
    assert "sales tax" in latest_task(Repo(str(agent.repo.root)))


@pytest.mark.parametrize("junk", [None, 7, [[]], {"path": 1}])
def test_no_hosts_fields_of_the_wrong_type_are_an_error(agent, junk):
    names = "session_id conversation_id workspace_roots parent_agent_id subagentType status reason"
    fields = dict.fromkeys((*names.split(), "prompt", "tool_name", "tool_input"), junk)
    marks = [{"workspaceRoot": junk}, {"cursor_version": junk}, {"timestamp": junk}]
    for host, mark in [*((None, m) for m in marks), *((name, {}) for name in adapters.NAMED)]:
        for event in (junk, "UserPromptSubmit", "PostToolUse"):
            payload = json.dumps({"hook_event_name": event, **fields, **mark}).encode()
            respond(Turn(Event(payload, str(agent.repo.root), host)))
    assert '"error"' not in agent.log
