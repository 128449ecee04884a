"""Workers, locks, and starting other programs."""

import json
import os
import shutil
import subprocess
import sys
import threading

import pytest
from support import jobs
from support.repos import CART, PATIENCE, eventually
from support.systems import IS_WINE, windows_only

from graft import system
from graft.process import pool
from graft.store.files import publish
from graft.store.lock import Lock

ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


def test_a_spawned_worker_that_hangs_is_ended(monkeypatch):
    monkeypatch.setattr(pool, "HANG_SECONDS", 0.2)
    assert list(pool.run(jobs.fragile, [(0, b"hang")], 1, fresh=True)) == [(0, None)]


def test_a_spawned_worker_that_crashes_costs_one_job():
    work = enumerate([b"ok", b"crash", b"\r\n\x1a" * 100_000])
    assert dict(pool.run(jobs.fragile, work, 2, fresh=True)) == {0: 2, 1: None, 2: 300_000}


def test_a_pipe_is_readable_when_it_has_data_or_has_ended():
    (quiet, held), (full, writing), (ended, closed) = os.pipe(), os.pipe(), os.pipe()
    os.write(writing, b"x")
    os.close(closed)
    assert system.readable([quiet], 0.01) == []
    assert sorted(system.readable([quiet, full, ended])) == sorted([full, ended])
    for pipe in (quiet, held, full, writing, ended):
        os.close(pipe)


def test_a_lock_has_one_holder(tmp_path):
    with Lock(tmp_path, "a") as first, Lock(tmp_path, "a") as second:
        assert first.take() and not second.take()
    with Lock(tmp_path, "a") as third:
        assert third.wait(60)


def test_a_locked_file_can_still_be_read_and_keeps_its_position(tmp_path):
    with open(tmp_path / "told", "w+b", buffering=0) as file:
        file.write(b"one")
        assert system.lock(file.fileno(), exclusive=True, wait=True)
        file.write(b"two")
        assert (tmp_path / "told").read_bytes() == b"onetwo"


def test_a_folder_s_lock_loses_no_update(tmp_path):
    (folder := tmp_path / "ledger").mkdir()
    (folder / "count").write_text("0")

    def add():
        for _ in range(25):
            with system.exclusively(str(folder)):
                (folder / "count").write_text(str(int((folder / "count").read_text()) + 1))

    threads = [threading.Thread(target=add) for _ in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert (folder / "count").read_text() == "100" and os.listdir(folder) == ["count"]


def test_a_file_is_replaced_once_its_reader_has_finished(tmp_path, monkeypatch):
    (tmp_path / "a").write_text("old")
    with open(tmp_path / "a") as reader:
        monkeypatch.setattr("time.sleep", lambda seconds: reader.close())
        publish(str(tmp_path / "a"), b"new", durable=True)
    assert (tmp_path / "a").read_text() == "new"


@pytest.mark.skipif(IS_WINE, reason="wine's taskkill cannot end a tree")
def test_a_child_is_ended_with_its_own_children():
    sleeper = "import time; print(flush=True); time.sleep(600)"
    parent = (
        f"import subprocess, sys; subprocess.run([sys.executable, '-c', {sleeper!r}], stdout=1)"
    )
    argv = [sys.executable, "-c", parent]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, **system.OWN_GROUP) as child:
        child.stdout.readline()
        system.kill_group(child)
        assert child.communicate(timeout=PATIENCE)[0] == b""


def test_a_program_in_the_work_tree_is_not_taken_for_one_on_path(shop, monkeypatch):
    for name in ("git", "pyright"):
        shop.write({name + system.EXECUTABLE_SUFFIX: "not a program"})
        (shop.root / (name + system.EXECUTABLE_SUFFIX)).chmod(0o755)
    assert shop.callers() == {CART}
    monkeypatch.chdir(shop.root)
    assert system.find_program("pyright", str(shop.root / "shop")) is None


def test_run_ends_when_the_command_does_though_its_child_lives_on(shop):
    waiter = "import os, time\nwhile not os.path.exists('over'): time.sleep(0.1)\nos.unlink('over')"
    start = (
        f"import subprocess, sys; subprocess.Popen([sys.executable, '-c', {waiter!r}], stdout=1)"
    )
    try:
        assert shop.run("graft", "run", "--", sys.executable, "-c", start).returncode == 0
    finally:
        shop.write({"over": ""})
    assert eventually(lambda: not (shop.root / "over").exists())


@pytest.fixture
def batch(shop):
    """A program as npm installs one."""
    shop.write({"my tools/say.cmd": f'@"{sys.executable}" -c "{ECHO}" %*\r\n'})
    shop.env["PATH"] += os.pathsep + str(shop.root / "my tools")
    return shop


@windows_only
@pytest.mark.parametrize("name", ["say", "./my tools/say", "my tools\\say.cmd"])
def test_run_finds_a_batch_file_whose_arguments_stay_text(batch, name):
    words = ["plain", "a b", "", "x&echo>made", "(a|b)^", "ends with\\", "a=b,c"]
    assert json.loads(batch.ok("graft", "run", "--", name, *words)) == words
    assert not (batch.root / "made").exists()


@windows_only
@pytest.mark.skipif(IS_WINE, reason="wine's cmd reads percent signs and doubled quotes otherwise")
def test_a_batch_file_s_arguments_name_no_variable(batch):
    words = ["%PATH%", "100%", 'say "hi" & go', "!PATH!"]
    assert json.loads(batch.ok("graft", "run", "--", "say", *words)) == words


@windows_only
def test_a_batch_file_is_refused_a_line_break(batch):
    done = batch.run("graft", "run", "--", "say", "one\ntwo")
    assert done.returncode == 126 and "line break" in done.stderr


@windows_only
def test_run_has_the_status_of_a_crash(shop):
    crash = "import os; os._exit(-1073741819)"
    assert shop.run("graft", "run", "--", sys.executable, "-c", crash).returncode == 0xC0000005


@windows_only
def test_a_setting_s_command_keeps_its_backslashes():
    words = system.split_command(r'"C:\Program Files\a.exe" --in C:\b#c')
    assert words == [r"C:\Program Files\a.exe", "--in", r"C:\b#c"]


@windows_only
def test_git_s_shell_is_found_from_its_program(tmp_path, monkeypatch):
    for name in ("cmd/git.exe", "bin/sh.exe"):
        (tmp_path / name).parent.mkdir()
        shutil.copy(sys.executable, tmp_path / name)
    monkeypatch.setenv("PATH", str(tmp_path / "cmd"))
    assert system.git_shell() == str(tmp_path / "bin/sh.exe")


def test_an_answer_can_be_thrown_away(shop):
    """Windows calls its null device a terminal."""
    nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    assert subprocess.run(["graft", "map"], cwd=shop.root, env=shop.env, **nowhere).returncode == 0
