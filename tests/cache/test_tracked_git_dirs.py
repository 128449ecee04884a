"""A git directory that arrived as files is never obeyed, and the user's own ones still are."""

import json
import os
import shutil
import subprocess

import pytest
from support.repos import CART, SHOP, TAX, eventually
from support.systems import odd_names, open_terminal

from graft.api import Graft
from graft.git import process
from graft.git.repo import Repo
from graft.index.load.refresh import refresh_later
from graft.model.errors import GraftError, NotARepository


def git_dir_files(folder, mark, core="worktree = ."):
    mark = mark.as_posix()
    settings = f'fsmonitor = "touch {mark} #"\npager = "touch {mark}"\n[graft]\nmodel = theirs\n'
    return {
        f"{folder}/HEAD": "ref: refs/heads/main\n",
        f"{folder}/objects/keep": "",
        f"{folder}/refs/keep": "",
        f"{folder}/deep/er.py": TAX.replace("tax_rate", "rate"),
        f"{folder}/config": f"[core]\nrepositoryformatversion = 0\n{core}\n{settings}",
    }


@pytest.fixture
def mark(tmp_path):
    yield tmp_path / "ran"
    assert not (tmp_path / "ran").exists()


def assert_opens(folder, root):
    repo = Repo(str(folder))
    assert (repo.root, repo.git_dir) == (str(root), str(root / ".git"))
    assert repo.setting("model") == ""


@pytest.mark.parametrize(
    "core", ["worktree = .", "worktree = ..", "bare = true", "repositoryformatversion = 9", "[["]
)
@pytest.mark.parametrize(
    "name", ["samples", *(pytest.param(name, marks=odd_names) for name in (":(top)*", "a\nb"))]
)
def test_the_repository_around_it_answers(shop, mark, name, core):
    shop.commit(git_dir_files(name, mark, core) | git_dir_files(f"{name}/inner", mark, core))
    for below in ("", "deep", "objects", "inner/deep"):
        assert_opens(shop.root / name / below, shop.root)


def test_each_face_answers_for_the_repository_around_it(shop, mark):
    samples = shop.commit(git_dir_files("samples", mark)).at("samples")
    assert samples.callers() == {CART}
    assert "cart_total" in shop.ok("graft", "-C", "samples/deep", "callers", "tax_rate")
    assert "0.2 if country" in samples.hook("UserPromptSubmit", prompt="where is tax_rate set?")
    assert Graft(samples.root).callers("tax_rate")["callers"]
    call = {"name": "graft_trace_calls", "arguments": {"symbol": "tax_rate"}}
    line = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    assert "cart_total" in shop.ok("graft", "mcp", "--root", "samples", stdin=line + "\n")
    samples.ok("graft", "hook", "--refresh")
    assert shop.git("status", "--porcelain") == ""


def test_its_pager_is_not_run(shop, mark):
    samples = shop.commit(git_dir_files("samples", mark)).at("samples")
    shop.git("config", "core.pager", f"cat >{shop.root.parent}/paged")
    screen, terminal = open_terminal((2, 80))
    env = {**shop.env, "TERM": "xterm"}
    subprocess.run(["graft", "map"], cwd=samples.root, env=env, stdout=terminal, check=True)
    os.close(screen)
    os.close(terminal)
    assert "tax" in (shop.root.parent / "paged").read_text()


def test_a_folder_that_borrows_objects_and_settings_from_another(shop, mark):
    borrower = {"b/HEAD": "ref: refs/heads/main\n", "b/commondir": "../samples\n"}
    shop.commit(git_dir_files("samples", mark) | borrower)
    assert_opens(shop.root / "b", shop.root)


def test_a_link_into_it(shop, mark):
    shop.commit(git_dir_files("samples", mark))
    (shop.root.parent / "link").symlink_to(shop.root / "samples/deep")
    assert_opens(shop.root.parent / "link", shop.root)


def test_git_dir_that_names_it_as_git_does_for_hooks(shop, mark, monkeypatch):
    shop.commit(git_dir_files("samples", mark))
    monkeypatch.setenv("GIT_DIR", ".")
    assert_opens(shop.root / "samples", shop.root)


@pytest.mark.parametrize("kind", ["file", "link"])
def test_a_nested_checkout_whose_git_leads_to_it(shop, mark, kind):
    shop.commit(git_dir_files("samples", mark, "worktree = ../sub"))
    shop.write({"sub/a.py": "", ".graft.toml": "submodules = true\n"})
    if kind == "file":
        shop.write({"sub/.git": "gitdir: ../samples\n"})
    else:
        (shop.root / "sub/.git").symlink_to("../samples")
    shop.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},sub")
    assert Repo(str(shop.root)).nested("sub") is None
    assert_opens(shop.root / "sub", shop.root)
    assert shop.callers() == {CART}
    shop.ask("blast")


def test_one_that_a_submodule_tracks(shop, mark):
    library = shop.at("../library").create(git_dir_files("samples", mark))
    shop.git("submodule", "add", "-q", library.root, "vendor")
    repo = Repo(str(shop.root / "vendor/samples"))
    assert (repo.root, repo.setting("model")) == (str(shop.root / "vendor"), "")


def test_a_member_of_a_folder_whose_git_leads_to_it(folder, mark):
    folder.at("shop").create(SHOP | git_dir_files("samples", mark, "worktree = ../../other"))
    folder.write({"other/.git": "gitdir: ../shop/samples\n", "other/a.py": TAX})
    assert folder.callers() == {f"shop/{CART}"}
    with pytest.raises(GraftError, match="tracks"):
        Repo(str(folder.root / "other"))


def test_one_from_an_archive_or_a_package_that_claims_a_work_tree(folder, mark):
    folder.write(git_dir_files("samples", mark))
    with pytest.raises(NotARepository):
        Repo(str(folder.root / "samples/deep"))
    folder.create({".gitignore": "samples\n"})
    assert_opens(folder.root / "samples/deep", folder.root)


@pytest.mark.parametrize("named_by", ["GIT_DIR", "core.worktree"])
def test_a_work_tree_without_dot_git_whose_root_looks_like_one(folder, mark, monkeypatch, named_by):
    files = git_dir_files("tree", mark, "bare = true")
    folder.git("init", "-q")
    folder.git("config", "core.worktree", folder.root / "tree")
    folder.commit(files)
    if named_by == "GIT_DIR":
        monkeypatch.setenv("GIT_DIR", str(folder.root / ".git"))
    repo = Repo(str(folder.root))
    assert (repo.root, repo.setting("model")) == (str(folder.root / "tree"), "")
    refresh_later(repo)
    assert eventually(lambda: folder.ask("check")["fresh"])
    assert not (folder.root / "tree/graft").exists()


def test_a_work_tree_inside_its_own_separate_git_directory(folder):
    folder.git("init", "-q", "--separate-git-dir", "store", "store/tree")
    assert Repo(str(folder.root / "store/tree")).root == str(folder.root / "store/tree")


def test_a_bare_repository_of_the_users_inside_a_work_tree(shop):
    bare = shop.clone("mirrors/shop.git", "--bare")
    bare.git("config", "graft.model", "mine")
    repo = Repo(str(bare.root))
    assert repo.bare and repo.setting("model") == "mine"


def test_the_usual_layouts_cost_one_git_process(shop, monkeypatch):
    shop.git("worktree", "add", "-q", "linked")
    bare = shop.clone("../bare.git", "--bare")
    project = shop.at("../project")
    shutil.copytree(bare.root, project.root / ".bare")
    project.write({".git": "gitdir: ./.bare\n"})
    project.git("worktree", "add", "-q", "main")
    started, make = [], process.environment
    monkeypatch.setattr(process, "environment", lambda extra: started.append(extra) or make(extra))
    layouts = {
        shop.root / "shop": shop.root / ".git",
        shop.root / ".git/refs": shop.root / ".git",
        shop.root / "linked": shop.root / ".git/worktrees/linked",
        bare.root: bare.root,
        project.root / "main": project.root / ".bare/worktrees/main",
    }
    for cwd, git_dir in layouts.items():
        assert Repo(str(cwd)).git_dir == str(git_dir)
    monkeypatch.setenv("GIT_DIR", str(bare.root))
    assert Repo(str(shop.root)).git_dir == str(bare.root)
    assert len(started) == len(layouts) + 1
