"""The causes of speed: which modules load, how many blobs are parsed, which git commands run."""

import os
import sys
import time

import pytest
from support.repos import QUESTION, TAX, caller
from support.systems import IS_WINDOWS, forking
from support.views import files, many, opened, parsed, state

from graft.git import repo as git_repo
from graft.index.files import disk
from graft.index.scan import full, listing
from graft.index.stat import parallel
from graft.index.stat.sweep import sweep as sweep_of
from graft.store.store import Store

HEAVY = {"typer", "rich", "pygit2", "dulwich", "pydantic", "httpx"}
SLOW = {"dataclasses", "inspect", "logging", "multiprocessing", "pathlib", "subprocess", "tempfile"}
if IS_WINDOWS:
    SLOW.remove("subprocess")  # It has no posix_spawn.


def settled(repo):
    for _ in range(2):
        time.sleep(0.03)
        parsed(repo)
    return repo


@pytest.fixture
def shop(shop):
    return settled(shop.commit({".gitignore": "__pycache__/\n", ".graft.toml": "exclude = []\n"}))


def imported(repo, *line):
    return {name.partition(".")[0] for name in loaded(repo, *line)}


def loaded(repo, *line):
    def modules(*arguments):
        done = repo.run(sys.executable, "-X", "importtime", *arguments)
        assert done.returncode == 0, done.stderr[-500:]
        return {row.rpartition("|")[2].strip() for row in done.stderr.splitlines()}

    return modules("-m", "graft", *line) - modules("-c", "import runpy")


@pytest.mark.parametrize("line", [("ask", QUESTION), ("callers", "tax_rate"), ("check",)])
def test_a_warm_query_imports_nothing_heavy(shop, line):
    modules = imported(shop, *line)
    assert "array" in modules
    assert not modules & (HEAVY | SLOW | {"tree_sitter", "hashlib", "json", "platform", "datetime"})


def test_nor_does_a_small_refresh(shop):
    shop.write({"shop/tax.py": TAX + "\n", "shop/quote.py": caller("quote")})
    modules = imported(shop, "ask", QUESTION)
    assert "tree_sitter" in modules
    assert not modules & (HEAVY | {"multiprocessing"})


def test_a_grammar_is_loaded_without_its_package(shop):
    shop.write({"a.php": "<?php function f() {}\n"})
    assert not loaded(shop, "ask", QUESTION) & {"tree_sitter_php", "importlib.resources"}


@pytest.mark.parametrize("line", [("ask", "--source", QUESTION), ("callers", "tax_rate")])
def test_a_warm_query_loads_no_framework_and_no_resolver(shop, line):
    shop.ask("build")
    heavy = ("graft.frameworks.", "graft.formats.", "graft.resolve.graph", "graft.change.")
    assert not [name for name in loaded(settled(shop), *line) if name.startswith(heavy)]


def test_an_edit_loads_only_the_frameworks_that_its_text_concerns(shop):
    shop.write({"shop/tax.py": TAX + "\nimport sqlalchemy\n"})
    modules = loaded(shop, "ask", QUESTION)
    assert "graft.frameworks.sqlalchemy.schema" in modules
    assert "graft.frameworks.django.schema" not in modules


@pytest.fixture
def work(shop, monkeypatch):
    """Opens a view, and gives the git commands, file reads and parses that this took."""

    def measure(repo=shop, **options):
        commands, reads = [], []
        run_git, read = git_repo.run_git, disk.read
        time.sleep(0.03)
        with monkeypatch.context() as patch:
            patch.setattr(
                git_repo,
                "run_git",
                lambda c, a, *r, **k: commands.append(a[0]) or run_git(c, a, *r, **k),
            )
            patch.setattr(disk, "read", lambda path: reads.append(path) or read(path))
            with opened(repo, **options) as context:
                assert context.view.files
                return commands, len(set(reads)), context.index.loader.parsed

    return measure


def test_a_warm_view_starts_one_git_process_and_reads_no_file(shop, work):
    written = (shop.root / ".git/graft/cache.sqlite").stat().st_mtime_ns
    assert work() == (["rev-parse"], 0, 0)
    assert (shop.root / ".git/graft/cache.sqlite").stat().st_mtime_ns == written


def test_a_warm_answer_needs_no_process_for_its_settings_and_sees_them_change(shop, monkeypatch):
    commands, run_git = [], git_repo.run_git
    monkeypatch.setattr(
        git_repo, "run_git", lambda c, a, *r, **k: commands.append(a[0]) or run_git(c, a, *r, **k)
    )

    def ledger_is_on():
        with opened(shop) as context:
            return context.view and context.repo.enabled("ledger", True)

    assert ledger_is_on() and commands == ["rev-parse"]
    shop.git("config", "graft.ledger", "off")
    assert not ledger_is_on()
    settled(shop)
    commands.clear()
    assert not ledger_is_on() and commands == ["rev-parse"]


def test_an_edit_costs_one_file_even_when_saved_by_renaming(shop, work):
    shop.write({"shop/tax.py": TAX + "\n"})
    assert work() == (["rev-parse"], 1, 1)
    shop.write({"shop/tax.py~": TAX + "\n\n"})
    (shop.root / "shop/tax.py~").replace(shop.root / "shop/tax.py")
    assert work() == (["rev-parse"], 1, 1)


def test_an_ignored_folder_or_a_rewritten_index_needs_no_listing(shop, work):
    shop.write({"shop/__pycache__/tax.pyc": ""})
    assert work() == (["rev-parse", "check-ignore"], 0, 0)
    shop.git("update-index", "--force-write-index")
    assert work() == (["rev-parse", "ls-files"], 0, 0)
    assert work() == (["rev-parse"], 0, 0)


def test_another_environment_lists_again_but_reads_nothing(shop, work, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_COUNT", "0")
    commands, reads, _ = work()
    assert "ls-files" in commands and reads == len([".graft.toml"])


def test_a_switch_reads_only_the_files_that_it_changed(shop, work):
    shop.git("switch", "-qc", "topic")
    settled(shop.commit({"shop/tax.py": TAX + "\n"})).git("switch", "-q", "main")
    commands, reads, parses = work()
    assert len(commands) <= 6 and parses == 0
    assert reads == len(["shop/tax.py", ".graft.toml"])


def test_text_files_share_the_listing_that_the_sources_needed(shop, monkeypatch):
    settled(shop.commit({"notes.txt": "tax"})).git("switch", "-qc", "topic")
    with opened(shop) as context:
        assert "notes.txt" in context.view.texts.files
    shop.commit({"shop/tax.py": TAX + "\n", "more/notes.txt": "rate"})
    listings, list_untracked = [], listing.list_untracked
    monkeypatch.setattr(
        listing, "list_untracked", lambda *a: listings.append(a) or list_untracked(*a)
    )
    with opened(shop) as context:
        assert "more/notes.txt" in context.view.texts.files
    assert len(listings) == 1


def test_a_new_work_tree_takes_its_blobs_from_another_and_still_sees_edits(shop, monkeypatch):
    settled(shop.commit(many(8)))
    shop.git("worktree", "add", "-q", "../other")
    other = shop.at("../other")
    other.write({"shop/tax.py": TAX + "\ndef added(): ...\n"})
    looked_up, find = [], Store.find
    monkeypatch.setattr(Store, "find", lambda s, keys: looked_up.extend(keys) or find(s, keys))
    monkeypatch.setattr(full, "_FILES_PER_PROCESS", 2)
    with opened(other) as context:
        assert context.view.outline("shop/tax.py")[-1].name == "added"
        assert list(context.view.table.dirty) == ["shop/tax.py"]
    assert len(set(looked_up)) == 1


def test_a_revision_near_a_known_one_is_not_listed(shop, work):
    shop.git("rm", "-q", "shop/mail.py")
    shop.commit({"shop/tax.py": TAX + "\n", "a/package.json": "{}", "a/b.py": "b = 1", "x.txt": ""})
    commands, _, parses = work(rev="HEAD")
    assert "diff-tree" in commands and "ls-tree" not in commands and parses == 2
    assert state(shop, rev="HEAD") == state(shop)


def test_segments_stay_few_however_many_batches_there_were(shop):
    for name, text in many(30).items():
        files(shop.write({name: text}) or shop)
    with opened(shop) as context:
        assert len(context.view.having("u:tax_rate")) == 31
        database = context.index.store.disk.database
        assert database.value("SELECT count(DISTINCT segment) FROM blocks") <= 8


@pytest.mark.parametrize("children_fail", [False, True])
@forking
def test_a_sweep_divided_among_processes_is_the_same(shop, monkeypatch, children_fail):
    paths = [*files(shop), "missing.py"]
    expected, here = sweep_of(str(shop.root), paths), os.getpid()
    monkeypatch.setattr(parallel, "worker_count", lambda: 3)
    monkeypatch.setattr(parallel, "can_fork", lambda: True)
    done_here = []

    def sweep(part):
        assert os.getpid() == here or not children_fail
        done_here.extend(part)
        return sweep_of(str(shop.root), part)

    assert parallel.fan_out(sweep, paths, 2) == expected
    assert (done_here == paths) == children_fail


def test_switches_are_recalled_only_while_their_files_are_unchanged(shop):
    def recalled():
        with opened(shop) as context:
            context.index.recall_switches()
            return vars(context.repo).get("switches")

    shop.git("config", "graft.hooks", "no")
    assert recalled() is None
    settled(shop)
    assert recalled()["graft.hooks"] is False
    shop.git("config", "graft.hooks", "yes")
    assert recalled() is None
