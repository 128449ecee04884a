"""Which objects a set of commits leads to."""

from collections.abc import Collection

from graft.git.objects import AS_STORED, absent, promisor
from graft.git.process import fields, request
from graft.git.repo import Repo
from graft.model.errors import GraftError

RECENT_COMMITS, RECENT_TAGS = 300, 10


def present(repo: Repo, oids: Collection[str]) -> set[str]:
    """Those that this machine has. Nothing is fetched."""
    if not oids:
        return set()
    if promisor(repo):
        return set(oids) - absent(repo, oids)
    found = repo.git("cat-file", "--batch-check=%(objectname)", stdin=request(oids), env=AS_STORED)
    return {line for line in found.decode().splitlines() if " " not in line}


def in_use(
    repo: Repo, branches: Collection[str], tags: Collection[str], among: Collection[str]
) -> set[str]:
    """Which of some blobs are in a branch's tip, a recent commit or a recent tag.

    Those are what people check out, and they bound both this walk and what is worth keeping.
    """

    def commits(tips: Collection[str], *options: str) -> list[str]:
        if not tips:
            return []
        found = repo.git("rev-list", *options, "--stdin", stdin=request(tips), env=AS_STORED)
        return found.decode().split()

    roots = {
        *commits(branches, "--no-walk"),
        *commits(branches, f"--max-count={RECENT_COMMITS}"),
        *commits(tags, "--no-walk")[:RECENT_TAGS],
    }
    wanted, found = set(among), set[str]()
    if not roots or not wanted:
        return found
    options = ("--objects", "--no-walk", "--no-object-names", "--missing=allow-any", "--stdin")
    with repo.start("rev-list", *options, env=AS_STORED) as child:
        assert child.stdin and child.stdout
        child.stdin.write(request(roots))
        child.stdin.close()
        while lines := child.stdout.readlines(1 << 20):
            found |= wanted.intersection(b"".join(lines).decode().split())
    if child.returncode:
        raise GraftError("git could not list the objects of recent commits; try git fsck")
    return found


def paths_in_use(
    repo: Repo, branches: Collection[str], tags: Collection[str], among: Collection[str]
) -> set[str]:
    """Which of some paths are in a branch's tip, a recent commit or a recent tag."""
    missing = set(among)
    tips = [
        tip
        for oids, most in ((branches, None), (tags, RECENT_TAGS))
        if oids and missing
        for tip in repo.git("rev-list", "--no-walk", "--stdin", stdin=request(oids)).split()[:most]
    ]
    for tip in tips:
        if missing:
            listing = ("ls-tree", "-r", "-z", "--name-only", "--full-tree", tip.decode())
            missing.difference_update(fields(repo.git(*listing, env=AS_STORED)))
    if missing and branches:
        recent = ("rev-list", f"--max-count={RECENT_COMMITS}", "--stdin")
        commits = repo.git(*recent, stdin=request(branches), env=AS_STORED)
        changes = ("diff-tree", "--stdin", "-r", "-m", "-z", "--name-only", "--no-commit-id")
        missing.difference_update(fields(repo.git(*changes, stdin=commits, env=AS_STORED)))
    return set(among) - missing
