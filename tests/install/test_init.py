"""init and uninstall: what they write, what they keep, and that it all comes out again."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support.repos import caller, eventually
from support.systems import CONFIG, git_hooks, open_terminal

from graft import __version__, system
from graft.install import files
from graft.install.assets import asset
from graft.install.hosts import HOSTS
from graft.install.launcher import is_temporary
from graft.model.errors import GraftError

SETTINGS = ".claude/settings.json"
THEIR_HOOK = {"hooks": [{"type": "command", "command": "notify-me"}]}


def init(repo, agents="claude", **flags):
    return repo.ask("init", agents=agents, no_build=True, **flags)


def everything(folder):
    """Every file, folder and link, with its mode, in .git too."""
    return {
        str(path): (
            path.lstat().st_mode,
            os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes(),
        )
        for path in Path(folder).rglob("*")
    }


def settings(repo, name=SETTINGS):
    return json.loads((repo.root / name).read_bytes())


@pytest.mark.parametrize("user_level", [False, True])
def test_every_host_goes_in_once_and_comes_out_without_a_trace(shop, tmp_path, user_level):
    before, home = everything(tmp_path), everything(shop.env["HOME"])
    flags = {"allow_tools": True, "strict": True, "user_level": user_level}
    planned = init(shop, "all", dry_run=True, **flags)["files"]
    assert everything(tmp_path) == before
    assert init(shop, "all", **flags)["files"] == planned
    assert (everything(shop.env["HOME"]) != home) == user_level
    wired = everything(tmp_path)
    assert {row["action"] for row in init(shop, "all", **flags)["files"]} == {"unchanged"}
    shop.ask("uninstall", user_level=user_level, dry_run=True)
    assert everything(tmp_path) == wired
    shop.ask("uninstall", user_level=user_level)
    assert everything(tmp_path) == before


def test_each_host_gets_files_that_parse(shop):
    init(shop, "all")
    wired = shop.files()
    for host in shop.ask("init", list_agents=True)["hosts"]:
        # Cline has no file of its own in a project.
        assert host["files"] and host["detected"] == (host["name"] != "cline")
        for name in host["files"]:
            parse = {".json": json.loads, ".toml": tomllib.loads}.get(Path(name).suffix, str)
            assert "graft" in str(parse(wired[name].decode())), name
    assert "CLAUDE.md" not in wired
    assert wired["AGENTS.md"].count(b"graft:start") == 1


STYLES = {
    "tabs": '{\n\t"model": "é",\n\t"hooks": {\n\t\t"Stop": []\n\t}\n}',
    "one line": '{"b":1,"a":{"z":[]}}',
    "comments": '// mine\n{\n    /* why */\n    "a": 1, // one\n    "b": [2,],\n}\n',
    "last comment": '{\n  "a": 1 // one\n}\n',
    "windows": '\ufeff{\r\n  "a": 1\r\n}\r\n',
    "empty object": "{}\n",
    "empty file": "",
}


@pytest.mark.parametrize("style", STYLES)
def test_json_keeps_its_form_even_when_edited_in_between(shop, style):
    text = STYLES[style]
    shop.write({SETTINGS: text})
    init(shop, allow_tools=True)
    wired = shop.files()[SETTINGS].decode()
    remaining = iter(wired)
    assert all(character in remaining for character in text), "only insertions"
    assert ("\n" in wired.replace("\r\n", "")) == (style not in ("windows", "one line"))
    shop.write({SETTINGS: wired + " "})
    shop.ask("uninstall")
    assert shop.files()[SETTINGS].decode() == (text and text + " ")


def test_utf16_stays_utf16(shop):
    shop.write({"AGENTS.md": "Règles.\r\n".encode("utf-16")})
    init(shop, "agents")
    assert shop.files()["AGENTS.md"].decode("utf-16").startswith("Règles.\r\n\r\n<!-- graft")


def test_what_the_user_adds_later_stays(shop):
    shop.write({"AGENTS.md": "Ours.\n", ".codex/config.toml": '# mine\nmodel = "x"\n'})
    init(shop, "claude,codex")
    data = settings(shop)
    data["hooks"]["Stop"].append(THEIR_HOOK)
    later = {"AGENTS.md": b"\nLater.\n", ".codex/config.toml": b"\n[tui]\ntheme = 'a'\n"}
    shop.write({name: shop.files()[name] + more for name, more in later.items()})
    shop.write({SETTINGS: json.dumps(data, indent=2)})
    init(shop, "claude,codex", allow_tools=True)
    shop.ask("uninstall")
    assert settings(shop) == {"hooks": {"Stop": [THEIR_HOOK]}}
    assert shop.files()["AGENTS.md"] == b"Ours.\n\nLater.\n"
    assert shop.files()[".codex/config.toml"] == b"# mine\nmodel = \"x\"\n\n[tui]\ntheme = 'a'\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (SETTINGS, '{"hooks": '),
        (SETTINGS, '{"hooks": []}'),
        (SETTINGS, '{"hooks": {"Stop": {}}}'),
        (".mcp.json", "[]"),
        (".codex/config.toml", "model = "),
        (".codex/config.toml", "mcp_servers = { a = { command = 'a' } }"),
        ("AGENTS.md", "<!-- graft:end -->\n"),
        (".codex", "a file where a folder belongs"),
    ],
)
def test_one_bad_file_stops_everything(shop, tmp_path, name, text):
    shop.write({name: text})
    before = everything(tmp_path)
    with pytest.raises(GraftError, match=name):
        init(shop, "claude,codex", strict=True)
    assert everything(tmp_path) == before


def test_a_file_that_changes_meanwhile_undoes_the_rest(tmp_path):
    first, second = tmp_path / "new/first", tmp_path / "second"
    second.write_text("theirs")
    ours = files.Entry(b"ours")
    with pytest.raises(GraftError, match="changed while"):
        files.apply([files.Change(str(first), None, ours), files.Change(str(second), None, ours)])
    assert list(tmp_path.iterdir()) == [second]


def test_links_stay_links_and_never_lead_out_or_to_claude_md(shop, tmp_path):
    shop.write({"conf/s.json": "{}\n", "CLAUDE.md": "Mine.\n", "../outside.json": "{}\n"})
    (shop.root / "conf/s.json").chmod(0o600)
    (shop.root / ".claude").mkdir()
    (shop.root / SETTINGS).symlink_to("../conf/s.json")
    (shop.root / "AGENTS.md").symlink_to("CLAUDE.md")
    (shop.root / ".mcp.json").symlink_to("../outside.json")
    before = everything(tmp_path)
    notes = " ".join(init(shop, "claude,agents")["notes"])
    assert (shop.root / SETTINGS).is_symlink() and "hooks" in settings(shop, "conf/s.json")
    assert (shop.root / "conf/s.json").stat().st_mode & 0o777 == 0o600
    assert shop.files()["CLAUDE.md"] == b"Mine.\n" and "CLAUDE.md" in notes
    assert shop.files()[".mcp.json"] == b"{}\n" and "leads out" in notes
    shop.ask("uninstall")
    assert everything(tmp_path) == before


def test_a_status_line_server_or_skill_of_the_users_is_kept(shop):
    theirs = {
        ".mcp.json": b'{"mcpServers": {"graft": {"command": "npx", "args": ["other"]}}}',
        ".claude/skills/graft/SKILL.md": b"Grafting trees.\n",
    }
    shop.write({**theirs, "../home/" + SETTINGS: '{"statusLine": {"command": "mine"}}'})
    init(shop)
    assert theirs.items() <= shop.files().items()
    assert list(settings(shop)) == ["hooks"]


def test_flags_leave_parts_out(shop):
    init(shop, "claude,codex", no_mcp=True, no_hooks=True, no_git_hooks=True)
    added = shop.git("ls-files", "--others").split()
    assert added == [".agents/skills/graft/SKILL.md", ".claude/skills/graft/SKILL.md", "AGENTS.md"]
    assert not (shop.root / ".git/hooks/post-commit").exists()


def test_permissions_are_given_only_on_request_and_never_to_run(shop):
    init(shop)
    assert "permissions" not in settings(shop)
    init(shop, allow_tools=True)
    rules = settings(shop)["permissions"]["allow"]
    assert "mcp__graft" in rules and not any(r.startswith("Bash(graft run") for r in rules)


def test_strict_puts_back_the_earlier_mode(shop):
    shop.git("config", "graft.steering", "off")
    init(shop, strict=True)
    assert shop.git("config", "--get-all", "graft.steering") == "strict\n"
    shop.ask("uninstall")
    assert shop.git("config", "--get-all", "graft.steering") == "off\n"


@pytest.mark.parametrize(
    ("event", "command"),
    [
        ("Stop", "./backup.sh; graft hook --refresh"),
        ("Stop", "graft hook | tee log"),
        ("SessionEnd", "graft hook 2>/dev/null || true"),
    ],
)
@pytest.mark.parametrize("written", ["before", "after"])
def test_a_hook_of_the_users_that_calls_graft_is_kept(shop, event, command, written):
    if written == "after":
        init(shop)
    data, mine = settings(shop) if written == "after" else {}, {"hooks": [{"command": command}]}
    data.setdefault("hooks", {}).setdefault(event, []).append(mine)
    shop.write({SETTINGS: json.dumps(data)})
    init(shop, allow_tools=True)
    shop.write({SETTINGS: shop.files()[SETTINGS] + b" "})
    shop.ask("uninstall")
    assert settings(shop) == {"hooks": {event: [mine]}}


@pytest.mark.parametrize("agents", ["agents", "gemini", "agents,gemini"])
def test_hard_links_stay_one_file(shop, agents):
    first, second = shop.root / "AGENTS.md", shop.root / "GEMINI.md"
    first.write_text("Rules.\n")
    second.hardlink_to(first)
    init(shop, agents)
    assert first.samefile(second) and first.read_text().count("graft:start") == 1
    shop.ask("uninstall")
    assert first.samefile(second) and first.read_text() == "Rules.\n"


def test_claude_md_is_not_edited_through_a_hard_link(shop):
    shop.write({"CLAUDE.md": "Mine.\n"})
    (shop.root / "AGENTS.md").hardlink_to(shop.root / "CLAUDE.md")
    init(shop, "agents")
    assert shop.files()["CLAUDE.md"] == b"Mine.\n"


def test_a_narrower_init_does_not_adopt_an_earlier_ones_entries(shop):
    init(shop, allow_tools=True)
    data = settings(shop)
    del data["hooks"]["Stop"]
    shop.write({SETTINGS: json.dumps({**data, "model": "mine"})})
    init(shop)
    shop.ask("uninstall")
    assert settings(shop) == {"model": "mine"}


def test_a_teammates_committed_wiring_outlives_my_init_and_uninstall(shop):
    plain = shop.files()
    init(shop, "claude,codex", no_git_hooks=True)
    clone = shop.commit().clone("../clone")
    init(clone, "claude,codex")
    assert clone.git("status", "--porcelain") == ""
    assert "uninstall again" in " ".join(clone.ask("uninstall")["notes"])
    assert clone.git("status", "--porcelain") == ""
    clone.ask("uninstall")
    assert clone.files() == plain and not (clone.root / ".claude").exists()


@pytest.mark.parametrize("cache", ["uv/archive-v0/Xy", "pipx/.cache/1f", ".cache/pipx/1f"])
def test_a_temporary_copy_is_never_wired(shop, tmp_path, monkeypatch, cache):
    program = tmp_path / cache / f"bin/graft{system.EXECUTABLE_SUFFIX}"
    program.parent.mkdir(parents=True)
    program.touch(0o755)
    monkeypatch.setattr(sys, "argv", [str(program)])
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
    assert is_temporary(str(program))
    assert "temporary" in " ".join(init(shop, "all")["notes"])
    assert not any(cache.encode() in (data or b"") for _, data in everything(shop.root).values())


def test_a_newer_record_is_not_destroyed(shop):
    shop.write({".git/graft-installed.json": '{"version": 2}'})
    with pytest.raises(GraftError, match="newer graft"):
        shop.ask("uninstall")


@pytest.mark.parametrize(
    "argv", [("init", "--agents=claude", "--yes", "--no-build"), ("uninstall",)]
)
def test_a_damaged_record_is_set_aside(shop, argv):
    shop.write({".git/graft-installed.json": '{"version": 1, "files": {"AGENTS'})
    shop.ok("graft", *argv)
    (kept,) = (shop.root / ".git").glob("graft-installed.json.damaged-*")
    assert kept.read_text().endswith("AGENTS")


def test_without_a_terminal_it_prints_the_command(shop, tmp_path):
    (shop.root / ".kiro").mkdir()
    before = everything(tmp_path)
    line = shop.ok("graft", "init", "--strict").splitlines()[-1]
    assert line.strip().startswith("graft init --agents") and "kiro --strict" in line
    assert everything(tmp_path) == before
    assert all(
        name in shop.refuses("init", "--agents", "cladue") for name in ["cladue", *HOSTS][:2]
    )


def test_the_picker_shows_files_and_asks_again(shop):
    keyboard, terminal = open_terminal()
    os.write(keyboard, b"nobody\n2, kiro\n")
    streams = {"stdin": terminal, "stderr": terminal, "stdout": subprocess.PIPE}
    subprocess.run(
        ["graft", "init", "--no-build"], cwd=shop.root, env=shop.env, check=True, **streams
    )
    shown = os.read(keyboard, 1 << 16).decode()
    assert ".codex/hooks.json" in shown and "unknown agent 'nobody'" in shown
    assert {".codex/hooks.json", ".kiro/steering/graft.md"} <= shop.files().keys()
    assert SETTINGS not in shop.files()


def test_global_wiring_needs_no_repository(folder):
    init(folder, "windsurf,codex", user_level=True)
    assert "mcpServers" in settings(folder, f"../home/{CONFIG}/devin/mcp_config.json")
    assert folder.files() == {}
    assert "git" in folder.refuses("init", "--agents", "claude")


@git_hooks
def test_share_makes_a_plain_fetch_and_merge_import_what_was_published(shop):
    clone = shop.clone("../clone")
    config = (clone.root / ".git/config").read_bytes()
    clone.ask("init", agents="none", share=True)
    author = shop.clone("../author")
    shop.commit({"shop/quote.py": caller("quote")})
    author.git("pull", "-q")
    author.ask("build")
    author.ask("push")
    clone.git("pull", "-q")
    assert eventually(lambda: clone.ask("check")["fresh"])
    assert clone.ask("status")["cache"]["pulled"] == 1
    clone.ask("uninstall")
    assert (clone.root / ".git/config").read_bytes() == config


def test_the_plugin_has_grafts_version():
    assert json.loads(asset("agent-hooks/.claude-plugin/plugin.json"))["version"] == __version__


def test_strict_with_global_holds_for_every_repository(shop):
    init(shop, strict=True, user_level=True)
    assert shop.git("config", "--show-scope", "--get-all", "graft.steering") == "global\tstrict\n"


def test_finding_no_agent_is_said(shop, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda program, path=None: None)
    assert "No agent was detected" in shop.text("init", yes=True, no_build=True)


def test_committed_wiring_outlives_an_init_that_had_nothing_to_add(shop):
    init(shop, "claude")
    shop.commit().git("worktree", "add", "-q", "../second")
    second = shop.at("../second")
    init(second, "claude")
    assert second.git("status", "--porcelain") == ""
    second.ask("uninstall")
    assert second.git("status", "--porcelain") == ""
