"""Paid text and notes cannot be made again, so no fault may lose them."""

import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.models import TOWN, deepen, package

from graft.model.errors import GraftError
from graft.summaries.pages import Pages
from graft.summaries.paid import Paid

STORE = ".git/graft-deep/texts.sqlite"
NOTE = "Ask the bank before changing this."
# As on a full disk, a write that would take a file past this size fails.
WITH_ROOM = (
    "import os, resource, sys; room = int(sys.argv[1]); "
    "resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)); os.execvp('graft', sys.argv[2:])"
)
KILLED_MIDWAY = f"""
import os, sqlite3
store = sqlite3.connect({STORE!r})
store.execute("PRAGMA cache_size = 1")
store.execute("UPDATE records SET data = zeroblob(50000)")
os.kill(os.getpid(), 9)
"""


@pytest.fixture
def town(folder, model):
    town = folder.create(TOWN)
    deepen(town)
    town.ask("concepts", name="bank/bank0.py", note=NOTE)
    model.take()
    return town


def kept(repo):
    return {p: p.read_bytes() for p in (repo.root / ".git/graft-deep").rglob("*") if p.is_file()}


def test_housekeeping_touches_none_of_it(town):
    before = kept(town)
    town.git("checkout", "-q", "--orphan", "empty")
    town.git("rm", "-rqf", ".")
    town.commit({"other.py": "x = 1\n"}).git("branch", "-qD", "main")
    assert "kept all model-written text" in town.text("gc", keep_days=0)
    town.write({".git/graft/cache.sqlite": "junk" * 2000})
    town.ask("doctor")
    town.ask("build", no_reuse=True)
    town.ask("savings", reset=True)
    town.ask("uninstall")
    assert kept(town) == before


def test_a_writer_that_was_killed_leaves_the_store_as_it_was(town):
    before = town.ask("concepts", name="bank/bank0.py")
    town.run(sys.executable, "-c", KILLED_MIDWAY)
    assert (town.root / f"{STORE}-journal").exists()
    assert town.ask("concepts", name="bank/bank0.py") == before


def test_a_full_disk_fails_a_note_and_keeps_the_page(town):
    before = kept(town)
    words = ("graft", "concepts", "bank/bank0.py", "--note", "more " * 20_000)
    pytest.importorskip("resource", reason="Windows cannot limit the size of a file")
    done = town.run(sys.executable, "-c", WITH_ROOM, 64_000, *words)
    assert done.returncode == 2 and "File too large" in done.stderr
    assert kept(town) == before


def test_a_full_disk_stops_the_spending_and_keeps_what_was_paid_for(town, model, monkeypatch):
    town.commit(package("farm", 60))
    connect = sqlite3.connect

    def without_room(path, **options):
        connection = connect(path, **options)
        if Path(path).match(STORE):
            connection.execute("PRAGMA max_page_count = 1")
        return connection

    with monkeypatch.context() as patch, pytest.raises(GraftError, match="disk's space"):
        patch.setattr(sqlite3, "connect", without_room)
        deepen(town, concurrency=1)
    asked = len(model.take())
    assert asked < 60
    assert deepen(town, dry_run=True)["planned"]["files"] == 60 - (asked - 1)
    assert NOTE in town.text("concepts", name="bank/bank0.py")


def test_a_busy_store_is_waited_for_and_never_taken_for_empty(town, model, monkeypatch):
    writer = sqlite3.connect(town.root / STORE, isolation_level=None, check_same_thread=False)
    having = Paid.having

    def contended(self, ids):
        monkeypatch.setattr(Paid, "having", having)
        writer.execute("BEGIN EXCLUSIVE")
        threading.Timer(0.5, writer.close).start()
        return having(self, ids)

    monkeypatch.setattr(Paid, "having", contended)
    assert deepen(town)["planned"]["requests"] == 0 and model.seen == []
    assert Paid.having is having


def test_a_damaged_store_is_not_shown_as_having_no_concepts(town):
    with sqlite3.connect(town.root / STORE) as store:
        store.execute("UPDATE records SET data = '{' WHERE kind = 'concept'")
    store.close()
    before = kept(town)
    with pytest.raises(GraftError, match="restore it"):
        town.ask("concepts")
    assert kept(town) == before


def test_notes_that_are_written_during_a_regeneration_all_stay(tmp_path):
    pages = Pages(str(tmp_path))

    def write(number):
        pages.append("tax", f"Note {number}.")
        pages.update("tax", f"Summary {number}.\n")

    pages.update("tax", "First.\n")
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(write, range(40)))
    assert set(pages.notes("tax").split("\n\n")) == {f"Note {n}." for n in range(40)}
    assert list(tmp_path.iterdir()) == [Path(pages.path("tax"))]


@pytest.mark.parametrize("loss", ["emptied", "deleted"])
def test_a_lost_store_is_not_paid_for_again_unasked(town, model, loss):
    store = town.root / ".git/graft-deep/texts.sqlite"
    store.write_bytes(b"") if loss == "emptied" else store.unlink()
    model.take()
    for _ in range(2):
        with pytest.raises(GraftError, match="restore it"):
            deepen(town)
    assert not model.take() and town.ask("ask", text="bank")["hits"]
    store.unlink(missing_ok=True)
    store.with_suffix(".count").unlink()
    assert deepen(town)["written"]["files"]
