"""What macOS imposes, as far as Linux can be made to impose it too."""

import json
import shutil
import sys

import pytest
from support.repos import CART, caller, names
from support.systems import linux_only

from graft import system

AS_MACOS = """
import fcntl, os, signal, sys, subprocess, sysconfig, urllib.request
sysconfig.get_config_vars()
sys.platform, fcntl.F_FULLFSYNC = "darwin", 51
del os.sched_getaffinity, signal.sigwaitinfo, os.fork
from graft.__main__ import main
main()
"""


def many_callers(shop):
    """Enough for worker processes."""
    shop.commit({f"shop/m{n}.py": caller(f"f{n}") for n in range(80)})
    return {CART, *(f"shop/m{n}.py:f{n}" for n in range(80))}


@linux_only
def test_without_fork_and_the_other_calls_that_only_linux_has(shop):
    graft, expected = (sys.executable, "-c", AS_MACOS), many_callers(shop)
    shop.ok(*graft, "init", "--agents", "claude")
    answer = shop.ok(*graft, "callers", "tax_rate", "--json", "--limit", "99")
    assert names(json.loads(answer)["callers"]) == expected
    ending = "trap 'exit 5' TERM; kill -TERM $PPID; while :; do sleep 0.05; done"
    assert shop.run(*graft, "run", "--", "sh", "-c", ending).returncode == 5


@linux_only
def test_without_proc(shop):
    hidden = ("unshare", "--map-root-user", "--mount", "sh", "-ec")
    if not shutil.which("unshare") or shop.run(*hidden, "mount -t tmpfs none /proc").returncode:
        pytest.skip("it needs Linux's mount namespaces")
    expected = many_callers(shop)
    answer = shop.ok(*hidden, "mount -t tmpfs none /proc; graft callers tax_rate --json --limit 99")
    assert names(json.loads(answer)["callers"]) == expected


@pytest.mark.parametrize(
    ("count", "before"),
    [(90, "ulimit -Sn 256"), (20, "ulimit -n 56; graft build >&2")],
    ids=["as macOS has it", "not to be raised"],
)
def test_a_folder_of_more_repositories_than_the_limit_on_open_files_allows(folder, count, before):
    pytest.importorskip("resource", reason="Windows has no such limit")
    first = folder.at("p0").create({"a.py": "def shared(): ...\n"}, "--template=")
    for n in range(1, count):
        shutil.copytree(first.root, folder.root / f"p{n}")
    answer = folder.ok("sh", "-ec", f"{before}; graft grep shared --limit 99 --json")
    assert names(json.loads(answer)["hits"]) == {f"p{n}/a.py:shared" for n in range(count)}
    assert len(list(folder.root.glob("*/.git/graft/cache.sqlite"))) == count


@linux_only
def test_input_is_awaited_on_a_device_that_cannot_be_polled(monkeypatch):
    import os
    import select

    class Poll:
        def register(self, pipe, events):
            self.pipe = pipe

        def poll(self, milliseconds):
            return [(self.pipe, select.POLLNVAL)]

    monkeypatch.setattr(select, "poll", Poll)
    keyboard, terminal = os.openpty()
    with open(keyboard, "wb", buffering=0) as keys, open(terminal):
        assert system.readable([terminal], 0) == []
        keys.write(b"\n")
        assert system.readable([terminal], 60) == [terminal]
