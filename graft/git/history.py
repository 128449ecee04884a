"""The subjects of recent commits, and the files that they changed."""

import os
from collections.abc import Sequence

from graft.git.process import NO_FETCH, fields, request
from graft.git.repo import Repo
from graft.model.tuples import NamedTuple


class Change(NamedTuple):
    status: str
    """Git's letter: `A`, `D`, `M` or `T`."""
    path: str
    oid: str
    """The blob after the change, or the one that was deleted."""


def recent_commits(repo: Repo, tip: str, most: int) -> dict[str, bytes]:
    """Each one's subject, newest first.

    Only those with one parent: a root adds everything, and a merge repeats other commits.
    """
    which = ("--min-parents=1", "--max-parents=1", f"-{most}")
    form = ("--no-commit-header", "--encoding=UTF-8", "--format=%H %s")
    done = repo.attempt("rev-list", *which, *form, tip, "--", env=NO_FETCH)
    lines = (line.partition(b" ") for line in done.stdout.split(b"\n") if line)
    return {commit.decode(): subject for commit, _, subject in lines}


def changes_of(repo: Repo, commits: Sequence[str]) -> dict[str, list[Change]]:
    """Commits whose trees a partial clone lacks are left out rather than fetched one by one."""
    options = ("--stdin", "-r", "-z", "--raw", "--no-renames", "--always")
    done = repo.attempt("diff-tree", *options, stdin=request(commits), env=NO_FETCH)
    changed: dict[str, list[Change]] = {}
    changes: list[Change] = []
    records = iter(fields(done.stdout))
    for record in records:
        if record.startswith(":"):
            _, _, old, new, status = record.split()
            changes.append(Change(status, next(records, ""), old if status == "D" else new))
        else:
            changes = changed[record] = []
    if done.status and changed:
        changed.popitem()
    return changed


def lines_added_by(repo: Repo, commits: Sequence[str]) -> dict[str, list[bytes]]:
    """Large files count as binary. Commits whose blobs a partial clone lacks are left out."""
    git = ("-c", "core.bigFileThreshold=256k", "diff-tree")
    options = ("--stdin", "-r", "-U0", "--no-renames", "--diff-filter=AM", "--always")
    done = repo.attempt(*git, *options, stdin=request(commits), env=NO_FETCH)
    wanted = {commit.encode(): commit for commit in commits}
    added: dict[str, list[bytes]] = {}
    lines: list[bytes] = []
    for line in done.stdout.split(b"\n"):
        if line in wanted:
            lines = added[wanted[line]] = []
        elif line.startswith(b"+") and not line.startswith(b"+++ "):
            lines.append(line[1:])
    if done.status and added:
        added.popitem()
    return added


def shallow_mark(repo: Repo) -> str:
    """Changes when a shallow clone gets another depth, and so its commits other ancestors."""
    try:
        status = os.stat(os.path.join(repo.common_dir, "shallow"))
    except OSError:
        return ""
    return f"{status.st_mtime_ns}-{status.st_size}"
