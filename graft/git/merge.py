"""Merging two commits without a work tree."""

from graft.git.process import fields
from graft.git.repo import Repo
from graft.model.errors import GraftError
from graft.model.tuples import NamedTuple

# Git's defaults, so that personal settings do not change the merged tree.
_SETTINGS = (
    "merge.renames=true",
    "merge.directoryRenames=conflict",
    "merge.renameLimit=7000",
    "merge.renormalize=false",
    "merge.conflictStyle=merge",
    "merge.default=text",
    "diff.algorithm=histogram",
    "core.attributesFile=",
)


class Merge(NamedTuple):
    tree: str
    unmerged: list[str]
    """The files that git itself could not merge."""


def merge(repo: Repo, ours: str, theirs: str) -> Merge:
    """This adds unreferenced objects, which `git gc` removes, and moves no ref."""
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    options = ("--write-tree", "-z", "--name-only", "--no-messages")
    done = repo.attempt(*settings, "merge-tree", *options, ours, theirs)
    records = fields(done.stdout)
    if done.status > 1 or not records:
        raise GraftError(
            f"git merge-tree failed: {done.complaint.partition(chr(10))[0]}; "
            "it needs git 2.38 or newer and a repository that it can write to"
        )
    return Merge(records[0], sorted(set(filter(None, records[1:]))))
