"""Our part of git's hooks refreshes the cache, and everything else about them stays as it was."""

import os
import shutil
import sys

import pytest
from support.repos import caller, eventually
from support.systems import IS_WINDOWS, git_hooks, modes

from graft.install.githooks import NAMES

REPORT = 'echo "$(basename "$0") $1 $(cat)" >>../ran\nexit 3\n'
PYTHON = f"""#!{sys.executable}
import os, sys
from neighbour import STATUS
print(os.path.basename(sys.argv[0]), sys.argv[1], input(), file=open("../ran", "a"))
sys.exit(STATUS)
"""


def init(repo, **flags):
    return repo.ask("init", agents="none", no_build=True, **flags)


def executable(repo, name, text):
    repo.write({name: text})
    (repo.root / name).chmod(0o755)


@pytest.fixture
def calls(shop, monkeypatch):
    """Wires a stand-in for graft, which counts its calls and never takes its turn."""
    executable(shop, "../bin/graft", f'#!/bin/sh\necho "$@" >>{shop.root.parent}/calls\n')
    monkeypatch.setattr(sys, "argv", [str(shop.root.parent / "bin/graft")])
    monkeypatch.setitem(shop.env, "PATH", f"{shop.root.parent}/bin:{shop.env['PATH']}")
    log = shop.root.parent / "calls"
    return lambda: log.read_text().splitlines() if log.exists() else []


def rewrite(repo):
    repo.write({"../input": "old new\n"})
    command = "exec $(git rev-parse --git-path hooks)/post-rewrite amend <../input"
    return repo.run("sh", "-c", command)


@pytest.mark.parametrize("kind", ["sh", "bash -eu", "python", "link", "hard link"])
def test_the_hook_that_was_there_keeps_its_name_arguments_input_and_status(shop, calls, kind):
    hook = shop.root / ".git/hooks/post-rewrite"
    shop.write({".git/hooks/neighbour.py": "STATUS = 3\n"})
    if kind == "link":
        executable(shop, "tools/hook", "#!/bin/sh\n" + REPORT)
        hook.symlink_to("../../tools/hook")
    elif kind == "hard link":
        executable(shop, "tools/hook", "#!/bin/sh\n" + REPORT)
        hook.hardlink_to(shop.root / "tools/hook")
    else:
        executable(shop, hook, PYTHON if kind == "python" else f"#!/bin/{kind}\n{REPORT}")
    before, tree = (hook.read_bytes(), hook.lstat().st_mode), shop.files()
    init(shop)
    assert {row["action"] for row in init(shop)["files"]} == {"unchanged"}
    assert rewrite(shop).returncode == 3
    assert (shop.root.parent / "ran").read_text() == "post-rewrite amend old new\n"
    assert eventually(calls) and shop.files() == tree
    shop.ask("uninstall")
    assert (hook.read_bytes(), hook.lstat().st_mode) == before
    assert "link" not in kind or hook.samefile(shop.root / "tools/hook")
    assert not list((shop.root / ".git").rglob("*graft*"))


@modes
def test_a_disabled_hook_stays_disabled(shop, calls):
    shop.write({".git/hooks/post-rewrite": "#!/bin/sh\n" + REPORT})
    init(shop)
    assert rewrite(shop).returncode == 0
    assert not (shop.root.parent / "ran").exists()


def test_a_shim_that_a_hook_manager_moved_aside_comes_out_too(shop, calls):
    init(shop)
    hook = shop.root / ".git/hooks/post-commit"
    moved = hook.rename(hook.with_suffix(".legacy"))
    executable(shop, hook, "#!/bin/sh\nmanager\n")
    shop.ask("uninstall")
    assert hook.read_text() == "#!/bin/sh\nmanager\n" and not moved.exists()


@git_hooks
def test_a_long_rebase_starts_one_refresh(shop, calls):
    shop.git("switch", "-qc", "topic")
    for number in range(15):
        shop.commit({f"{number}.txt": ""})
    init(shop)
    shop.git("rebase", "-q", "--force-rebase", "main")
    assert eventually(calls)
    assert calls() == ["hook --refresh"]


@git_hooks
def test_git_works_unchanged_once_graft_is_gone(shop, calls):
    init(shop)
    shutil.rmtree(shop.root.parent / "bin")
    git = shutil.which("git")
    shop.env = {**shop.env, "PATH": "/none"}
    for step in (["switch", "-qc", "topic"], ["commit", "-q", "--amend", "-m", "again"]):
        done = shop.run(git, *step)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_husky_keeps_its_generated_folder(shop, calls):
    runner = '#!/bin/sh\nexec sh -e "$(dirname "$0")/../$(basename "$0")" "$@"\n'
    executable(shop, ".husky/_/post-rewrite", runner)
    shop.write({".husky/_/h": "", ".husky/post-rewrite": REPORT})
    shop.git("config", "core.hooksPath", ".husky/_")
    before = shop.files()
    init(shop)
    changed = {name for name, data in shop.files().items() if before.get(name) != data}
    assert changed == {f".husky/{name}" for name in NAMES}
    assert not any(b"PATH" in data for data in shop.files().values())
    assert rewrite(shop).returncode == 3 and eventually(calls)
    shop.ask("uninstall")
    assert shop.files() == before


def test_a_hooks_folder_for_all_repositories_needs_global(shop):
    shared = shop.at("../home/hooks").root
    shop.git("config", "--global", "core.hooksPath", str(shared))
    assert "--global" in init(shop)["notes"][0] and not os.listdir(shared)
    init(shop, user_level=True)
    assert sorted(os.listdir(shared)) == sorted(NAMES)
    shop.ask("uninstall", user_level=True)
    assert not os.listdir(shared)


def test_hooks_come_out_after_hooks_path_changed(shop, calls):
    init(shop)
    shop.git("config", "core.hooksPath", str(shop.root / "hooks"))
    shop.ask("uninstall")
    assert not set(NAMES) & set(os.listdir(shop.root / ".git/hooks"))


@pytest.mark.parametrize("order", [1, -1])
def test_what_worktrees_share_goes_with_the_last_that_is_wired(shop, calls, order):
    executable(shop, ".git/hooks/post-merge", "#!/bin/sh\nmake\n")
    executable(shop, ".git/hooks/post-commit", "#!/usr/bin/perl\n")
    shop.git("worktree", "add", "-q", "../other")

    def shared():
        paths = [*shop.root.glob(".git/hooks/*"), *shop.root.glob(".git/info/*")]
        return {path.name: path.read_bytes() for path in [*paths, shop.root / ".git/config"]}

    before, both = shared(), [shop, shop.at("../other")]
    for repo in both:
        repo.ask("init", agents="claude", no_build=True, strict=True)
    wired, (first, last) = shared(), both[::order]
    assert str(last.root) in " ".join(first.ask("uninstall")["notes"])
    assert {**shared(), "exclude": b""} == {**wired, "exclude": b""}
    assert "local" not in last.git("status", "--porcelain", "-uall")
    last.ask("uninstall")
    assert shared() == before


@pytest.mark.parametrize("gone", ["never wired", "deleted"])
def test_a_worktree_that_is_not_wired_holds_nothing_back(shop, calls, gone):
    shop.git("worktree", "add", "-q", "../other")
    other = shop.at("../other")
    init(shop)
    if gone == "deleted":
        init(other)
        other.remove()
    else:
        other.ask("uninstall")
    assert set(NAMES) <= set(os.listdir(shop.root / ".git/hooks"))
    shop.ask("uninstall")
    assert not set(NAMES) & set(os.listdir(shop.root / ".git/hooks"))


@git_hooks
def test_commits_switches_merges_and_new_worktrees_are_refreshed(shop):
    shop.ask("init", agents="none")

    def is_fresh(repo=shop):
        return repo.run("graft", "check").returncode == 0

    shop.git("switch", "-qc", "topic")
    shop.commit({"shop/quote.py": caller("quote")})
    assert eventually(is_fresh)
    for step in (["switch", "main"], ["merge", "topic"]):
        shop.git(*step)
        assert eventually(is_fresh), step
    shop.git("worktree", "add", "-q", "../other")
    assert eventually(lambda: is_fresh(shop.at("../other")))


@pytest.mark.skipif(IS_WINDOWS, reason="on Windows a hook names no folder")
def test_init_replaces_another_installation_which_may_be_older(shop, monkeypatch):
    for copy in ("old", "new"):
        executable(shop, f"../{copy}/graft", "#!/bin/sh\n")
        monkeypatch.setattr(sys, "argv", [str(shop.root.parent / copy / "graft")])
        init(shop)
    hook = (shop.root / ".git/hooks/post-commit").read_text()
    assert f"PATH={shop.root.parent}/new:" in hook
