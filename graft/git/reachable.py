"""Which objects a set of commits leads to."""

from collections.abc import Collection, Iterable

from graft.git.objects import AS_STORED, absent, promisor
from graft.git.repo import Repo
from graft.model.errors import GraftError

RECENT_COMMITS, RECENT_TAGS = 300, 10


def _request(oids: Iterable[str]) -> bytes:
    return "".join(f"{oid}\n" for oid in oids).encode()


def present(repo: Repo, oids: Collection[str]) -> set[str]:
    """Those that this machine has. Nothing is fetched."""
    if not oids:
        return set()
    if promisor(repo):
        return set(oids) - absent(repo, oids)
    found = repo.git("cat-file", "--batch-check=%(objectname)", stdin=_request(oids), env=AS_STORED)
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
        found = repo.git("rev-list", *options, "--stdin", stdin=_request(tips), env=AS_STORED)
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
        child.stdin.write(_request(roots))
        child.stdin.close()
        while lines := child.stdout.readlines(1 << 20):
            found |= wanted.intersection(b"".join(lines).decode().split())
    if child.returncode:
        raise GraftError("git could not list the objects of recent commits; try git fsck")
    return found
