"""Reading a range: which two views it compares."""

from typing import TYPE_CHECKING

from graft.git import ranges
from graft.model.errors import GraftError
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.index.context import Context
    from graft.index.view import View

WORK_TREE, INDEX = "work tree", "index"
_SHORT = 10


class Ends(NamedTuple):
    base: str
    """A commit, or the empty tree."""
    head: str
    """A commit, `WORK_TREE` or `INDEX`."""
    description: str
    checked_out: str = ""
    """The commit, or the empty tree, on which a work tree or an index sits."""


class Sides(NamedTuple):
    before: "View"
    after: "View"
    ends: Ends


def sides(context: "Context", revisions: str | None = None, staged: bool = False) -> Sides:
    return views(context, ends_of(context, revisions, staged))


def views(context: "Context", ends: Ends) -> Sides:
    index = context.index
    if ends.head == WORK_TREE:
        after = context.view
    else:
        after = index.staged() if ends.head == INDEX else index.revision(ends.head)
    return Sides(index.revision(ends.base), after, ends)


def drop_pulled_facts(context: "Context", ends: Ends) -> None:
    """Have both sides parsed here. A sample can miss one forged entry, which a gate must not."""
    from graft.index.load.views import forget_pulled

    while True:
        before, after, _ = views(context, ends)
        if not forget_pulled(after.sources.store, {*before.files.values(), *after.files.values()}):
            return
        context.forget_view()


def ends_of(context: "Context", revisions: str | None, staged: bool) -> Ends:
    repo = context.repo
    if revisions is not None and not revisions.strip():
        raise GraftError("the base is empty; name one, as in graft blast origin/main")
    if staged and context.rev is not None:
        raise GraftError("--staged and --rev both name the newer side; drop one of them")
    # A search such as `:/fix..` is one revision.
    if revisions and ".." in revisions and not revisions.startswith(":/"):
        if staged or context.rev is not None:
            flag = "--staged" if staged else "--rev"
            raise GraftError(f"{revisions} already names both sides; drop {flag}")
        old, dots, new = revisions.partition("..." if "..." in revisions else "..")
        return _between(context, old or "HEAD", new or "HEAD", from_fork=dots == "...")
    if context.rev is not None:
        if revisions:
            return _between(context, revisions, context.rev, from_fork=True)
        head = ranges.commit(repo, context.rev)
        parent = ranges.first_parent(repo, context.rev, head)
        older = f"its parent ({parent[:_SHORT]})" if parent else "nothing, as it has no parent"
        return Ends(parent or ranges.empty_tree(repo), head, f"{context.rev} with {older}")
    if repo.bare:
        raise GraftError("a bare repository has no work tree; give a range such as main...topic")
    side = INDEX if staged else WORK_TREE
    if not revisions:
        current = repo.find("HEAD")
        base = current or ranges.empty_tree(repo)
        older = f"HEAD ({base[:_SHORT]})" if current else "an empty repository"
        return Ends(base, side, f"{older} with the {side}", base)
    base, head, older = _fork(context, revisions, "HEAD")
    return Ends(base, side, f"{older} with the {side}", head)


def _between(context: "Context", old: str, new: str, from_fork: bool) -> Ends:
    if from_fork:
        base, head, older = _fork(context, old, new)
    else:
        base, head = ranges.commit(context.repo, old), ranges.commit(context.repo, new)
        older = f"{old} ({base[:_SHORT]})"
    return Ends(base, head, f"{older} with {new} ({head[:_SHORT]})")


def _fork(context: "Context", old: str, new: str) -> tuple[str, str, str]:
    repo = context.repo
    ours, theirs = ranges.commit(repo, old), ranges.commit(repo, new)
    instead = f"compare their ends with graft blast {old}..{new}"
    base = ranges.merge_base(repo, (old, ours), (new, theirs), instead)
    return base, theirs, f"the merge base of {old} and {new} ({base[:_SHORT]})"
