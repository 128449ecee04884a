import contextlib
import json
import os
import shutil
import subprocess
import threading
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.repos import QUESTION, SHOP, TAX, caller, counting, eventually
from support.systems import open_terminal

from graft.api.execute import execute
from graft.git.repo import Repo
from graft.mcp.warm import Opener
from graft.model.errors import GraftError, NotFound
from graft.model.text import tokens
from graft.savings import ledger, totals


def answer(repo, command, **options):
    """The tokens of an answer that an agent got."""
    return tokens(execute(command, str(repo.root), options, face="mcp").text)


def counts(repo):
    result = repo.ask("savings")
    assert result["saved"] == result["baseline"] - result["returned"]
    return tuple(result[name] for name in ("answers", "misses", "returned", "baseline"))


def grep_and_read(repo, word):
    """The baseline by real git grep, for a repository with few matching files."""
    printed = repo.git("grep", "-n", word)
    files = repo.git("grep", "-l", word).split()
    return tokens(printed) + sum(tokens((repo.root / path).read_text()) for path in files)


def test_an_outline_is_set_against_the_file_as_it_was_then(shop):
    returned = answer(shop, "skeleton", file="shop/tax.py")
    shop.commit({"shop/tax.py": TAX + "# more\n" * 500})
    assert counts(shop) == counts(shop) == (1, 0, returned, tokens(TAX))


def test_a_file_that_git_never_saw_counts_by_its_size(shop):
    shop.write({"shop/new.py": caller("fresh").ljust(4000)})
    returned = answer(shop, "symbol", symbol="fresh")
    (shop.root / "shop/new.py").unlink()
    assert counts(shop) == (1, 0, returned, 1000)


def test_callers_are_set_against_grep_and_reading_at_that_commit(shop):
    returned, expected = answer(shop, "callers", symbol="tax_rate"), grep_and_read(shop, "tax_rate")
    shop.commit({"shop/later.py": caller("later")})
    assert counts(shop) == (1, 0, returned, expected)


@pytest.mark.parametrize(
    ("command", "options", "files"),
    [("callers", {"symbol": "tax_rate"}, 10), ("ask", {"text": "tax_rate"}, 8)],
)
def test_only_so_many_files_are_read(shop, command, options, files):
    shop.commit({f"shop/a{n}.py": (caller(f"f{n}") * 2).ljust(40_000, "\n") for n in range(20)})
    answer(shop, command, **options)
    assert counts(shop)[3] // 10_000 == files


def test_a_repeated_answer_earns_nothing_for_an_hour(shop, monkeypatch):
    returned = answer(shop, "symbol", symbol="tax_rate")
    counts(shop)
    returned += answer(shop, "symbol", symbol="round_price")
    assert counts(shop) == (2, 0, returned, tokens(TAX))
    later = time.time() + totals.SITTING_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    answer(shop, "symbol", symbol="tax_rate")
    assert counts(shop)[3] == 2 * tokens(TAX)


def test_misses_and_pushed_context_are_costs_and_the_loss_is_shown(shop):
    with pytest.raises(NotFound) as missing:
        answer(shop, "symbol", symbol="no_such_symbol")
    cost = tokens(str(missing.value)) + answer(shop, "ask", text="zebra quantum xylophone")
    cost += answer(shop, "callers", symbol="checkout")
    pushed = shop.hook("UserPromptSubmit", prompt=QUESTION)
    assert pushed and counts(shop) == (4, 3, cost + tokens(pushed), 0)
    assert f"An estimated {cost + tokens(pushed)} tokens lost" in shop.ok("graft", "savings")


def test_a_command_without_a_baseline_counts_neither_way(shop):
    returned = answer(shop, "map")
    shop.ask("map")
    shop.ok("graft", "export", "--format", "json")
    assert counts(shop) == (1, 0, returned, returned)


def test_a_run_s_saving_is_exact_and_priced(shop):
    shown = shop.ok("graft", "run", "--", *counting(100_000))
    full = tokens(shop.ok(*counting(100_000)))
    assert counts(shop) == (1, 0, tokens(shown), full)
    shop.git("config", "graft.price", "10")
    assert shop.ask("savings")["dollars"] == pytest.approx((full - tokens(shown)) / 1e5, abs=1e-4)
    assert shop.ask("savings", price=0)["dollars"] == 0
    for bad in ("cheap", "-1", "nan"):
        shop.git("config", "graft.price", bad)
        with pytest.raises(GraftError, match="per million"):
            shop.ask("savings")


def test_the_switch_and_the_reset(shop):
    answer(shop, "symbol", symbol="tax_rate")
    shop.git("config", "graft.ledger", "false")
    answer(shop, "symbol", symbol="checkout")
    assert counts(shop)[0] == 1
    assert shop.ask("savings", reset=True)["answers"] == 0
    assert os.listdir(shop.root / ".git/graft-ledger") == []


def on_a_terminal(repo, **env):
    ours, theirs = open_terminal()
    argv, said = ["graft", "callers", "tax_rate"], b""
    subprocess.run(
        argv, cwd=repo.root, env=repo.env | env, stdout=theirs, stderr=theirs, check=True
    )
    os.close(theirs)
    with contextlib.suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while chunk := terminal.read(4096):
            said += chunk
    return said.decode()


def test_only_a_person_hears_of_savings(shop):
    assert on_a_terminal(shop).count("graft savings") == 1
    piped = shop.run("graft", "callers", "tax_rate")
    call = {"name": "graft_trace_calls", "arguments": {"symbol": "tax_rate"}}
    over_mcp = json.dumps(shop.mcp(("tools/call", call)))
    for heard in (on_a_terminal(shop, CLAUDECODE="1"), piped.stdout + piped.stderr, over_mcp):
        assert "cart_total" in heard and "sav" not in heard and "token" not in heard
    assert {row["face"]: row["answers"] for row in shop.ask("savings")["by_face"]} == {
        "cli": 3,
        "mcp": 1,
    }


def test_answers_written_while_settling_are_each_counted_once(shop):
    repo = Repo(str(shop.root))
    writers = [
        threading.Thread(target=lambda: [ledger.record_run(repo, "", 4) for _ in range(300)])
        for _ in range(3)
    ]
    for writer in writers:
        writer.start()
    while any(writer.is_alive() for writer in writers):
        counts(shop)
    assert counts(shop) == (900, 0, 0, 900)


@pytest.mark.parametrize("step", ["replace", "unlink"])
def test_settling_that_is_cut_short_loses_and_doubles_nothing(shop, monkeypatch, step):
    def interrupt(*_):
        raise KeyboardInterrupt

    ledger.record_run(Repo(str(shop.root)), "", 40)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, step, interrupt)
        counts(shop)
    assert counts(shop) == counts(shop) == (1, 0, 0, 10)


def test_a_long_journal_is_folded_unasked(shop):
    repo, place = Repo(str(shop.root)), shop.root / ".git/graft-ledger"
    for _ in range(3000):
        ledger.record_run(repo, "", 4)
    assert eventually(lambda: (place / "totals.json").exists())
    assert counts(shop)[0] == 3000
    assert sum(path.stat().st_size for path in place.iterdir()) < 1000


def test_version_1_opens_whole_and_a_newer_one_is_left_alone(folder):
    place = folder.create(SHOP).root / ".git/graft-ledger"
    shutil.copytree(Path(__file__).parent / "version-1", place)
    with open(place / ledger.JOURNAL, "a") as journal:
        journal.write('{"at": 17340')
    ledger.record_run(Repo(str(folder.root)), "", 4)
    assert counts(folder) == (12, 1, 2770, 46_201)
    assert "Subject of a stored task" in Path(folder.ask("report")["page"]).read_text()
    (place / "totals.json").write_text('{"version": 2}')
    for reset in (False, True):
        with pytest.raises(GraftError, match="newer graft"):
            folder.ask("savings", reset=reset)
    assert (place / "totals.json").read_text() == '{"version": 2}'


@pytest.mark.parametrize("content", ["{", '{"version": 1}', '{"version": 1, "rows": [{}]}'])
def test_damaged_totals_are_left_alone_until_a_reset(shop, content):
    shop.write({".git/graft-ledger/totals.json": content})
    with pytest.raises(GraftError, match="damaged"):
        shop.ask("savings")
    assert (shop.root / ".git/graft-ledger/totals.json").read_text() == content
    assert shop.ask("savings", reset=True)["answers"] == 0


def test_a_line_without_a_baseline_holds_up_no_other(shop):
    repo = Repo(str(shop.root))
    ledger.record(repo, "cli", "ask", 7, ledger.ESTIMATED)
    ledger.record(repo, "cli", "ask", 9, ledger.MISS, at=10**20)
    ledger.record_run(repo, "", 40)
    assert counts(shop) == (2, 0, 7, 10)


def test_housekeeping_and_a_damaged_cache_leave_it_whole(shop):
    returned = answer(shop, "symbol", symbol="tax_rate")
    counts(shop)
    ledger.record_run(Repo(str(shop.root)), "", 40)
    shop.ask("gc", keep_days=0)
    shop.write({".git/graft/cache.sqlite": "junk" * 2000})
    shop.ask("doctor")
    shop.ask("uninstall")
    assert counts(shop) == (2, 0, returned, tokens(TAX) + 10)


def test_a_server_s_answers_are_set_against_the_commit_of_their_time(shop):
    opener = Opener()
    execute("map", str(shop.root), {}, face="mcp", opener=opener)
    shop.commit({"shop/later.py": caller("later")})
    shop.ask("savings", reset=True)
    execute("callers", str(shop.root), {"symbol": "tax_rate"}, face="mcp", opener=opener)
    opener.close()
    assert counts(shop)[3] == grep_and_read(shop, "tax_rate")


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    st.recursive(
        st.text(st.characters()) | st.integers(),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    )
)
def test_a_line_is_written_as_the_json_module_would(value):
    assert ledger.as_json(value) == json.dumps(value)


def test_the_ledger_of_release_0_1_moves_out_of_the_cache(shop):
    def as_released():
        shutil.copytree(Path(__file__).with_name("version-1"), shop.root / ".git/graft/ledger")

    as_released()
    shop.ask("build")
    shutil.rmtree(shop.root / ".git/graft")
    answers, _, returned, _ = counts(shop)
    assert answers > 6 and shop.ask("savings")["answers"] == answers
    as_released()
    assert counts(shop)[::2] == counts(shop)[::2] == (2 * answers, 2 * returned)
    assert not (shop.root / ".git/graft/ledger").exists()
