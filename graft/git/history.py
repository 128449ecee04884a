"""Which files recent commits changed."""

from collections.abc import Sequence

from graft.git.process import NO_FETCH, fields, request
from graft.git.repo import Repo


def recent_commits(repo: Repo, tip: str, most: int) -> list[str]:
    """Those with one parent: a root adds everything, and a merge repeats other commits."""
    done = repo.attempt("rev-list", "--min-parents=1", "--max-parents=1", f"-{most}", tip, "--")
    return done.stdout.decode().split()


def files_changed(repo: Repo, commits: Sequence[str]) -> dict[str, list[str]]:
    """Commits whose trees a partial clone lacks are left out rather than fetched one by one."""
    options = ("--stdin", "-r", "-z", "--raw", "--no-renames", "--always")
    done = repo.attempt("diff-tree", *options, stdin=request(commits), env=NO_FETCH)
    changed: dict[str, list[str]] = {}
    paths: list[str] = []
    records = iter(fields(done.stdout))
    for record in records:
        if record.startswith(":"):
            paths.append(next(records, ""))
        else:
            paths = changed[record] = []
    if done.status and changed:
        changed.popitem()
    return changed
