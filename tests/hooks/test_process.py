"""The hook as a process: it never fails, never lingers, and stays light."""

import json
import subprocess
import sys

import pytest
from support.repos import QUESTION, TAX, caller, eventually
from support.systems import IS_WINDOWS

from graft.hooks import turn
from graft.hooks.events import _EVENTS, _TOOLS

HEAVY = {"typer", "rich", "pygit2", "dulwich", "pydantic", "httpx", "dataclasses", "subprocess"}
HEAVY |= {"pathlib", "threading"}
if IS_WINDOWS:
    HEAVY -= {"subprocess", "threading"}  # There is no lighter way to start git.


def modules_in(import_times):
    return {line.rpartition("|")[2].strip() for line in import_times.splitlines()}


def is_fresh(repo):
    return repo.ask("check")["fresh"]


@pytest.mark.parametrize(
    "text", ["", "not json", "[]", '{"hook_event_name": "New"}', '{"hook_event_name": [1]}']
)
def test_an_unknown_payload_is_logged_and_not_answered(agent, text):
    done = agent.repo.run("graft", "hook", stdin=text)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert "unfamiliar" in agent.log


def test_no_usage_error_and_no_place_gives_a_blocking_status(shop):
    assert shop.ok("graft", "hook", "--from-a-later-release") == ""
    assert shop.at("../plain").hook("UserPromptSubmit", prompt=QUESTION) == ""
    assert shop.hook("SessionStart", cwd="/no/such/folder") == ""


@pytest.mark.parametrize("junk", [None, 7, ["x"], {"command": 1, "file_path": [], "edits": 2}])
def test_fields_of_the_wrong_type_are_no_error(agent, junk):
    fields = dict.fromkeys(("prompt", "tool_input", "tool_response", "source", "agent_id"), junk)
    for event in _EVENTS.keys() - {"Stop", "SessionStart", "SubagentStart"}:
        assert not any(agent.reply(event, event, tool_name=name, **fields) for name in _TOOLS)


def test_input_that_never_ends_meets_the_deadline(agent):
    """Under wine the deadline is two minutes; see scripts/wine/setup."""
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(["graft", "hook"], cwd=agent.repo.root, **pipes) as hook:
        assert hook.wait(180) == 0 and hook.stdout.read() == b""
    assert "no answer within" in agent.log


def test_a_cold_cache_is_built_in_the_background(shop):
    shop.write({f"shop/m{n}.py": caller(f"f{n}") for n in range(turn.PARSE_LIMIT + 1)})
    assert shop.hook("UserPromptSubmit", prompt=QUESTION) == ""
    assert eventually(lambda: is_fresh(shop), 60)
    assert "shop/tax.py" in shop.hook("UserPromptSubmit", prompt=QUESTION)


def test_a_damaged_cache_costs_at_most_one_answer(shop):
    shop.parsed()
    for path in (shop.root / ".git/graft").glob("*.*"):
        path.write_bytes(b"damaged" * 1000)
    assert eventually(lambda: "shop/tax.py" in shop.hook("UserPromptSubmit", prompt=QUESTION))


def test_stop_refreshes_and_adds_nothing(shop):
    assert shop.hook("Stop") == ""
    assert eventually(lambda: is_fresh(shop))


def test_one_setting_silences_every_hook(agent, monkeypatch):
    monkeypatch.setenv("GRAFT_HOOKS", "off")
    heard = [agent.hears("SessionStart"), agent.asks(QUESTION), agent.runs("rg tax_rate")]
    assert [*heard, agent.edits("shop/tax.py", "tax_rate", "rate")] == [""] * 4


def test_a_hook_that_runs_twice_at_once_speaks_once(shop):
    shop.parsed()
    payload = {"hook_event_name": "UserPromptSubmit", "session_id": "a", "prompt": QUESTION}
    shop.write({"../payload": json.dumps(payload)})
    output = shop.ok("sh", "-c", "for n in 1 2 3; do graft hook <../payload & done; wait")
    assert output.count("0.2 if country") == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"hook_event_name": "UserPromptSubmit", "prompt": QUESTION},
        {
            "hook_event_name": "PostToolUse",
            "tool_name": "Edit",
            "tool_input": {"file_path": "t.py"},
        },
    ],
)
def test_no_heavy_package_is_imported(shop, fields):
    shop.commit({"t.py": TAX, "u.py": "import t\nt.tax_rate(1)\n"}).parsed()
    if "tool_name" in fields:
        shop.write({"t.py": "\n"})
    argv = (sys.executable, "-X", "importtime", "-m", "graft", "hook")
    done = shop.run(*argv, stdin=json.dumps(fields))
    assert "additionalContext" in done.stdout
    bare = shop.run(sys.executable, "-X", "importtime", "-c", "import runpy")
    assert not HEAVY & (modules_in(done.stderr) - modules_in(bare.stderr))


def test_the_status_line_counts_stale_files_without_refreshing(shop):
    def line():
        return shop.at("..").ok("graft", "statusline", stdin=json.dumps({"cwd": str(shop.root)}))

    assert "not built" in line()
    shop.ask("build")
    assert "7 files" in line() and "fresh" in line()
    shop.write({"shop/quote.py": caller("quote")})
    assert "1 stale" in line() and not is_fresh(shop)
    assert shop.at("../plain").ok("graft", "statusline", stdin="junk") == ""
