"""The retrieval benchmark's scripts, on a history of one fix."""

import ast
import json
import shutil
import sys
from pathlib import Path

import pytest
from support.repos import TAX
from support.systems import IS_WINE

SCRIPTS = Path(__file__).parents[2] / "scripts/bench"


def test_tasks_come_from_history_or_swebench_and_are_scored(shop, tmp_path):
    def script(name, *args):
        return shop.ok(sys.executable, SCRIPTS / name, "--cache", tmp_path / "cache", *args)

    shop.write({"shop/tax.py": TAX.replace("0.2", "0.21")})
    shop.git("commit", "-qam", "Raise the sales tax of France\n\nIt went up.")
    lines = script("retrieval_tasks.py", "history", ".", "--base", "HEAD~")
    task = json.loads(lines)
    assert (task["files"], task["spans"]) == (["shop/tax.py"], {"shop/tax.py:tax_rate": [[1, 3]]})

    (tmp_path / "tasks.jsonl").write_text(lines)
    rows = script("retrieval.py", tmp_path / "tasks.jsonl", "--baselines").splitlines()
    assert rows[1].split() == ["tasks", "graft", "query", "1", *["100.0"] * 4]
    assert rows[-1].split()[-4:] == ["100.0", "100.0", "-", "-"]

    corpus, ids = next(iter(json.loads((SCRIPTS / "retrieval_ids.json").read_text()).items()))
    shutil.copytree(shop.root, tmp_path / "cache" / corpus.replace(":", "-").replace("==", "-"))
    issue = {"instance_id": ids[0], "problem_statement": "Tax", "patch": shop.git("show", "-R")}
    issue["patch"] = issue["patch"].replace("--- b/", "--- a/")
    (tmp_path / "swe.jsonl").write_text(json.dumps(issue))
    options = ["--cache", tmp_path / "cache", "swebench", tmp_path / "swe.jsonl"]
    done = shop.run(sys.executable, SCRIPTS / "retrieval_tasks.py", *options)
    assert json.loads(done.stdout)["symbols"] == ["shop/tax.py:tax_rate"]
    assert done.returncode == 1 and "117 issues are missing" in done.stderr


def test_commits_are_replayed_and_scored(shop):
    cart = (shop.root / "shop/cart.py").read_text()
    shop.write({"shop/tax.py": TAX.replace("0.2", "0.21"), "shop/cart.py": cart + "# Gross.\n"})
    shop.git("commit", "-qam", "Raise the sales tax rate in the cart total")
    line = shop.ok(sys.executable, SCRIPTS / "history.py", ".@HEAD").splitlines()[-1].split()
    figures = dict(zip(line[1::2], map(float, line[2::2]), strict=True))
    assert [figures[name] for name in ("tasks", "files", "right", "alarms")] == [1, 1, 1, 0]


@pytest.mark.skipif(IS_WINE, reason="wine lacks a function of the C runtime that NumPy calls")
def test_fitting_finds_the_signal_that_tells(folder, tmp_path):
    files = {f"m{n}.py": f"def coupon{n}():\n    return 'coupon'\n" for n in range(8)}
    folder.create(files)
    for n in range(4):
        folder.write({path: files[path] + f"edited = {n}\n" for path in ("m5.py", "m6.py")})
        folder.git("commit", "-qam", f"Accept a coupon in step {n}")
    folder.git("tag", "other")
    script = (sys.executable, SCRIPTS / "fit_ranking.py", "--cache", tmp_path / "cache")
    lines = folder.ok(*script, ".@HEAD", ".@other", "--count", "3").splitlines()
    assert lines[2].startswith("ALL tasks 6 files 1.000")
    focus, weights = (ast.literal_eval(line.partition(" = ")[2]) for line in lines[3:5])
    assert focus * weights["recent"] > 0 and focus * weights["cochange"] > 0
