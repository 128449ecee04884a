"""Tasks drawn from a repository's own commits: the subject is the text, the edits are the answer.

They are drawn by rule from the 600 commits up to a tip, shuffled with a fixed seed. The subject has
five words or more and names no chore, and the commit edits 2 to 8 existing production files by at
most 300 lines. Templates, SQL and configuration are production files; tests, documents,
translations, migrations, style sheets and generated files are not.
"""

import random
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

NOT_PRODUCTION = re.compile(
    r"(^|/)(tests?|tests_\w+|__tests__|specs?|e2e|cypress|testdata|fixtures|docs?|examples?"
    r"|locales?|lang|translations?|migrations?|migrate|gen|generated|dist|vendor|\.github)/"
    r"|_(test|spec|pb)\.|\.(spec|test|pb|min)\.|(^|/)(CHANGELOG|LICENSE|go\.sum|schema\.rb"
    r"|version\w*)|lock|\.(md|rst|txt|po|xlf|1|svg|png|jpg|ico|css|scss|less|snap)$",
    re.I,
)
CHORE = re.compile(
    r"\b(bump\w*|chore|deps|dependenc\w+|upgrade\w*|lint\w*|typos?|refactor\w*|style|docs?"
    r"|revert\w*|merge|release|clean\w*|translat\w+|tests?|format\w*|wip|minor|tweak\w*|misc|review"
    r"|feedback|comments|warnings?|annotations?|mypy|ruff|rubocop|phpstan)\b",
    re.I,
)
IMPORT = re.compile(r"""[-+]\s*($|(import|from|use|require)\b|"[\w./-]+"$)""")
WITHOUT_ARCHIVES = ":!*.zip"


class Task(NamedTuple):
    commit: str
    query: str
    sites: dict[str, list[set[int]]]
    """For each edit of each edited file, the lines of the older file at or beside it."""
    production: list[str]
    """Every production file that the commit adds, edits or deletes."""


def run(cwd, *argv, stdin="", ok=(0,)):
    done = subprocess.run(
        argv, cwd=cwd, input=stdin, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode not in ok:
        sys.exit(f"{' '.join(argv)} exited {done.returncode}: {done.stderr[-500:]}")
    return done.stdout


def production_files(paths):
    return list(dict.fromkeys(path for path in paths if not NOT_PRODUCTION.search(path)))


@contextmanager
def scratch_repository(history):
    """For `CLONE@TIP`: a repository with the clone's objects and no refs, and the tip's id."""
    clone, _, tip = history.rpartition("@")
    objects = run(clone, "git", "rev-parse", "--path-format=absolute", "--git-path", "objects")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        repo = Path(scratch).resolve()
        run(repo, "git", "init", "-q")
        (repo / ".git/objects/info/alternates").write_text(objects, newline="\n")
        run(repo, "git", "sparse-checkout", "set", "--no-cone", "/*", "!*.zip")
        yield repo, run(clone, "git", "rev-parse", tip).strip()


def edit_sites(repo, commit, path):
    """Those of imports are left out."""
    options = ("-U0", "--no-ext-diff", "--no-color")
    diff = run(repo, "git", "diff", *options, commit + "^", commit, "--", path)
    for hunk in diff.split("\n@@ -")[1:]:
        head, *lines = hunk.splitlines()
        first, _, count = head.split()[0].partition(",")
        if not all(IMPORT.match(line) for line in lines):
            yield set(range(int(first) - 1, int(first) + max(int(count or 1), 1) + 1))


def tasks(repo, tip, count, least=2, most=8):
    """Oldest first."""
    log = run(repo, "git", "log", "--no-merges", "--topo-order", "-600", "--format=%H %s", tip)
    order, found = list(enumerate(log.splitlines())), {}
    random.Random(1).shuffle(order)
    for age, entry in order:
        commit, _, subject = entry.partition(" ")
        query = " ".join(re.sub(r"\(?((fix|close)\w* *)?#\d+\)?", "", subject, flags=re.I).split())
        if CHORE.search(query) or len(query.split()) < 5:
            continue
        options = ("--format=", "--no-renames", "--raw", "--numstat", "-z")
        changes = run(repo, "git", "show", *options, commit, "--", WITHOUT_ARCHIVES)
        status = {path: letter for letter, path in re.findall(r" ([A-Z])\0([^\0]+)\0", changes)}
        counted = re.findall(r"(\d+)\t(\d+)\t([^\0]+)\0", changes)
        sizes = {path: int(added) + int(removed) for added, removed, path in counted}
        production = production_files(sizes)
        edited = [path for path in production if status[path] == "M"]
        if not least <= len(edited) <= most or sum(sizes[path] for path in edited) > 300:
            continue
        sites = {path: each for path in edited if (each := list(edit_sites(repo, commit, path)))}
        if len(sites) >= least:
            found[age] = Task(commit, query, sites, production)
        if len(found) == count:
            break
    return [found[age] for age in sorted(found, reverse=True)]
