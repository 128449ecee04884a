"""The cache keeps what something needs, and does not grow without bound."""

import shutil
import sqlite3

from support.repos import CART, SHOP, caller, eventually
from support.views import callers, files, many, opened, parsed, state


def blobs(repo):
    return repo.ask("status")["cache"]["blobs"]


def test_superseded_edits_are_evicted(shop):
    shop.git("worktree", "add", "-q", "../other")
    other = shop.at("../other")
    other.write({"shop/quote.py": caller("f0")})
    files(other)
    for n in range(70):
        shop.write({"shop/quote.py": caller(f"f{n}")})
        files(shop)
    assert blobs(shop) < len(SHOP) + 50
    shop.write({"shop/quote.py": caller("f68")})
    assert parsed(shop) == parsed(other) == 0
    assert callers(other) == {CART, "shop/quote.py:f0"}


def test_gc_keeps_what_refs_worktrees_and_recent_use_need(shop):
    for branch, added in (("kept", {"shop/kept.py": caller("kept")}), ("gone", many(100))):
        shop.git("switch", "-qc", branch, "main")
        parsed(shop.commit(added))
    shop.git("switch", "-q", "main")
    shop.git("branch", "-D", "gone")
    for name in ("live", "deleted"):
        shop.git("worktree", "add", "-q", "--detach", f"../{name}")
        worktree = shop.at(f"../{name}")
        worktree.write({"shop/draft.py": caller(name)})
        files(worktree)
    shutil.rmtree(worktree.root)
    before = state(shop)
    assert shop.ask("gc")["dropped"] == 0
    result = shop.ask("gc", keep_days=0)
    assert (result["dropped"], result["kept"]) == (101, len(SHOP) + 2)
    assert result["bytes_after"] < result["bytes_before"]
    assert state(shop) == before
    assert parsed(shop, rev="kept") == parsed(shop.at("../live")) == 0


def test_a_long_lived_reader_survives_a_collection(shop):
    shop.write({"shop/quote.py": caller("quote")})
    with opened(shop) as context:
        view = context.view
        shop.write({"shop/quote.py": caller("offer")})
        files(shop)
        assert shop.ask("gc", keep_days=0)["dropped"] == 1
        assert [symbol.name for symbol in view.outline("shop/quote.py")] == ["quote"]
        shop.write({"shop/quote.py": caller("quote")})
        assert context.index.work_tree().having("d:quote") == ["shop/quote.py"]


def test_it_runs_by_itself_when_it_is_due(shop):
    files(shop.write({"shop/quote.py": caller("quote")}) or shop)
    (shop.root / "shop/quote.py").unlink()
    files(shop)
    database = sqlite3.connect(shop.root / ".git/graft/cache.sqlite", isolation_level=None)
    database.executescript(
        "UPDATE blobs SET used = 0; UPDATE meta SET value = 0 WHERE key = 'collected'"
    )
    database.close()
    shop.write({"shop/mail.py": SHOP["shop/mail.py"]})
    files(shop)
    assert eventually(lambda: blobs(shop) == len(SHOP), 60)


def test_any_number_of_days_can_be_kept(shop):
    shop.ask("build")
    assert shop.ask("gc", keep_days=10**20)["dropped"] == 0
