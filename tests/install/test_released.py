"""What each release wrote into repositories keeps working, and later releases recognise it.

`released/VERSION.json` holds the files `after` an `init`, what was there `before`,
and where its `program` was. Add
one when a release changes any wiring, and never edit an old one.
"""

import json
import os
from pathlib import Path

import pytest

from graft.install import wiring
from graft.install.json_edits import handlers

RELEASES = sorted(Path(__file__).with_name("released").glob("*.json"))
RECORD = ".git/graft-installed.json"


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def release(request, shop):
    release = json.loads(request.param.read_text())
    shop.write(release["before"])
    release["plain"] = shop.files()
    shop.write(release["after"])
    for name in release["after"]:
        if name.startswith(".git/hooks/"):
            (shop.root / name).chmod(0o755)
    return release


def hooks(repo):
    paths = (repo.root / ".git/hooks").glob("post-*")
    return {f".git/hooks/{p.name}": p.read_text() for p in paths if p.suffix != ".sample"}


@pytest.mark.parametrize("record", ["kept", "lost"])
@pytest.mark.parametrize("upgraded", [False, True])
def test_uninstall_takes_it_all_out(shop, release, record, upgraded):
    if upgraded:
        shop.ask("init", agents="all", no_build=True)
    if record == "lost":
        (shop.root / RECORD).unlink()
    shop.ask("uninstall")
    assert shop.files() == release["plain"]
    assert hooks(shop) == {k: v for k, v in release["before"].items() if k.startswith(".git/")}


def test_init_leaves_hook_entries_identical(shop, release):
    """Codex withdraws its trust from an entry that changes at all."""
    shop.ask("init", agents="all", no_build=True)
    for name in (".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"):
        now, then = shop.files()[name].decode(), release["after"][name]
        for event, groups in json.loads(then)["hooks"].items():
            assert json.loads(now)["hooks"][event] == groups


def test_its_hook_command_still_answers(shop, release):
    (command,) = {h.command for h in handlers(release["after"][".claude/settings.json"])}
    payload = json.dumps({"hook_event_name": "SessionStart", "cwd": os.fspath(shop.root)})
    assert "additionalContext" in shop.ok("sh", "-c", command, stdin=payload)


def test_todays_wiring_has_a_fixture(folder, monkeypatch):
    latest = json.loads(RELEASES[-1].read_text())
    monkeypatch.setattr(wiring, "installed_program", lambda: latest["program"])
    folder.create({"a": ""}).write(latest["before"])
    for name in hooks(folder):
        (folder.root / name).chmod(0o755)
    folder.ask("init", agents="all", allow_tools=True, no_build=True)
    now = {name: data.decode() for name, data in folder.files().items()} | hooks(folder)
    for name, text in latest["after"].items():
        # Guidance may change freely, as its markers identify it.
        if name != RECORD and not name.endswith((".md", ".mdc")):
            assert now[name] == text, "the wiring changed; add a fixture for this release"
