"""What each release wrote into repositories keeps working, and later releases recognise it.

`released/VERSION.json` holds the files `after` that release's `init`, what was there `before`, any
git `config`, and where its `program` was. Never edit a released one. `RECORD_WIRING=1 pytest` on
this file writes `unreleased.json`, which takes the version's name at a release.
"""

import json
import os
from pathlib import Path

import pytest
from support.systems import IS_WINDOWS

from graft.install import wiring
from graft.install.hook_edits import handlers
from graft.install.launcher import PORTABLE

RELEASES = sorted(Path(__file__).with_name("released").glob("*.json"))
TODAY = Path(__file__).with_name("released") / "unreleased.json"
EXCLUDE = ".git/info/exclude"
RECORD = ".git/graft-installed.json"


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def release(request, shop):
    release = json.loads(request.param.read_text())
    shop.write(release["before"])
    for key, value in release.get("config", {}).items():
        shop.git("config", key, value)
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


@pytest.mark.parametrize("agents", ["none", "all"])
def test_any_init_takes_the_path_out_of_what_git_would_commit(shop, release, agents):
    shop.ask("init", agents=agents, no_build=True)
    shop.git("add", "-A")
    folders = (os.path.dirname(p) for p in (release["program"], wiring.installed_program()))
    assert shop.run("git", "grep", "--cached", *(f"-e{f}" for f in folders)).returncode == 1
    commands = [h.command for h in handlers(shop.files()[".claude/settings.json"].decode())]
    assert set(commands) == {PORTABLE.shell("hook")}


def test_init_adds_the_hooks_that_a_release_lacked_and_moves_none(shop, release):
    def wired(text):
        return {(h.event, h.matcher, h.path) for h in handlers(text)}

    shop.ask("init", agents="all", no_build=True)
    today = json.loads(max(RELEASES).read_text())["after"]
    for name in (".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"):
        now = wired(shop.files()[name].decode())
        assert wired(release["after"].get(name, "")) <= now
        assert sorted(each[:2] for each in now) == sorted(each[:2] for each in wired(today[name]))


def test_doctor_asks_for_the_upgrade(shop, release):
    def outdated():
        rows = shop.ask("doctor")["findings"]
        return {row["subject"] for row in rows if "every machine" in row["detail"]}

    holders = {name for name, text in release["after"].items() if "/opt/graft" in text}
    shared = {name for name in holders if not name.startswith(".git/") and "local" not in name}
    assert outdated() == {".husky" if name.startswith(".husky") else name for name in shared}
    shop.ask("init", agents="none", no_build=True)
    assert outdated() == set()


def test_its_hook_command_still_answers(shop, release):
    (command,) = {h.command for h in handlers(release["after"][".claude/settings.json"])}
    payload = json.dumps({"hook_event_name": "SessionStart", "cwd": os.fspath(shop.root)})
    assert "additionalContext" in shop.ok("sh", "-c", command, stdin=payload)


@pytest.mark.skipif(IS_WINDOWS, reason="the fixture has the PATH that only sh can be given")
def test_todays_wiring_has_a_fixture(folder, monkeypatch):
    """Codex withdraws its trust from a hook that changes at all, so change one only on purpose."""
    latest = json.loads(max(RELEASES).read_text())
    monkeypatch.setattr(wiring, "installed_program", lambda: latest["program"])
    folder.create({"a": ""}).write({**latest["before"], EXCLUDE: "*.log\n"})
    for name in hooks(folder):
        (folder.root / name).chmod(0o755)
    folder.ask("init", agents="all", allow_tools=True, no_build=True)
    now = {name: data.decode() for name, data in folder.files().items() if name != "a"}
    now |= hooks(folder) | {name: (folder.root / name).read_text() for name in (EXCLUDE, RECORD)}
    if os.environ.get("RECORD_WIRING"):
        latest["after"] = now
        TODAY.write_text(json.dumps(latest, indent=1, sort_keys=True) + "\n")
    for name in now.keys() | latest["after"].keys():
        # Guidance may change freely, as its markers identify it.
        if name != RECORD and not name.endswith((".md", ".mdc")):
            assert now.get(name) == latest["after"].get(name), "the wiring changed; record it"
