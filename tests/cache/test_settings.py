"""What a team or a person can say about which files are read."""

from pathlib import Path

import pytest
from support.repos import SHOP
from support.views import files, opened, parsed

from graft.index.scan.globs import Globs
from graft.model.errors import GraftError

PATHS = ["a.py", "b/a.py", "b/c/a.py", "b/c/d.ts", "c/b/e.py", "bb/f.py", "b/c.py", "x/c"]
PATTERNS = ["a.py", "/a.py", "b", "b/", "/b/", "b/*.py", "b/**", "**/c", "c/", "b/**/a.py", "*.ts"]


@pytest.mark.parametrize("pattern", [*PATTERNS, "b?", "[ab].py", "*", "*/c", "**/b/*"])
def test_patterns_mean_what_they_do_to_git(folder, pattern):
    folder.git("init", "-q")
    folder.write(dict.fromkeys(PATHS, ""))
    by_git = folder.git("ls-files", "-o", "-i", "-x", pattern).split()
    assert sorted(filter(Globs([pattern]).match, PATHS)) == by_git


def test_settings_come_from_the_revision_that_is_asked_about(shop):
    shop.commit({".graft.toml": 'include = ["shop"]\nexclude = ["mail.py", "c*.py"]\n'})
    assert files(shop) == ["shop/__init__.py", "shop/tax.py"]
    assert files(shop, rev="HEAD~") == sorted(SHOP)
    (shop.root / ".graft.toml").unlink()
    assert files(shop) == sorted(SHOP)
    assert files(shop, rev="HEAD") == ["shop/__init__.py", "shop/tax.py"]


def test_other_endings_can_be_given_a_language(shop):
    shop.write({".graft.toml": '[languages]\n".bzl" = "python"\n'})
    files(shop)
    shop.write({"rules.bzl": "def rule(): ...\n"})
    with opened(shop) as context:
        assert context.view.having("d:rule") == ["rules.bzl"]


def test_extensions_are_remembered_until_undone(shop):
    shop.write({"stub.pyi": "x: int\n"})
    assert shop.ask("build", extensions=["pyi"])["files"] == 1
    assert files(shop) == ["stub.pyi"]
    assert shop.json("build", "--extensions", ".py", ".pyi")["files"] == len(SHOP) + 1
    assert "graft -C shop build" in shop.refuses("build", "shop")
    assert shop.ask("build", extensions=["all"])["files"] == len(SHOP) + 1
    with pytest.raises(GraftError, match=r"no \.cobol files"):
        shop.ask("build", extensions=[".py,.cobol"])


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("exclude = [", "not valid TOML"),
        ('exclude = "tests"', "exclude"),
        ('exclude = ["!keep"]', "cannot be empty or start with !"),
        ('submodules = "yes"', "submodules"),
        ('version = "1"', "whole number without quotes"),
        ("version = true", "whole number without quotes"),
        ("version = 2\ninclude = {a = 1}", "has version 2"),
        ('[languages]\n".x" = "cobol"', "cobol"),
    ],
)
def test_bad_settings_are_explained(shop, text, complaint):
    shop.commit({".graft.toml": text})
    with pytest.raises(GraftError, match=complaint):
        files(shop)
    warnings = []
    assert files(shop, rev="HEAD", warn=warnings.append) == sorted(SHOP)
    assert complaint in warnings[0]


def test_a_cloned_file_sets_nothing_but_which_files_are_read(shop):
    shop.write({".graft.toml": '\ufeffendpoint = "http://localhost:1"\r\nexclude = ["tests"]\r\n'})
    with opened(shop) as context:
        assert "endpoint" not in context.view.table.settings
        assert context.view.under("tests") == []
    assert "'endpoint' is ignored" in shop.ask("status")["notes"][0]


def test_a_language_mark_that_is_only_for_statistics_is_ignored(shop):
    files = dict.fromkeys(["a.js", "a.css", "a.md", "templates/a.html", "a.c", "a.jav"], "\n")
    marks = "a.* linguist-language=Java\n*.c linguist-language=C++\n"
    with opened(shop.commit({**files, ".gitattributes": marks})) as context:
        view = context.view
        assert {path: view.dialect(path) for path in files if path in view.files} == {
            "a.js": "javascript",
            "templates/a.html": "html",
            "a.c": "cpp",
            "a.jav": "java",
        }


def test_linguist_marks(shop):
    marks = (
        "shop/mail.py linguist-generated\nlib/** linguist-vendored=true\n"
        "vendor/** -linguist-vendored\n*.sage linguist-language=Python\n"
    )
    shop.commit({"lib/a.py": "", "vendor/b.py": "", "c.sage": "def c(): ...\n"})
    parsed(shop)
    shop.commit({".gitattributes": marks})
    paths = ["shop/mail.py", "lib/a.py", "vendor/b.py"]
    with opened(shop) as context:
        for view in (context.view, context.index.revision("HEAD"), context.index.staged()):
            assert list(map(view.role, paths)) == ["generated", "vendored", "production"]
            assert view.having("d:c") == ["c.sage"]
        earlier = context.index.revision("HEAD~")
        assert list(map(earlier.role, paths)) == ["production", "production", "vendored"]


def test_templates_that_are_marked_for_a_forges_statistics_stay_the_projects_own(shop):
    paths = ["templates/a.html", "templates/vendor/b.html", "templates/c.js", "theme/d.html"]
    shop.commit({**dict.fromkeys(paths, ""), ".gitattributes": "* linguist-vendored\n"})
    with opened(shop) as context:
        assert list(map(context.view.role, paths)) == ["production", *["vendored"] * 3]


def test_version_1_of_the_settings(folder):
    read = ["src/a.js", "src/a.py", "tools/a.bzl"]
    unread = ["a.py", "src/a.go", "src/a.min.js", "src/fixtures/a.py"]
    settings = Path(__file__).with_name("settings-v1.toml").read_text()
    repo = folder.create({".graft.toml": settings} | dict.fromkeys(read + unread, "a = 1\n"))
    with opened(repo) as context:
        assert list(context.view.files) == read
        assert context.view.language("tools/a.bzl") == "python"
        assert context.view.table.settings["submodules"]
    assert repo.ask("status")["notes"] == []
