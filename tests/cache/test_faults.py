"""After any fault, the next answer is right."""

import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys

import pytest
from support.jobs import fragile, process_id
from support.repos import CART, PATIENCE, SHOP, caller, eventually
from support.systems import forking, signals
from support.views import callers, contents, files, many, opened, parsed, skipped, state

from graft.extract import facts
from graft.model.errors import DamagedCache, GraftError
from graft.process import pool
from graft.share.upkeep import refresh_now

STORE = ".git/graft/cache.sqlite"


def with_mounts(repo, script):
    """Run a script in a mount namespace of its own."""
    command = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    if not shutil.which("unshare") or repo.run(*command, "mount --bind . .").returncode:
        pytest.skip("it needs Linux's mount namespaces")
    return repo.run(*command, script)


READ_ONLY = "mount --bind .git .git; mount -o remount,bind,ro .git; "
PARSED = (
    f'{sys.executable} -c \'from graft.index.context import Context as C; c = C("."); '
    'print(c.view.having("u:tax_rate"), c.index.loader.parsed)\''
)


@pytest.mark.parametrize("log", ["closed", "open"])
def test_a_read_only_cache_is_used_and_answers_stay_fresh(shop, log):
    with opened(shop) as other:
        assert other.view
        if log == "closed":
            other.index.close()
        shop.write({"shop/quote.py": caller("quote")})
        done = with_mounts(shop, f"{READ_ONLY}{PARSED}; graft build")
    assert done.stdout == "['shop/cart.py', 'shop/quote.py'] 1\n"
    assert done.returncode == 2 and "read-only" in done.stderr


@pytest.mark.parametrize("cache", [{}, {STORE: "junk" * 2000}])
def test_a_read_only_cache_that_is_missing_or_damaged(shop, cache):
    shop.write(cache)
    assert "shop/cart.py:5" in with_mounts(shop, READ_ONLY + "graft callers tax_rate").stdout


@pytest.mark.parametrize("size", ["4k", "140k"])
def test_a_full_disk(shop, size):
    shop.commit(many(300))
    (shop.root / ".git/graft").mkdir()
    ask = "graft callers cart_total"
    done = with_mounts(
        shop,
        f"mount -t tmpfs -o size={size} none .git/graft; {ask}; graft build || echo refused; "
        f"mount -o remount,size=20m .git/graft; graft build; graft check; {ask}",
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("shop/checkout.py:5") == 2 and "refused" in done.stdout


def test_a_query_does_not_wait_for_a_writer(shop):
    parsed(shop)
    shop.write({"shop/quote.py": caller("quote")})
    writer = sqlite3.connect(shop.root / STORE, isolation_level=None)
    writer.execute("BEGIN IMMEDIATE")
    with opened(shop) as context:
        busy = contents(context.view)
        assert context.index.loader.parsed == 1 and context.index.store.obstacle.busy
        writer.close()
        assert contents(context.index.work_tree()) == busy
    assert shop.ask("check")["fresh"]


def test_eight_first_queries_at_once_all_answer(shop):
    shop.commit(many(100))
    start = {"cwd": shop.root, "env": shop.env, "stdout": subprocess.PIPE, "text": True}
    runs = [subprocess.Popen(["graft", "callers", "cart_total"], **start) for _ in range(8)]
    assert all("shop/checkout.py:5" in run.communicate(timeout=PATIENCE)[0] for run in runs)
    assert shop.ask("status")["cache"]["blobs"] == len(SHOP) + 100


def healed(repo):
    """The state, through the same single retry that every command has."""
    with opened(repo) as context:
        try:
            return contents(context.view)
        except DamagedCache as error:
            context.index.discard(error)
    return state(repo)


def test_damage_anywhere_is_noticed_or_harmless(shop):
    before = state(shop.commit(many(15)))
    shop.write({".git/graft/ledger/kept": "paid for"})
    sound = (shop.root / STORE).read_bytes()
    chance = random.Random(0)
    for trial, at in enumerate(range(0, len(sound), 2048)):
        noise = chance.randbytes(chance.choice([1, 40, 2048]))
        at += chance.randrange(2049 - len(noise))
        rest = b"" if trial % 9 == 8 else sound[at + len(noise) :]
        shop.write({STORE: sound[:at] + noise + rest})
        assert healed(shop) == before, at
    assert (shop.root / ".git/graft/ledger/kept").read_text() == "paid for"


@pytest.mark.parametrize("table", ["sections", "blocks", "blobs", "meta"])
def test_lost_rows_are_not_taken_for_absent_facts(shop, table):
    parsed(shop)
    with sqlite3.connect(shop.root / STORE) as database:
        database.execute(f"DELETE FROM {table}")
    database.close()
    assert callers(shop) == {CART}
    assert shop.ask("ask", text="sales tax rate")["hits"][0]["name"] == "tax_rate"
    assert healed(shop)["index"]["d:tax_rate"] == [("shop/tax.py", 1)]


def test_a_newer_store_is_left_as_it_is(shop):
    parsed(shop)
    database = sqlite3.connect(shop.root / STORE)
    database.execute("PRAGMA user_version = 2")
    database.close()
    before = (shop.root / STORE).read_bytes()
    assert callers(shop) == {CART}
    assert "newer graft" in shop.ask("status")["cache"]["obstacle"]
    for command in ("build", "gc"):
        with pytest.raises(GraftError, match="newer graft"):
            shop.ask(command)
    assert (shop.root / STORE).read_bytes() == before


STOPPED_BUILD = """
import os, sys
from graft.cli import run
from graft.index.load import facts

facts._BATCH_BYTES, flush = 10_000, facts.Batches.flush

def flush_then_stop(batches):
    flush(batches)
    facts.Batches.flush = flush
    {stop}

facts.Batches.flush = flush_then_stop
sys.exit(run(["build"]))
"""


@pytest.mark.parametrize(
    ("stop", "status"),
    [("os.kill(os.getpid(), 9)", -9), ("os.killpg(0, 2)", 130)],
    ids=["kill", "interrupt"],
)
@signals
def test_a_stopped_build_resumes_and_leaves_nothing_behind(shop, stop, status):
    shop.commit(many(200))
    script = [sys.executable, "-c", STOPPED_BUILD.format(stop=stop)]
    # The workers share its stderr, which therefore ends only when the last of them has.
    done = subprocess.run(
        script,
        cwd=shop.root,
        env=shop.env,
        capture_output=True,
        start_new_session=True,
        timeout=PATIENCE,
    )
    assert (done.returncode, done.stderr) == (status, b"")
    assert not list(shop.root.glob(".git/**/*.lock"))
    assert 0 < parsed(shop) < len(SHOP) + 200
    assert len(callers(shop, limit=500)) == 201


KILLED_AT_STATEMENT = """
import os, sys
from graft.index.context import Context
from graft.store.database import Database

rows = Database.rows
for fatal in sys.stdin:
    if os.fork() == 0:
        left = int(fatal)
        def counted(*arguments):
            global left
            left -= 1
            return rows(*arguments) if left else os.kill(os.getpid(), 9)
        Database.rows = counted
        Context(".").view
        os._exit(0)
    print(os.wait()[1], flush=True)
"""


@forking
def test_a_kill_before_any_statement_leaves_a_sound_store(shop):
    before = state(shop)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    script = [
        sys.executable,
        "-c",
        "import graft.languages.python.walk, graft.extract.facts\n" + KILLED_AT_STATEMENT,
    ]
    with subprocess.Popen(script, cwd=shop.root, env=shop.env, **pipes) as killer:
        for statement in range(1, 1000, 5):
            shutil.rmtree(shop.root / ".git/graft")
            print(statement, file=killer.stdin, flush=True)
            survived = killer.stdout.readline() == "0\n"
            assert state(shop) == before, statement
            if survived:
                break
    assert survived and statement > 30


@forking
def test_a_crash_or_a_hang_costs_one_job(monkeypatch):
    monkeypatch.setattr(pool, "HANG_SECONDS", 1.0)
    monkeypatch.setattr(pool.Worker, "_spawn", pool.Worker._fork)
    jobs = dict(enumerate([b"ok", b"crash", *[b"fine"] * 60, b"hang", b"x" * 3_000_000]))
    results = dict(pool.run(fragile, jobs.items(), 2))
    assert results == {
        n: None if data in (b"crash", b"hang") else len(data) for n, data in jobs.items()
    }


def test_workers_are_replaced_before_they_grow(monkeypatch):
    jobs = ((n, bytes(1 << 20)) for n in range(60))
    assert len({pid for _, pid in pool.run(process_id, jobs, 1)}) == 3


@forking
def test_a_grammar_that_crashes_costs_one_file(shop, monkeypatch):
    extract, here = facts.extract, os.getpid()

    def crashing(dialect, data):
        if b"fatal" in data and os.getpid() != here:
            os.kill(os.getpid(), signal.SIGKILL)
        return extract(dialect, data)

    monkeypatch.setattr(facts, "extract", crashing)
    monkeypatch.setattr(pool.Worker, "_spawn", pool.Worker._fork)
    # What a process leaves when it dies while parsing by itself.
    shop.write({"bad.py": "fatal = 1\n", ".git/graft/parsing": ""})
    assert "crashed" in skipped(shop)["bad.py"]
    assert callers(shop) == {CART} and not (shop.root / ".git/graft/parsing").exists()


def test_spawned_workers_give_what_forked_ones_do(shop, monkeypatch):
    shop.commit(
        {**many(30), "graft/__init__.py": "raise SystemExit('imported from the repository')"}
    )
    forked = state(shop)
    monkeypatch.chdir(shop.root)
    monkeypatch.setattr(pool.Worker, "_fork", pool.Worker._spawn)
    assert parsed(shop, no_reuse=True) > 30 and state(shop) == forked


def test_gits_index_is_neither_locked_nor_written(shop):
    shop.write({**SHOP, ".git/index.lock": "someone else's"})
    before = (shop.root / ".git/index").stat().st_mtime_ns
    assert parsed(shop) == len(SHOP) and callers(shop, rev="HEAD") == {CART}
    assert (shop.root / ".git/index").stat().st_mtime_ns == before
    assert (shop.root / ".git/index.lock").read_text() == "someone else's"


def test_a_refresh_whose_repository_has_gone_creates_nothing(shop):
    with opened(shop) as context:
        repo = context.repo
    shop.remove()
    refresh_now(repo)
    assert not shop.root.exists()


@pytest.mark.parametrize("has_setsid", [True, False])
def test_a_detached_refresh_brings_the_view_up_to_date(shop, monkeypatch, has_setsid):
    from graft.index.load.refresh import refresh_later

    def spawn_as_in_conda(*args, **options):
        raise NotImplementedError("posix_spawn: setsid unavailable on this platform")

    if not has_setsid:
        monkeypatch.setattr(os, "posix_spawn", spawn_as_in_conda, raising=False)
    files(shop)
    shop.write({"shop/quote.py": caller("quote")})
    with opened(shop) as context:
        refresh_later(context.repo)
    assert eventually(lambda: shop.ask("check")["fresh"], 60)
