"""Reading commits from git. Each is read once, and cached by its id for every branch."""

import marshal
from collections import Counter
from collections.abc import Callable

from graft.extract import terms
from graft.extract.words import terms_in
from graft.git.history import Change, changes_of, recent_commits
from graft.git.repo import Repo
from graft.model.credentials import mask
from graft.model.errors import NotReady
from graft.model.tuples import NamedTuple
from graft.store.derived import DerivedCache

COMMITS = 2000
BULK_FILES = 20
"""A commit that changes more, such as a reformatting, says nothing of what belongs together."""
_LONGEST_SUBJECT = 200
_KIND, _KEY = "commits", f"1 {terms.VERSION}"


class Logged(NamedTuple):
    subject: str
    """With credentials masked."""
    terms: list[str]
    paths: list[str]
    """What it added or edited. Empty for a bulk commit."""
    moves: dict[str, str]
    """The new path of each file that it moved."""


def ancestors(
    repo: Repo, cache: DerivedCache, tip: str, most_new: int | None = None
) -> dict[str, Logged]:
    """Newest first, with files under the paths that they have at `tip`.

    Raises `NotReady` if more than `most_new` of them have never been read.
    """
    subjects = recent_commits(repo, tip, COMMITS)
    stored = cache.get(_KIND, _KEY) if subjects else None
    known = marshal.loads(stored) if stored else {}
    if new := [commit for commit in subjects if commit not in known]:
        if most_new is not None and len(new) > most_new:
            raise NotReady(f"{len(new):,} commits have yet to be read; run graft build")
        if len(known) > 3 * COMMITS:
            known = {commit: known[commit] for commit in subjects if commit in known}
        for commit, changes in changes_of(repo, new).items():
            known[commit] = tuple(_logged(subjects[commit], changes))
        cache.put(_KIND, _KEY, marshal.dumps(known), 1)
    found: dict[str, Logged] = {}
    now: dict[str, str] = {}
    for commit in filter(known.__contains__, subjects):
        subject, words, paths, moves = known[commit]
        paths = list(dict.fromkeys(now.get(path, path) for path in paths))
        found[commit] = Logged(subject, words, paths, moves)
        now |= {old: now.get(moved, moved) for old, moved in moves.items()}
    return found


def _logged(subject: bytes, changes: list[Change]) -> Logged:
    text = mask(subject).decode(errors="replace")[:_LONGEST_SUBJECT]
    paths = [change.path for change in changes if change.status != "D"]
    moves = _moves(changes, lambda each: each.path.rpartition("/")[2])
    moves |= _moves(changes, lambda each: each.oid)
    return Logged(text, [*dict.fromkeys(terms_in(text))], paths * (len(paths) <= BULK_FILES), moves)


def _moves(changes: list[Change], key: Callable[[Change], str]) -> dict[str, str]:
    """Deleted and added files that only each other share a key with. No blob is read."""
    counts = Counter((each.status, key(each)) for each in changes if each.status in "AD")
    added = {key(each): each.path for each in changes if each.status == "A"}
    return {
        each.path: added[key(each)]
        for each in changes
        if each.status == "D" and counts["D", key(each)] == counts["A", key(each)] == 1
    }
