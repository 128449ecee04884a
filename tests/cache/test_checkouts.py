"""Encodings, links, nested worktrees, and git settings that come late."""

import os
import time
import unicodedata
from importlib.metadata import version

import pytest
from support.repos import CART, caller, names
from support.systems import IS_WINE
from support.views import callers, opened, skipped

from graft.index.files.table import facts_version
from graft.model.text import DETECTOR_VERSION, normalise

BOARD = "int rows(void) { return 3; }\n\nint draw(void)\n{\n    // 時刻表\n    return rows();\n}\n"


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp949", 'def greet():\n    return "안녕하세요"\n'),
        ("cp1252", 'offer = "“Two for €5” – today"\n'),
        ("cp1252", "def größe(): ...\n"),
        ("cp1251", "# Привет, это комментарий\n"),
        ("utf-16", "x = 'é'\n"),
        ("utf-8-sig", "x = 'é'\n"),
    ],
)
def test_text_is_decoded(encoding, text):
    assert normalise(text.encode(encoding)).decode() == text


def test_the_version_of_the_facts_names_the_installed_detector():
    assert version("chardet") == DETECTOR_VERSION
    assert DETECTOR_VERSION in facts_version("python")


@pytest.mark.skipif(IS_WINE, reason="the git that is built for wine has no iconv")
def test_git_applies_the_working_tree_encoding(folder):
    """In Shift JIS the second byte of 表 is a backslash, which would continue the comment."""
    attributes = "*.c working-tree-encoding=SHIFT-JIS\n*.cfg working-tree-encoding=UTF-16LE\n"
    repo = folder.create({
        ".gitattributes": attributes,
        "board.c": BOARD.encode("shift_jis"),
        "a.cfg": "run = rows\n".encode("utf-16-le"),
    })  # fmt: skip
    objects = repo.git("count-objects")
    assert callers(repo, "rows") == {"board.c:draw"}
    assert names(repo.ask("callers", symbol="rows")["mentions"]) == {"a.cfg:a.cfg"}
    with opened(repo) as context:
        assert context.view.fingerprint == context.index.revision("HEAD").fingerprint
    repo.write({"board.c": BOARD.replace("draw", "show").encode("shift_jis")})
    assert callers(repo, "rows") == {"board.c:show"}
    assert "時刻表" in repo.text("symbol", symbol="show")
    assert repo.ask("grep", pattern="時刻表")["total"] == 1
    assert repo.git("count-objects") == objects


@pytest.mark.parametrize(("stored", "typed"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_name_is_found_however_its_accents_are_composed(folder, stored, typed):
    name, asked = (unicodedata.normalize(form, "regar_jardín") for form in (stored, typed))
    repo = folder.create({"campo.py": f"def {name}():\n    return 1\n"})
    assert names(repo.ask("symbol", symbol=asked)["symbols"]) == {f"campo.py:{name}"}
    assert f"campo.py:{name}" in names(repo.ask("ask", text=asked)["hits"])


@pytest.mark.parametrize("follow", [False, True])
def test_a_nested_worktree_of_the_same_repository_is_no_part_of_it(shop, follow):
    shop.git("worktree", "add", "-q", "-b", "errand", ".claude/worktrees/errand")
    shop.ask("build", follow_submodules=follow)
    assert callers(shop) == {CART} and not skipped(shop)


def test_a_linked_folder_is_named_if_it_leads_outside(shop):
    shop.write({"../common/units.py": "def grams(): ...\n"})
    shop.ask("build")
    os.symlink("../common", shop.root / "common.d")
    os.symlink("shop", shop.root / "alias")
    assert set(skipped(shop)) == {"alias", "common.d"}
    for found in (shop.ask("callers", symbol="tax_rate"), shop.ask("grep", pattern="grams")):
        assert [row["path"] for row in found["skipped"]] == ["common.d"]


def warm(repo):
    """Old enough for the signatures of its files to be trusted."""
    time.sleep(0.05)
    repo.ask("build")
    return repo


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("include.path", "~/local"),
        ("include.path", "local"),
        ("includeIf.gitdir:work/.path", "local"),
    ],
)
def test_an_included_settings_file_that_appears_is_noticed(shop, key, value):
    shop.git("config", "--global", key, value)
    shop.write({"shop/scratch.py": caller("scratch"), "../home/ignored": "scratch.py\n"})
    warm(shop).write({"../home/local": "[core]\nexcludesFile = ~/ignored\n"})
    assert callers(shop) == {CART}


def test_settings_that_depend_on_the_branch_follow_it(shop):
    shop.git("config", "--global", "includeIf.onbranch:quiet.path", "local")
    shop.git("branch", "quiet")
    shop.write({"shop/scratch.py": caller("scratch"), "../home/ignored": "scratch.py\n"})
    shop.write({"../home/local": "[core]\nexcludesFile = ~/ignored\n"})
    warm(shop).git("symbolic-ref", "HEAD", "refs/heads/quiet")
    assert callers(shop) == {CART}


def test_personal_attributes_that_appear_are_noticed(shop):
    shop.commit({"shop/job.task": caller("job")})
    warm(shop).write({"../home/.config/git/attributes": "*.task linguist-language=Python\n"})
    for rev in (None, "HEAD"):
        with opened(shop, rev=rev) as context:
            assert "shop/job.task" in context.view.files
