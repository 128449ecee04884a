"""Odd repositories and odd files give the same answers as plain ones."""

import os
import sys

import pytest
from support.repos import CART, SHOP, TAX, caller
from support.systems import IS_WINDOWS, git_hooks, not_installed, odd_names
from support.views import callers, files, many, opened, parsed, skipped, state

from graft.model.errors import GraftError

QUOTE = "shop/quote.py:quote"


def test_sha256(folder):
    folder.create({**SHOP, **many(310)}, "--object-format=sha256")
    folder.git("rm", "-qr", "shop")
    assert len(callers(folder, rev="HEAD", limit=500)) == 311
    folder.git("reset", "-q", "--hard")
    assert parsed(folder) == 0


def test_a_large_revision_is_read_without_a_checkout(shop):
    bare = shop.commit(many(310)).clone("../bare.git", "--bare")
    assert len(callers(bare, rev="main", limit=500)) == 311
    with pytest.raises(GraftError, match="--rev HEAD"):
        callers(bare)
    assert bare.ask("build")["files"] == bare.ask("status")["cache"]["blobs"] == len(SHOP) + 310


def test_reftable(folder, monkeypatch):
    if newer := os.environ.get("TEST_NEWER_GIT"):
        folder.env["PATH"] = newer + os.pathsep + folder.env["PATH"]
        monkeypatch.setenv("PATH", folder.env["PATH"])
    if folder.run("git", "init", "-q", "--ref-format=reftable").returncode:
        pytest.skip(not_installed("git 2.45", "put it on PATH, or its folder in TEST_NEWER_GIT"))
    folder.commit({**SHOP, **many(310)}).git("worktree", "add", "-q", "../linked")
    linked = folder.at("../linked").commit({"shop/quote.py": caller("quote")})
    linked.git("rm", "-qr", "shop")
    assert len(callers(linked, rev="HEAD", limit=500)) == 312


def test_no_commit_yet(folder):
    folder.git("init", "-q")
    assert files(folder) == []
    folder.write(SHOP)
    assert callers(folder) == {CART}
    assert folder.ask("gc", keep_days=0)["kept"] == len(SHOP)


def test_a_shallow_detached_clone_with_a_split_index(shop):
    clone = shop.commit({"shop/quote.py": caller("quote")}).clone("../clone", "--depth=1")
    clone.git("switch", "-q", "--detach")
    clone.git("update-index", "--split-index")
    assert state(clone) == state(shop)


@pytest.mark.parametrize("operation", ["merge", "rebase"])
def test_in_the_middle_of_a_conflict(shop, operation):
    shop.git("switch", "-qc", "topic")
    shop.commit({"shop/tax.py": TAX.replace("0.2", "0.3"), "shop/quote.py": caller("quote")})
    shop.git("switch", "-q", "main")
    shop.commit({"shop/tax.py": TAX.replace("0.2", "0.4")})
    assert shop.run("git", operation, "topic").returncode
    assert callers(shop) == {CART, QUOTE}
    with opened(shop) as context:
        assert b"<<<<<<<" in context.view.source("shop/tax.py")
        assert b"<<<<<<<" not in context.index.staged().source("shop/tax.py")


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_answers_for_the_whole_tree(shop, index):
    whole = state(shop)
    clone = shop.clone("../clone")
    clone.git("sparse-checkout", "set", index, "tests")
    assert not (clone.root / "shop").exists()
    assert state(clone) == whole
    (clone.root / "tests/test_mail.py").unlink()
    assert "tests/test_mail.py" not in files(clone)
    clone.git("sparse-checkout", "add", "shop")
    clone.write({"shop/tax.py": "def levy(): ..."})
    assert state(clone)["index"]["d:levy"] == [("shop/tax.py", 1)]


def missing(repo):
    return repo.git("rev-list", "--objects", "--all", "--missing=print").count("?")


def test_a_partial_clone_fetches_a_revision_in_one_request(shop):
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.commit(many(5)).git("rm", "-q", *many(5))
    clone = shop.commit().clone("../clone", "--filter=blob:none")
    packs = len(list(clone.root.glob(".git/objects/pack/*.pack")))
    assert len(callers(clone, rev="HEAD~")) == 6
    assert len(list(clone.root.glob(".git/objects/pack/*.pack"))) == packs + 1


def test_a_partial_clone_that_is_offline_says_what_it_lacks(shop):
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.commit({"shop/quote.py": caller("quote")}).git("rm", "-q", "shop/quote.py")
    clone = shop.commit().clone("../clone", "--filter=blob:none")
    away = shop.root.rename(shop.root.parent / "away")
    assert "partial clone" in state(clone, rev="HEAD~")["skipped"]["shop/quote.py"]
    away.rename(shop.root)
    assert callers(clone, rev="HEAD~") == {CART, QUOTE}


def test_a_sparse_partial_clone_downloads_nothing(shop):
    shop.git("config", "uploadpack.allowFilter", "true")
    clone = shop.clone("../clone", "--filter=blob:none", "--sparse")
    clone.git("sparse-checkout", "set", "shop")
    before = missing(clone)
    assert callers(clone) == callers(clone, rev="HEAD") == {CART}
    assert set(skipped(clone)) == {"tests/test_cart.py", "tests/test_mail.py"}
    assert missing(clone) == before == 2
    clone.git("sparse-checkout", "disable")
    assert skipped(clone) == {}


def test_a_sparse_partial_clone_fetches_no_manifest_either(shop):
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.commit({"far/package.json": '{"name": "far"}', "far/.gitattributes": "* text\n"})
    clone = shop.clone("../clone", "--filter=blob:none", "--sparse")
    clone.git("sparse-checkout", "set", "shop", "tests")
    assert state(clone)["manifests"] == state(clone, rev="HEAD")["manifests"] == {}
    assert missing(clone) == 2


def test_crlf_checkouts_share_their_blobs(shop):
    before = state(shop)
    shop.git("config", "core.autocrlf", "true")
    shop.git("worktree", "add", "-q", "../windows")
    windows = shop.at("../windows")
    assert b"\r\n" in windows.files()["shop/tax.py"]
    assert parsed(windows) == 0 and state(windows) == before
    windows.write({"shop/tax.py": (TAX + "x = 1\n").replace("\n", "\r\n")})
    files(windows)
    windows.commit()
    assert state(windows) == state(windows, rev="HEAD")


@git_hooks
def test_under_a_filter_the_plain_text_is_another_blob(shop):
    for step in ("clean", "smudge"):
        shop.git("config", f"filter.rot.{step}", "tr a-zA-Z n-za-mN-ZA-M")
    shop.commit({".gitattributes": "quote.py filter=rot\n", "shop/quote.py": caller("quote")})
    assert callers(shop) == {CART, QUOTE}
    assert callers(shop, rev="HEAD") == {CART}


def test_files_as_editors_save_them(shop):
    # macOS and Windows forbid such names.
    odd_name = "shop/caf\udce9.py" if sys.platform == "linux" else "shop/cafe.py"
    wild_name = "shop/-new[line].py" if IS_WINDOWS else "shop/-new\nline\t*.py"
    shop.commit({
        "shop/bom.py": caller("bom").encode("utf-8-sig"),
        "shop/wide.py": caller("wide").encode("utf-16"),
        "shop/latin.py": ("# caf\xe9\n" + caller("latin")).encode("latin-1"),
        "shop/mac.py": caller("mac").replace("\n", "\r"),
        "shop/prix é.py": caller("prix"),
        wild_name: caller("odd"),
        "shop/half.py": caller("half") + "\n\ndef unfinished(:\n",
        odd_name: caller("undecodable"),
    })  # fmt: skip
    expected = {"cart_total", "bom", "wide", "latin", "mac", "prix", "odd", "half", "undecodable"}
    assert {name.rpartition(":")[2] for name in callers(shop)} == expected
    assert state(shop.clone("../bare.git", "--bare"), rev="HEAD") == state(shop)
    assert shop.ask("status")["syntax_errors"] == ["shop/half.py"]
    assert "undecodable" in shop.ok("graft", "callers", "tax_rate")


def test_a_script_is_source_by_its_first_line(shop):
    script = "#!/usr/bin/env python3\ndef main(): ...\n"
    shop.commit({"bin/tool": script, "Makefile": "all:\n", "bin/other": "#!/usr/bin/perl\n"})
    assert [path for path in files(shop) if path not in SHOP] == ["bin/tool"]
    assert state(shop) == state(shop, rev="HEAD")
    shop.write({"bin/tool": "def main(): ...\n", "Makefile": script})
    assert [path for path in files(shop) if path not in SHOP] == ["Makefile"]


def test_what_is_skipped_is_said_and_remembered(shop):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"
    deep = "x = " + "[" * 20_000 + "]" * 20_000
    shop.commit(
        {"huge.py": "x = 1\n" * 2_000_000, "lfs.py": pointer, "bin.py": b"\0\1", "deep.py": deep}
    )
    reasons = skipped(shop)
    words = {"huge.py": "10 MB", "lfs.py": "LFS", "bin.py": "binary", "deep.py": "nested"}
    assert reasons.keys() == words.keys()
    assert all(word in reasons[path] for path, word in words.items())
    assert parsed(shop) == 0 and callers(shop) == {CART}
    assert {row["path"] for row in shop.ask("status")["skipped"]} == words.keys()
    with opened(shop) as context:
        assert context.index.revision("HEAD").fingerprint == context.view.fingerprint


@pytest.mark.skipif(IS_WINDOWS, reason="Windows has no named pipes among its files")
def test_links_and_pipes_are_never_read(shop):
    shop.write({"../outside/tax.py": "def hidden_key(): ...\n", "lib/tax.py": "x = 1\n"})
    (shop.root / "link.py").symlink_to("../outside/tax.py")
    assert skipped(shop.commit()) == {"link.py": "is a symbolic link"}
    assert state(shop, rev="HEAD")["skipped"] == {"link.py": "is a symbolic link"}
    (shop.root / "lib").rename(shop.root.parent / "lib")
    (shop.root / "lib").symlink_to("../outside")
    (shop.root / "shop/mail.py").unlink()
    os.mkfifo(shop.root / "shop/mail.py")
    with opened(shop) as context:
        view = context.view
        assert view.having("d:hidden_key") == [] and "shop/mail.py" not in view.files
        for path in ("link.py", "lib/tax.py", "../outside/tax.py", ".git/config", "shop/mail.py"):
            assert view.read(path) is None


@odd_names
def test_control_characters_never_reach_the_terminal(shop):
    shop.write(
        {"shop/q\x1b[2J.py": caller("quote").replace("'FR')", "'\x1b]0;x\x07')"), "\x1b.py": b"\0"}
    )
    for line in (["callers", "tax_rate"], ["status"]):
        shown = shop.ok("graft", *line)
        assert "\\x1b" in shown and "\x1b" not in shown


def test_an_ownership_refusal_is_relayed(shop):
    shop.env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    assert "safe.directory" in shop.refuses("callers", "tax_rate")
    assert "safe.directory" in shop.at("..").refuses("callers", "tax_rate")
    assert not (shop.root / ".git/graft").exists()
